#pragma once

// Reads an einsum equation against the shapes of its operands.

#include <span>
#include <string_view>
#include <vector>

#include "core/tensor.h"

namespace tensorlane::linalg {

// A bit for each label.
using LabelSet = uint64_t;

// Each letter, and each axis that an ellipsis stands for, is a label. They are numbered from 0: first those
// of the result in its order, and then the others as they appear.
struct Equation {
  std::vector<Dims> labels;  // Of each axis of each operand.
  std::vector<int64_t> extents;
  int result_rank = 0;
};

Equation parse_equation(std::string_view text, std::span<const Tensor> operands);

}  // namespace tensorlane::linalg
