#pragma once

#include <optional>

#include "core/tensor.h"

namespace tensorlane::stats {

// The values below which these shares of the elements lie, over some axes or all. It interpolates linearly
// between two neighbours in float64, which is NumPy's default. The axes of `shares` come first. A NaN wins,
// and no elements give NaN.
Tensor quantile(const Tensor& t, const Tensor& shares, const std::optional<Dims>& axes = std::nullopt,
                bool keep_dims = false);

}  // namespace tensorlane::stats
