#pragma once

// Looking values up among others. Two dtypes meet as they do in a comparison.

#include <array>
#include <string_view>

#include "core/tensor.h"

namespace tensorlane::stats {

enum class Side : uint8_t { Left, Right };
inline constexpr std::array<std::string_view, 2> kSideNames = {"left", "right"};

// The int32 place in `sorted` at which each value keeps it sorted. It trusts the order, so as to take log n
// steps.
Tensor search_sorted(const Tensor& sorted, const Tensor& values, Side side = Side::Left);

// Whether each element of `t` equals any of `values`.
Tensor is_in(const Tensor& t, const Tensor& values);

// The polyline through the points (xs, ys) at each x, level beyond its ends. It works in float64.
Tensor interp(const Tensor& x, const Tensor& xs, const Tensor& ys, DType dtype);

struct Unique {
  Tensor values;   // Ascending, with at most one NaN.
  Tensor counts;   // int32.
  Tensor inverse;  // The int32 place of each element among the values, in the tensor's shape.
};
Unique unique(const Tensor& t);

}  // namespace tensorlane::stats
