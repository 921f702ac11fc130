#pragma once

// Counting the elements of a tensor of any shape. Counts are int32.

#include <optional>

#include "core/tensor.h"

namespace tensorlane::stats {

// How often each of 0, 1, ... occurs, up to the highest or to `length`, which none may reach. With weights of
// the same shape it gives their sums, which are added in float64 and have `sum_dtype`.
Tensor bincount(const Tensor& t, std::optional<int64_t> length = std::nullopt,
                const Tensor* weights = nullptr, DType sum_dtype = DType::Float64);

struct Histogram {
  Tensor counts;
  Tensor edges;  // float64 for a float64 tensor, and otherwise float32.
};

// NumPy's, in equally wide bins over a range, by default that of the values.
Histogram histogram(const Tensor& t, int64_t bins,
                    std::optional<std::pair<double, double>> range = std::nullopt);

// The same between these edges.
Histogram histogram(const Tensor& t, const Tensor& edges);

}  // namespace tensorlane::stats
