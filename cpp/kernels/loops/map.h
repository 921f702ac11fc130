#pragma once

// Runs an elementwise kernel over operands of any strides and dtypes. A kernel sees only dense whole groups
// in its own dtypes; whatever is not like that passes through small blocks on the way in and out. So an
// awkward operand costs one more trip through the first-level cache, and there is no second, slower path.

#include <array>
#include <cstddef>
#include <span>

#include "kernels/convert/convert.h"
#include "kernels/loops/loop_plan.h"

namespace tensorlane::kernels {

inline constexpr int kMaxInputs = kMaxOperands - 1;

struct MapRun {
  std::byte* out;  // May equal an input of the same width.
  std::array<const std::byte*, kMaxInputs> in;
  // Bytes from one group of an input to its next: zero for a scalar, of which there is a single group.
  std::array<size_t, kMaxInputs> advance;
  size_t groups;
  const void* context;
};

// The last group may be filled up with zeros, so a kernel must not trap on any value.
using MapKernel = void (*)(const MapRun& run);

struct MapOperand {
  Strided memory;
  int kernel_width;     // Bytes an element, as the kernel sees it.
  Converter converter;  // From memory to the kernel for an input, and back for the output.
};

struct MapTask {
  MapKernel kernel;
  const void* context = nullptr;
  int cost = 1;  // Vector instructions an element, roughly. It decides when threads pay.
};

// operands[0] is the output, which must not overlap an input unless their elements coincide.
void map(const MapTask& task, const Shape& shape, std::span<const MapOperand> operands);

// A kernel that applies the Converter in its context.
void convert_kernel(const MapRun& run);

}  // namespace tensorlane::kernels
