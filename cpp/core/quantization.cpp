#include "core/quantization.h"

#include <cmath>

#include "core/error.h"
#include "core/scalar.h"

namespace tensorlane {

void Quantization::append_to(Quantization& to, size_t position) const {
  if (lender != nullptr) return lender->append_to(to, position);
  to.scales.push_back(scales[position]);
  to.zero_points.push_back(zero_points[position]);
}

void Quantization::require_suits(DType dtype, const Shape& shape) const {
  if (is_integer(dtype) ? bits_of(dtype) > 32 : !is_float(dtype) || bits_of(dtype) > 8) {
    fail(ErrorCode::DType, "{} cannot be quantized; use an integer dtype of at most 32 bits, float8 or nf4",
         dtype);
  }
  for (const size_t count : {scales.size(), zero_points.size()}) {
    if (axis && static_cast<int64_t>(count) != shape[resolve_axis(*axis, shape.rank())]) {
      fail(ErrorCode::Shape, "{} scales and {} zero points do not match axis {} of shape {}", scales.size(),
           zero_points.size(), *axis, shape);
    }
    if (!axis && count != 1) {
      fail(ErrorCode::InvalidArgument, "{} scales and {} zero points need the axis that they lie along",
           scales.size(), zero_points.size());
    }
  }
  for (const int64_t zero_point : zero_points) {
    if (is_float(dtype) && zero_point != 0) {
      fail(ErrorCode::InvalidArgument, "the zero point of {} must be 0, got {}", dtype, zero_point);
    }
    if (!is_float(dtype) && !Scalar(zero_point).fits(dtype)) {
      fail(ErrorCode::InvalidArgument, "zero point {} is outside {}, which holds {} to {}", zero_point, dtype,
           lowest_of(dtype), highest_of(dtype));
    }
  }
}

std::shared_ptr<const Quantization> make_quantization(DType dtype, const Shape& shape,
                                                      std::span<const double> scales,
                                                      std::span<const int64_t> zero_points,
                                                      std::optional<int64_t> axis) {
  auto quantization = std::make_shared<Quantization>();
  for (const double scale : scales) {
    const auto rounded = static_cast<float>(scale);
    if (!(rounded > 0) || std::isinf(rounded)) {
      fail(ErrorCode::InvalidArgument, "a scale must be positive and finite in float32, got {}", scale);
    }
    quantization->scales.push_back(rounded);
  }
  for (const int64_t zero_point : zero_points) quantization->zero_points.push_back(zero_point);
  if (axis) quantization->axis = resolve_axis(*axis, shape.rank());
  quantization->require_suits(dtype, shape);
  return quantization;
}

bool same_quantization(const std::shared_ptr<const Quantization>& a,
                       const std::shared_ptr<const Quantization>& b) {
  return a && b ? *a == *b : a == b;
}

}  // namespace tensorlane
