#include "ops/gather.h"

#include "core/error.h"
#include "core/views.h"
#include "kernels/rearrange/gather.h"
#include "ops/copy.h"
#include "ops/element_words.h"
#include "ops/index_offsets.h"
#include "ops/map.h"
#include "ops/pieces.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// Fills `result` from `axis` of `words`. All three have one rank, and the other two broadcast to `result`.
void gather_along(const Tensor& result, const Tensor& words, const Tensor& indices, int axis) {
  // Reading much of a transposed or stepped source one element at a time costs more than blocked copies of
  // it.
  constexpr int64_t kFewestLines = 8;
  const int width = width_of(words.dtype());
  const bool copies = words.strides().back() != 1 && result.size() >= words.size() / 4 &&
                      words.shape()[axis] * width * kFewestLines <= scratch_budget();
  for (Pieces slab(words.shape(), copies ? width : 0, Pieces::keeping_whole(words.shape(), 1U << axis)); slab;
       slab.next()) {
    const Tensor source = copies ? contiguous(slab.of(words)) : words;
    const Tensor origin = origin_of(source, axis);
    const Tensor own_indices = slab.of(indices);
    const Tensor own_result = slab.of(result);
    for (Pieces piece(own_indices.shape(), kBytesOfIndex); piece; piece.next()) {
      const Tensor offsets = offsets_of(piece.of(own_indices), source, axis);
      const Tensor to = piece.of(own_result);
      const Tensor from = piece.of(origin);
      kernels::gather(to.shape(), strided(to), strided(from), strided(offsets));
    }
  }
}

// Fills `result` with the elements of `words` at these row-major positions.
void gather_flat(const Tensor& result, const Tensor& words, const Tensor& indices) {
  const std::optional<TensorInfo> line = views::reshape(words.info(), {words.size()});
  if (!line && words.size() > int64_t{PTRDIFF_MAX}) {
    fail(ErrorCode::Limit, "a view of shape {} has too many elements to be read flat", words.shape());
  }
  const Tensor source = line ? words.view(*line) : words;
  TensorInfo first = words.info();
  first.shape = first.strides = {};
  const Tensor origin = words.view(std::move(first));
  for (Pieces piece(indices.shape(), kBytesOfIndex); piece; piece.next()) {
    const Tensor offsets = offsets_of(piece.of(indices), source, line ? 0 : kFlat);
    const Tensor to = piece.of(result);
    kernels::gather(to.shape(), strided(to), strided(origin), strided(offsets));
  }
}

// Fills `result`, which has the axes of `indices` in the place of `axis`.
void take_into(const Tensor& result, const Tensor& words, const Tensor& indices, int axis) {
  if (axis == kFlat) return gather_flat(result, words, indices);
  const auto [source, aligned, taken] = align_for_take(words, indices, result, axis);
  gather_along(taken, source, aligned, axis);
}

int axis_or_flat(const Tensor& t, std::optional<int64_t> axis) {
  return !axis || is_scalar_axis(t.shape(), *axis) ? kFlat : resolve_axis(*axis, t.rank());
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
    given->append_to(*taken, static_cast<size_t>(resolve_index(index, t.shape()[axis], axis)));
  }
  return taken;
}

// The elements of a tensor that are not zero, a piece at a time.
class Mask {
 public:
  explicit Mask(const Tensor& t) : t_(t) {
    require_countable(t);
    for (Pieces piece = pieces(); piece; piece.next()) count_ += count_in(bytes_of(piece));
  }

  int64_t count() const { return count_; }
  Pieces pieces() const { return {t_.shape(), sizeof(int32_t)}; }

  // Counted in row-major order through the whole tensor.
  Tensor positions_in(const Piece& piece) const {
    const Tensor bytes = bytes_of(piece);
    Tensor positions = Tensor::empty(DType::Int32, {piece.cut_axes == 0 ? count_ : count_in(bytes)});
    kernels::list_true(positions.data<int32_t>(), reinterpret_cast<const uint8_t*>(bytes.bytes()),
                       static_cast<size_t>(bytes.size()), static_cast<int32_t>(piece.elements_before));
    return positions;
  }

