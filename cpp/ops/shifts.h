#pragma once

// Ops that set a tensor against itself, shifted along an axis.

#include <optional>

#include "core/tensor.h"

namespace tensorlane {

// The differences of neighbours, taken `times` times over. Those of bools say whether they differ.
Tensor diff(const Tensor& t, int64_t axis = -1, int64_t times = 1);

// Moves the elements on, and those that leave come in at the other end. One shift serves every axis, and one
// axis every shift. Without axes, `t` is read flat.
Tensor roll(const Tensor& t, const Dims& shifts, const std::optional<Dims>& axes = std::nullopt);

enum class Triangle : uint8_t { Lower, Upper };

// Zeros outside a triangle of the last two axes, which includes a diagonal: one above the main one if
// positive. As in NumPy, a tensor of rank 1 stands for every row of a square.
Tensor triangle(const Tensor& t, Triangle kept, int64_t diagonal = 0);

}  // namespace tensorlane
