#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/tensor.h"

namespace tensorlane {

enum class Reduction : uint8_t {
  Sum,
  Prod,
  Mean,
  Min,
  Max,
  ArgMin,
  ArgMax,
  Any,
  All,
  Variance,
  Std,
  Norm,
  LogSumExp
};

inline constexpr std::array<std::string_view, 13> kReductionNames = {
    "sum", "prod", "mean",     "min", "max",  "argmin",   "argmax",
    "any", "all",  "variance", "std", "norm", "logSumExp"};

struct ReduceOptions {
  bool keep_dims = false;  // Leaves the reduced axes in the shape, with extent 1.
  double ddof = 0;         // Variance and Std divide by the count less this.
};

// Without `axes`, reduces all of them. The result is new and row-major.
Tensor reduce(Reduction kind, const Tensor& t, const std::optional<Dims>& axes = std::nullopt,
              ReduceOptions options = {});

inline bool all_true(const Tensor& t) { return *reduce(Reduction::All, t).data<bool>(); }

// Running sums along an axis, or else through all elements in row-major order. Floats add up in float64.
Tensor cumsum(const Tensor& t, std::optional<int64_t> axis = std::nullopt);

// Running products, likewise.
Tensor cumprod(const Tensor& t, std::optional<int64_t> axis = std::nullopt);

}  // namespace tensorlane
