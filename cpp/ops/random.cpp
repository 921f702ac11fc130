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

void require_float(DType dtype) {
  if (!is_float(dtype) || !is_computable(dtype)) {
    fail(ErrorCode::DType, "not defined for dtype {}; use float16, bfloat16, float32 or float64", dtype);
  }
}

// Values `skipped` to `skipped + count` of the sequence for `dtype`, in its arithmetic dtype.
Tensor uniform(int64_t skipped, int64_t count, uint64_t seed, DType dtype) {
  Tensor values = Tensor::empty(arithmetic_dtype(dtype), {count});
  const auto fill_as = [&]<class T>(T, int digits) {
    kernels::fill_uniform(values.data<T>(), static_cast<size_t>(skipped), static_cast<size_t>(count), seed,
                          digits);
  };
  if (dtype == DType::Float64) {
    fill_as(double{}, 53);
  } else {
    // No more digits than the dtype holds, so that nothing rounds up to 1.
    const int digits = dtype == DType::Float16 ? 11 : 8;
    fill_as(float{}, dtype == DType::Float32 ? 24 : digits);
  }
  return values;
}

Tensor normal(int64_t skipped, int64_t count, uint64_t seed, DType dtype) {
  const Tensor values = uniform(skipped, count + count % 2, seed, arithmetic_dtype(dtype));
  const Tensor pairs = reshape(values, {values.size() / 2, 2});
  const Tensor first = pairs.view(views::select(pairs.info(), 1, 0));
  const Tensor second = pairs.view(views::select(pairs.info(), 1, 1));

  const Tensor radius = elementwise(Op::Sub, {1, first});
  elementwise(Op::Log, {radius}, &radius);
  elementwise(Op::Mul, {radius, -2}, &radius);
  elementwise(Op::Sqrt, {radius}, &radius);
  const Tensor angle = elementwise(Op::Mul, {second, 2 * std::numbers::pi});
  elementwise(Op::Mul, {radius, elementwise(Op::Cos, {angle})}, &first);
  elementwise(Op::Mul, {radius, elementwise(Op::Sin, {angle}, &angle)}, &second);
  return count == values.size() ? values : clone(values.view(TensorInfo::dense(values.dtype(), {count})));
}

Tensor draw(decltype(uniform) distribution, int64_t scratch_bytes, const Shape& shape, uint64_t seed,
            DType dtype) {
  const Pieces pieces({checked_count(shape)}, scratch_bytes, {kernels::kUniformStep});
  const Tensor values = from_pieces(dtype, pieces, [&](const Piece& piece) {
    return distribution(piece.elements_before, piece.shape[0], seed, dtype);
  });
  return values.view(TensorInfo::dense(dtype, shape));
}

}  // namespace

Tensor rand(const Shape& shape, uint64_t seed, DType dtype) {
  require_float(dtype);
  return draw(uniform, dtype == arithmetic_dtype(dtype) ? 0 : 4, shape, seed, dtype);
}

Tensor randn(const Shape& shape, uint64_t seed, DType dtype) {
  require_float(dtype);
  return draw(normal, 3 * width_of(arithmetic_dtype(dtype)), shape, seed, dtype);
}

}  // namespace tensorlane
