#include "ops/copy.h"

#include "core/error.h"
#include "core/views.h"
#include "kernels/convert/exactness.h"
#include "kernels/convert/packed.h"
#include "kernels/rearrange/copy.h"
#include "ops/element.h"
#include "ops/map.h"
#include "ops/packed_pieces.h"
#include "ops/strings.h"

namespace tensorlane {
namespace {

// The same bits as a packed tensor of integers, which nf4 is not.
Tensor codes_of(const Tensor& packed) {
  return packed.view(
      views::bitcast(packed.info(), packed.dtype() == DType::NF4 ? DType::UInt4 : packed.dtype()));
}

// The values of a tensor in a dtype of whole bytes.
Tensor unpacked(const Tensor& t) { return unpack_piece(t, Pieces(t.shape(), 0)); }

// One of the two is packed, or both. `from` broadcasts if it is not.
void cast_packed(const Tensor& to, const Tensor& from, CastRule rule) {
  constexpr int64_t kStagedBytes = 1 + sizeof(double);
  const Tensor source =
      is_packed(from.dtype()) ? from : from.view(views::broadcast_to(from.info(), to.shape()));
  for (Pieces piece(to.shape(), from.overlaps(to) ? 0 : kStagedBytes); piece; piece.next()) {
    const Tensor values = unpack_piece(source, piece);
    is_packed(to.dtype()) ? pack_piece(to, piece, values, rule) : cast_into(piece.of(to), values, rule);
  }
}

// Between equal dtypes. `from` broadcasts, and may overlap `to`.
void copy_elements(const Tensor& to, const Tensor& from) {
  if (is_packed(to.dtype())) {
    if (from.size() == to.size())
      return kernels::move_packed(to.bytes(), from.bytes(), to.size(), to.dtype());
    return cast_packed(codes_of(to), unpacked(codes_of(from)), {});
  }
  const bool needs_text = to.dtype() == DType::String && from.storage().data() != to.storage().data();
  const Tensor values = needs_text ? append_text(to, from) : from;
  const auto copy = [](const Tensor& target, const Tensor& source) {
    kernels::copy_strided(target.shape(), strided(target), strided(source));
  };
  if (!values.overlaps(to)) return copy(to, values);
  const Tensor aside = Tensor::empty(to.dtype(), values.shape());
  copy(aside, values);
  copy(to, aside);
}

}  // namespace

void require_castable(const Tensor& from, DType to) {
  if (from.dtype() == DType::String || to == DType::String) {
    fail(ErrorCode::DType, "strings do not convert to or from other dtypes: got {} to {}", from.dtype(), to);
  }
  from.require_unquantized();
}

Tensor clone(const Tensor& t) {
  if (t.dtype() == DType::String) return from_strings(strings_of(t), t.shape());
  const Tensor copy = Tensor::empty(t.dtype(), t.shape());
  copy_elements(copy, t);
  return copy.with_quantization(t.info().quantization);
}

Tensor contiguous(const Tensor& t) { return t.info().is_contiguous() ? t : clone(t); }

Tensor reshape(const Tensor& t, const Shape& shape) {
  if (std::optional<TensorInfo> view = views::reshape(t.info(), shape)) return t.view(std::move(*view));
  return reshape(clone(t), shape);
}

Tensor astype(const Tensor& t, DType dtype, CastRule rule) {
  if (dtype == t.dtype()) return clone(t);
  require_castable(t, dtype);
  if (is_packed(t.dtype()) && dtype == kernels::unpacked_dtype(t.dtype())) return unpacked(t);
  Tensor result = Tensor::empty(dtype, t.shape());
  cast_into(result, t, rule);
  return result;
}

void cast_into(const Tensor& to, const Tensor& from, CastRule rule) {
  to.require_writable();
  if (from.dtype() == to.dtype()) return copy_elements(to, from);
  require_castable(from, to.dtype());
  if (is_packed(from.dtype()) || is_packed(to.dtype())) return cast_packed(to, from, rule);
  const kernels::Converter converter(from.dtype(), to.dtype(), rule);
  const std::array inputs = {MapInput{&from, from.dtype(), from.dtype()}};
  map_into(to, to.dtype(), {kernels::convert_kernel, &converter}, inputs);
}

Tensor contiguous_as(const Tensor& t, DType dtype) {
  return dtype == t.dtype() ? contiguous(t) : astype(t, dtype);
}

Tensor astype_exact(const Tensor& t, DType dtype) {
  if (!is_float(dtype) && dtype != t.dtype()) {
    require_castable(t, dtype);
    const Tensor values = contiguous(unpacked(t));
    const int64_t misfit = kernels::find_misfit(values.bytes(), values.dtype(), values.size(), dtype);
    if (misfit >= 0) get_flat(values, misfit).require_fits(dtype);
  }
  return astype(t, dtype);
}

void assign(const Tensor& to, const Tensor& from) {
  to.require_writable();
  if (from.dtype() != to.dtype()) {
    fail(ErrorCode::DType, "the source is {}, but the destination is {}; convert it with astype('{}')",
         from.dtype(), to.dtype(), to.dtype());
  }
  // Only the shapes and the parameters are compared here, so packed dtypes may pass for bytes.
  TensorInfo source = from.info();
  source.dtype = DType::UInt8;
  // As in NumPy, the source may have further leading axes of extent 1.
  while (source.rank() > to.rank() && source.shape[0] == 1) source = views::select(source, 0, 0);
  const TensorInfo spread = views::broadcast_to(source, to.shape());
  if (spread.quantization && !same_quantization(spread.quantization, to.info().quantization)) {
    fail(ErrorCode::DType,
         "the source is quantized, and the destination has other parameters or none; use dequantize(), or "
         "bitcast('{}') for the stored values",
         from.dtype());
  }
  source.dtype = from.dtype();
  copy_elements(to, from.view(std::move(source)));
}

void copy_to(const Tensor& from, const Tensor& to) {
  if (from.shape() != to.shape()) {
    fail(ErrorCode::Shape, "the source has shape {}, but the destination has shape {}", from.shape(),
         to.shape());
  }
  assign(to, from);
}

void fill(const Tensor& to, const Scalar& value) {
  ElementBits bits = encode_element(value, to.dtype());
  assign(to, borrow_element(bits, to.dtype()));
}

}  // namespace tensorlane
