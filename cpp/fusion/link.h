#pragma once

#include <optional>
#include <vector>

#include "kernels/convert/convert.h"
#include "ops/elementwise.h"
#include "ops/map.h"

namespace tensorlane {

inline constexpr int kNoLink = -1;

// One op of a chain.
struct Link {
  struct Input {
    Tensor tensor;
    DType as;  // As in MapInput.
    DType kernel_dtype;
    int maker;  // The earlier link whose result this is, if any.
  };

  kernels::MapTask task;
  DType kernel_result;
  Tensor result;  // Only its dtype and shape count.
  std::vector<Input> inputs = {};
  kernels::Converter cast = {};  // The task's context, if it has one.

  // For an op that some integers leave undefined: the link that compares them with 0.
  int check = kNoLink;
  std::optional<Op> refuses = {};  // In that link, its comparison.
};

}  // namespace tensorlane
