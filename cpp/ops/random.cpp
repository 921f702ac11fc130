#include "ops/random.h"

#include <numbers>

#include "core/error.h"
#include "core/views.h"
#include "kernels/elementwise/generate.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"

namespace tensorlane {
namespace {

// A generator's uniform values, in order.
class Stream {
 public:
  Stream(Generator generator, uint64_t seed) : seed_(seed) {
    if (generator == Generator::Torch) twister_.emplace(static_cast<uint32_t>(seed));
  }

  // The next values for `dtype`, in its arithmetic dtype. Philox goes on only after a multiple of
  // kUniformStep.
  Tensor uniform(const Shape& shape, DType dtype) {
    Tensor values = Tensor::empty(arithmetic_dtype(dtype), shape);
    const auto count = static_cast<size_t>(values.size());
    const auto fill_as = [&]<class T>(T, int digits) {
      if (twister_) return twister_->fill_uniform(values.data<T>(), count, digits);
      kernels::fill_uniform(values.data<T>(), drawn_, count, seed_, digits);
    };
    if (dtype == DType::Float64) {
      fill_as(double{}, 53);
    } else {
      // No more digits than the dtype holds, so that nothing rounds up to 1.
      const int digits = dtype == DType::Float16 ? 11 : 8;
      fill_as(float{}, dtype == DType::Float32 ? 24 : digits);
    }
    drawn_ += count;
    return values;
  }

  // At least `count` values, by Box and Muller's transform of pairs that lie `apart`. One of each pair gives
  // the radius, and the other the angle.
  Tensor normal(int64_t count, DType dtype, int64_t apart, int64_t radius_side = 0) {
    const Tensor pairs = uniform({(count + 2 * apart - 1) / (2 * apart), 2, apart}, arithmetic_dtype(dtype));
    const auto side = [&](int64_t which) { return pairs.view(views::select(pairs.info(), 1, which)); };
    const Tensor radius = elementwise(Op::Sub, {1, side(radius_side)});
    elementwise(Op::Log, {radius}, &radius);
    elementwise(Op::Mul, {radius, -2}, &radius);
    elementwise(Op::Sqrt, {radius}, &radius);
    const Tensor angle = elementwise(Op::Mul, {side(1 - radius_side), 2 * std::numbers::pi});
    for (const int64_t which : {0, 1}) {
      const Tensor values = side(which);
      elementwise(Op::Mul, {radius, elementwise(which == 0 ? Op::Cos : Op::Sin, {angle})}, &values);
    }
    const Tensor first = pairs.view(TensorInfo::dense(pairs.dtype(), {count}));
    return count == pairs.size() ? first : clone(first);
  }

 private:
  uint64_t seed_;
  size_t drawn_ = 0;
  std::optional<kernels::Twister> twister_;
};

// PyTorch pairs values within blocks of this many.
constexpr int64_t kBlock = 16;
static_assert(kBlock % kernels::kUniformStep == 0);

Pieces pieces_of(const Shape& shape, DType dtype, int64_t scratch_bytes) {
  if (!is_float(dtype) || !is_computable(dtype)) {
    fail(ErrorCode::DType, "not defined for dtype {}; use float16, bfloat16, float32 or float64", dtype);
  }
  return {{checked_count(shape)}, scratch_bytes, {kBlock}};
}

}  // namespace

Tensor rand(const Shape& shape, uint64_t seed, DType dtype, Generator generator) {
  Stream stream(generator, seed);
  const Pieces pieces = pieces_of(shape, dtype, dtype == arithmetic_dtype(dtype) ? 0 : 4);
  // PyTorch rounds a float32 to 16 bits, and takes 0 for what becomes 1.
  const DType drawn = generator == Generator::Torch ? arithmetic_dtype(dtype) : dtype;
  const Tensor values =
      from_pieces(dtype, pieces, [&](const Piece& piece) { return stream.uniform(piece.shape, drawn); });
  if (drawn != dtype) elementwise(Op::Mod, {values, 1}, &values);
  return reshape(values, shape);
}

Tensor randn(const Shape& shape, uint64_t seed, DType dtype, Generator generator) {
  Stream stream(generator, seed);
  const Pieces pieces = pieces_of(shape, dtype, 3 * width_of(arithmetic_dtype(dtype)));
  const int64_t count = pieces.whole()[0];
  const bool is_torch = generator == Generator::Torch;
  // PyTorch draws less than a block one pair at a time, in float64 and with the angle first.
  if (is_torch && count < kBlock)
    return reshape(astype(stream.normal(count, DType::Float64, 1, 1), dtype), shape);
  const Tensor values = from_pieces(dtype, pieces, [&](const Piece& piece) {
    return stream.normal(piece.shape[0], dtype, is_torch ? kBlock / 2 : 1);
  });
  if (is_torch && count % kBlock != 0) {
    // It replaces a ragged end with one more block, which follows the values that it has drawn by then.
    const DType wide = arithmetic_dtype(dtype);
    Stream again(generator, seed);
    for (Pieces piece({dtype == wide ? count : count - count % kBlock}, width_of(wide)); piece; piece.next())
      again.uniform(piece.shape, wide);
    cast_into(slice_of(values, 0, {-kBlock, {}}), again.normal(kBlock, dtype, kBlock / 2));
  }
  return reshape(values, shape);
}

}  // namespace tensorlane
