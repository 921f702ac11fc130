#include "ops/random.h"

#include <numbers>

#include "core/error.h"
#include "core/views.h"
#include "kernels/elementwise/generate.h"
#include "ops/copy.h"
#include "ops/elementwise.h"

namespace tensorlane {
namespace {

void require_float(DType dtype) {
  if (!is_float(dtype) || !is_computable(dtype)) {
    fail(ErrorCode::DType, "not defined for dtype {}; use float16, bfloat16, float32 or float64", dtype);
  }
}

}  // namespace

Tensor rand(const Shape& shape, uint64_t seed, DType dtype) {
  require_float(dtype);
  const Tensor values = Tensor::empty(arithmetic_dtype(dtype), shape);
  const auto count = static_cast<size_t>(values.size());
  if (dtype == DType::Float64) {
    kernels::fill_uniform(values.data<double>(), count, seed, 53);
  } else {
    // No more digits than the dtype holds, so that nothing rounds up to 1.
    const int digits = dtype == DType::Float16 ? 11 : 8;
    kernels::fill_uniform(values.data<float>(), count, seed, dtype == DType::Float32 ? 24 : digits);
  }
  return contiguous_as(values, dtype);
}

Tensor randn(const Shape& shape, uint64_t seed, DType dtype) {
  require_float(dtype);
  const int64_t count = checked_count(shape);
  const Tensor pairs = rand({(count + 1) / 2, 2}, seed, arithmetic_dtype(dtype));
  const Tensor first = pairs.view(views::select(pairs.info(), 1, 0));
  const Tensor second = pairs.view(views::select(pairs.info(), 1, 1));

  const Tensor radius = elementwise(Op::Sub, {1, first});
  elementwise(Op::Log, {radius}, &radius);
  elementwise(Op::Mul, {radius, -2}, &radius);
  elementwise(Op::Sqrt, {radius}, &radius);
  const Tensor angle = elementwise(Op::Mul, {second, 2 * std::numbers::pi});
  elementwise(Op::Mul, {radius, elementwise(Op::Cos, {angle})}, &first);
  elementwise(Op::Mul, {radius, elementwise(Op::Sin, {angle}, &angle)}, &second);

  const Tensor values = pairs.view(TensorInfo::dense(pairs.dtype(), shape));
  return count == pairs.size() ? contiguous_as(values, dtype) : astype(values, dtype);
}

}  // namespace tensorlane
