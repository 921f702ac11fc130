#include "ops/gather.h"

#include "core/error.h"
#include "core/views.h"
#include "kernels/rearrange/gather.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/element_words.h"
#include "ops/map.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// Row-major byte offsets along `axis` of `t`. Every index is checked here, before anything moves.
Tensor offsets_of(const Tensor& indices, const Tensor& t, int axis) {
  require_integers(indices, "indices");
  const Tensor dense = contiguous(indices);
  Tensor offsets = Tensor::empty(dtype_of<ptrdiff_t>(), indices.shape());
  const int64_t extent = t.shape()[axis];
  const int64_t misfit = kernels::indices_to_offsets(
      offsets.data<ptrdiff_t>(), dense.bytes(), dense.dtype(), static_cast<size_t>(dense.size()), extent,
      static_cast<ptrdiff_t>(t.strides()[axis] * width_of(t.dtype())));
  if (misfit >= 0) {
    fail(ErrorCode::Index, "index {} is out of range for axis {} of extent {}",
         get_flat(dense, misfit).printable(), axis, extent);
  }
  return offsets;
}

// Reading much of a transposed or stepped source one element at a time costs more than a blocked copy of it.
Tensor readable_words(const Tensor& t, const Shape& result_shape) {
  const Tensor words = words_of(t);
  return words.strides().back() != 1 && checked_count(result_shape) >= words.size() / 4 ? contiguous(words)
                                                                                        : words;
}

// `t` with `count` axes of extent 1 in place of `axis`: where offsets along that axis count from.
Tensor origin_of(const Tensor& t, int axis, int count) {
  TensorInfo info = t.info();
  info.shape.erase(axis);
  info.strides.erase(axis);
  for (int i = 0; i < count; ++i) {
    info.shape.insert(axis, 1);
    info.strides.insert(axis, 0);
  }
  return t.view(std::move(info));
}

Tensor gathered(const Shape& shape, const Tensor& origin, const Tensor& offsets) {
  Tensor result = Tensor::empty(origin.dtype(), shape);
  kernels::gather(shape, strided(result), strided(origin), strided(offsets));
  return result;
}

// The parameters of the elements that `indices` take from `axis`.
std::shared_ptr<const Quantization> taken_quantization(const Tensor& t, const Tensor& indices, int axis) {
  const std::shared_ptr<const Quantization>& given = t.info().quantization;
  if (!given || !given->axis || *given->axis < axis) return given;
  auto taken = std::make_shared<Quantization>();
  if (*given->axis > axis) {
    *taken = *given;
    taken->axis = *given->axis + indices.rank() - 1;
    return taken;
  }
  if (indices.rank() > 1) {
    fail(ErrorCode::Shape,
         "indices of shape {} would spread the scales of axis {} over several axes; flatten them, or use "
         "dequantize()",
         indices.shape(), axis);
  }
  if (indices.rank() == 1) taken->axis = axis;
  const Tensor positions = contiguous_as(indices, DType::Int64);
  for (const int64_t index : std::span(positions.data<int64_t>(), static_cast<size_t>(positions.size()))) {
    const auto position = static_cast<size_t>(resolve_index(index, t.shape()[axis], axis));
    taken->scales.push_back(given->scales[position]);
    taken->zero_points.push_back(given->zero_points[position]);
  }
  return taken;
}

Shape shape_along_axis(const Tensor& t, const Tensor& indices, int axis) {
  t.require_unquantized();
  Shape shape = indices.shape();
  bool matches = shape.rank() == t.rank();
  for (int other = 0; matches && other < t.rank(); ++other) {
    if (other == axis || t.shape()[other] == 1) continue;
    matches = shape[other] == 1 || shape[other] == t.shape()[other];
    shape[other] = t.shape()[other];
  }
  if (!matches) {
    fail(ErrorCode::Shape,
         "indices of shape {} must have the rank of shape {}, and broadcast with it off axis {}",
         indices.shape(), t.shape(), axis);
  }
  return shape;
}