 private:
  Tensor bytes_of(const Piece& piece) const {
    return contiguous_as(piece.of(t_), width_of(t_.dtype()) == 1 ? t_.dtype() : DType::Bool);
  }
  static int64_t count_in(const Tensor& bytes) {
    return static_cast<int64_t>(kernels::count_true(reinterpret_cast<const uint8_t*>(bytes.bytes()),
                                                    static_cast<size_t>(bytes.size())));
  }

  const Tensor& t_;
  int64_t count_ = 0;
};

}  // namespace

void require_integers(const Tensor& t, const char* name) {
  t.require_computable();
  if (!is_integer(t.dtype())) {
    fail(ErrorCode::DType, "{} must have an integer dtype, got {}; use {}", name, t.dtype(),
         t.dtype() == DType::Bool ? "compress() for a mask" : "astype('int32')");
  }
}

Tensor take(const Tensor& t, const Tensor& indices, std::optional<int64_t> axis) {
  const int along = axis_or_flat(t, axis);
  const std::shared_ptr<const Quantization>& quantization = t.info().quantization;
  // Only a reshape can say what becomes of the scales of an axis.
  if (along == kFlat && quantization && quantization->axis) return take(reshape(t, {t.size()}), indices, 0);
  const Shape shape = taken_shape(t, indices.shape(), along);
  const Tensor words = words_of(t);
  require_integers(indices, "indices");
  const Tensor result = Tensor::empty(words.dtype(), shape);
  take_into(result, words, indices, along);
  return from_words(result, t).with_quantization(taken_quantization(t, indices, along));
}

void take_words(const Tensor& to, const Tensor& words, const Tensor& indices, std::optional<int> axis) {
  take_into(to, words, indices, axis.value_or(kFlat));
}

Tensor take_along_axis(const Tensor& t, const Tensor& indices, int64_t axis) {
  const int along = resolve_axis(axis, t.rank());
  const Shape shape = shape_along_axis(t, indices, along);
  const Tensor words = words_of(t);
  require_integers(indices, "indices");
  const Tensor result = Tensor::empty(words.dtype(), shape);
  gather_along(result, words, indices, along);
  return from_words(result, t);
}

Tensor compress(const Tensor& t, const Tensor& mask, std::optional<int64_t> axis) {
  t.require_unquantized();
  if (mask.rank() != 1 && (axis || mask.shape() != t.shape())) {
    fail(ErrorCode::Shape, "the mask must have rank 1 or, without an axis, shape {}; got shape {}", t.shape(),
         mask.shape());
  }
  const Mask chosen(mask);
  const int along = axis_or_flat(t, axis);
  const Tensor words = words_of(t);
  const Tensor result = Tensor::empty(words.dtype(), taken_shape(t, {chosen.count()}, along));
  const int own = std::max(along, 0);
  Piece filled{Dims::filled(result.rank(), 0), result.shape(), 1U << own};
  for (Pieces piece = chosen.pieces(); piece; piece.next()) {
    const Tensor positions = chosen.positions_in(piece);
    if (positions.size() == 0) continue;
    filled.shape[own] = positions.size();
    take_into(filled.of(result), words, positions, along);
    filled.begin[own] += positions.size();
  }
  return from_words(result, t);
}

Tensor nonzero(const Tensor& t) {
  const Mask mask(t);
  Tensor indices = Tensor::empty(DType::Int32, {mask.count(), t.rank()});
  auto* next = indices.data<int32_t>();
  for (Pieces piece = mask.pieces(); piece && t.rank() > 0; piece.next()) {
    const Tensor positions = mask.positions_in(piece);
    const auto count = static_cast<size_t>(positions.size());
    if (t.rank() == 1) {
      std::copy_n(positions.data<int32_t>(), count, next);
    } else {
      kernels::unravel(next, positions.data<int32_t>(), count, t.shape());
    }
    next += count * t.rank();
  }
  return indices;
}

}  // namespace tensorlane
