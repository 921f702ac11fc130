#include "vision/assignment.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/points.h"
#include "vision/kernels/assignment.h"

namespace tensorlane::vision {

Assignment linear_sum_assignment(const Tensor& cost, bool maximize) {
  const Tensor matrix = with_columns(cost, 0);
  if (matrix.rank() != 2)
    fail(ErrorCode::Shape, "cost must have shape [rows, columns], got {}", cost.shape());
  const bool is_tall = matrix.shape()[0] > matrix.shape()[1];
  const Tensor wide = astype(is_tall ? matrix.view(views::transpose(matrix.info())) : matrix, DType::Float64);
  const int64_t pairs = wide.shape()[0];
  Assignment result{Tensor::empty(DType::Int32, {pairs}), Tensor::empty(DType::Int32, {pairs})};
  if (pairs == 0) return result;

  const auto rows = static_cast<size_t>(pairs);
  const auto columns = static_cast<size_t>(wide.shape()[1]);
  auto* costs = wide.data<double>();
  for (size_t i = 0; i < rows * columns; ++i) {
    const double given = std::exchange(costs[i], maximize ? -costs[i] : costs[i]);
    if (costs[i] > -INFINITY) continue;
    fail(ErrorCode::InvalidArgument, "cost has {} at [{}, {}]; to forbid a pair, use {}", given,
         is_tall ? i % columns : i / columns, is_tall ? i / columns : i % columns,
         maximize ? "-Infinity" : "Infinity");
  }

  const Storage scratch = Storage::allocate(kernels::assignment_scratch_bytes(pairs, wide.shape()[1]));
  const Storage row_storage = Storage::allocate(4 * wide.shape()[1]);
  auto* row_of = row_storage.as<int32_t>();
  auto* column_of = result.columns.data<int32_t>();
  const size_t assigned = kernels::assign_rows({costs, rows, columns}, column_of, row_of, scratch.data());
  if (assigned < rows) {
    fail(ErrorCode::InvalidArgument,
         "cost is infeasible: its infinite entries leave no {} free for {} {}; use a large finite cost, and "
         "drop those pairs afterwards",
         is_tall ? "row" : "column", is_tall ? "column" : "row", assigned);
  }
  auto* next_row = result.rows.data<int32_t>();
  for (size_t i = 0; i < (is_tall ? columns : rows); ++i) {
    if (is_tall && row_of[i] < 0) continue;
    *next_row++ = static_cast<int32_t>(i);
    if (is_tall) *column_of++ = row_of[i];
  }
  return result;
}

}  // namespace tensorlane::vision