// The row-major positions of the elements that are not zero.
Tensor true_positions(const Tensor& t) {
  t.require_computable();
  if (t.size() > INT32_MAX) {
    fail(ErrorCode::Limit, "shape {} has more elements than int32 indices reach", t.shape());
  }
  const Tensor mask = width_of(t.dtype()) == 1 ? contiguous(t) : astype(t, DType::Bool);
  const auto* bytes = reinterpret_cast<const uint8_t*>(mask.bytes());
  const auto size = static_cast<size_t>(mask.size());
  Tensor positions = Tensor::empty(DType::Int32, {static_cast<int64_t>(kernels::count_true(bytes, size))});
  kernels::list_true(positions.data<int32_t>(), bytes, size);
  return positions;
}

}  // namespace

void require_integers(const Tensor& t, const char* name) {
  t.require_computable();
  if (!is_integer(t.dtype())) {
    fail(ErrorCode::DType, "{} must have an integer dtype, got {}; use {}", name, t.dtype(),
         t.dtype() == DType::Bool ? "compress() for a mask" : "astype('int32')");
  }
}

Tensor take(const Tensor& t, const Tensor& indices, std::optional<int64_t> axis) {
  if (!axis || is_scalar_axis(t.shape(), *axis)) return take(reshape(t, {t.size()}), indices, 0);
  const int along = resolve_axis(*axis, t.rank());
  Shape shape = t.shape();
  shape.erase(along);
  for (int i = 0; i < indices.rank(); ++i) shape.insert(along + i, indices.shape()[i]);

  const Tensor words = readable_words(t, shape);
  const Tensor offsets = offsets_of(indices, words, along);
  Shape aligned = indices.shape();
  for (int inner = along + 1; inner < t.rank(); ++inner) aligned.push_back(1);
  const Tensor result = gathered(shape, origin_of(words, along, indices.rank()), reshape(offsets, aligned));
  return from_words(result, t).with_quantization(taken_quantization(t, indices, along));
}

Tensor take_along_axis(const Tensor& t, const Tensor& indices, int64_t axis) {
  const int along = resolve_axis(axis, t.rank());
  const Shape shape = shape_along_axis(t, indices, along);
  const Tensor words = readable_words(t, shape);
  return from_words(gathered(shape, origin_of(words, along, 1), offsets_of(indices, words, along)), t);
}

void put_along_axis(const Tensor& t, const Tensor& indices, const Tensor& values, int64_t axis) {
  t.require_writable();
  require_movable(t.dtype());
  if (t.dtype() == DType::String) t.require_computable();
  const int along = resolve_axis(axis, t.rank());
  const Shape shape = shape_along_axis(t, indices, along);
  checked_count(shape);
  values.require_unquantized();
  if (values.dtype() != t.dtype()) {
    fail(ErrorCode::DType, "the values are {}, but the tensor is {}; convert them with astype('{}')",
         values.dtype(), t.dtype(), t.dtype());
  }
  views::broadcast_to(values.info(), shape);
  const Tensor offsets = offsets_of(indices, t, along);
  const Tensor source = values.overlaps(t) ? clone(values) : values;
  const Tensor origin = origin_of(t, along, 1);
  kernels::scatter(shape, strided(origin), strided(source), strided(offsets));
}

Tensor compress(const Tensor& t, const Tensor& mask, std::optional<int64_t> axis) {
  t.require_unquantized();
  if (mask.rank() != 1 && (axis || mask.shape() != t.shape())) {
    fail(ErrorCode::Shape, "the mask must have rank 1 or, without an axis, shape {}; got shape {}", t.shape(),
         mask.shape());
  }
  return take(t, true_positions(mask), axis);
}

Tensor nonzero(const Tensor& t) {
  const Tensor positions = true_positions(t);
  if (t.rank() == 1) return reshape(positions, {positions.size(), 1});
  Tensor indices = Tensor::empty(DType::Int32, {positions.size(), t.rank()});
  if (t.rank() > 0) {
    kernels::unravel(indices.data<int32_t>(), positions.data<int32_t>(),
                     static_cast<size_t>(positions.size()), t.shape());
  }
  return indices;
}

}  // namespace tensorlane
