#pragma once

// Model inputs that are built from indices, coordinates and ragged rows.

#include <optional>
#include <span>
#include <vector>

#include "core/scalar.h"
#include "core/tensor.h"
#include "stats/search.h"

namespace tensorlane::stats {

// With a new last axis of `classes`, which is 1 at each index and 0 elsewhere. A negative index is refused.
Tensor one_hot(const Tensor& indices, int64_t classes, DType dtype = DType::Float32);

// Cartesian exchanges the first two axes, so that the first line runs along the columns.
enum class Indexing : uint8_t { Cartesian, Matrix };
inline constexpr std::array<std::string_view, 2> kIndexingNames = {"xy", "ij"};

// Each line repeated along the axes of all the others.
std::vector<Tensor> meshgrid(std::span<const Tensor> lines, Indexing indexing = Indexing::Cartesian);

struct PaddedBatch {
  Tensor values;
  Tensor mask;  // bool [rows, length]: false where the values are padding.
};

// Stacks sequences that differ on axis 0 only, padded on one side to `length` or to the longest. An integer
// dtype refuses a value that it does not hold.
PaddedBatch pad_sequences(std::span<const Tensor> sequences, DType dtype, const Scalar& value = 0,
                          Side side = Side::Right, std::optional<int64_t> length = std::nullopt);

}  // namespace tensorlane::stats
