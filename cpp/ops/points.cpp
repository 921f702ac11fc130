#include "ops/points.h"

#include <cmath>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/gather.h"

namespace tensorlane {
namespace {

// Products of four coordinates then stay finite.
constexpr double kMostCoordinate = 1e30;

}  // namespace

Tensor with_columns(const Tensor& t, int64_t columns) {
  t.require_computable();
  return t.shape() == Shape{0} ? reshape(t, {0, columns}) : t;
}

PointList::PointList(const Tensor& t, std::string_view name) : given_(with_columns(t, 2)), widened_(given_) {
  if (given_.rank() != 2 || given_.shape()[1] != 2) {
    fail(ErrorCode::Shape, "{} must have shape [n, 2], a row of x and y for each, got {}", name, t.shape());
  }
  widened_ = contiguous_as(given_, DType::Float64);
  points_ = {reinterpret_cast<const Point*>(widened_.bytes()), static_cast<size_t>(given_.shape()[0])};
  for (const Point& point : points_) {
    if (std::abs(point.x) < kMostCoordinate && std::abs(point.y) < kMostCoordinate) continue;
    fail(ErrorCode::InvalidArgument, "{} must be finite and below 1e30, but row {} is ({}, {})", name,
         &point - begin(), point.x, point.y);
  }
}

Tensor PointList::pick(const std::vector<int32_t>& rows) const {
  const Tensor indices = Tensor::empty(DType::Int32, {std::ssize(rows)});
  std::ranges::copy(rows, indices.data<int32_t>());
  return take(given_, indices, 0);
}

}  // namespace tensorlane
