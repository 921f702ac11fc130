#pragma once

// The inner loops of reductions. A fold combines a line of values into one total.
//
// The order in which it does so depends on the length of the line and on nothing else:
// - A short line is one chain, folded from first to last.
// - A longer one is dealt out to kGroup chains. What is left over after its whole groups goes first, to the
//   last chains. Then chains l, l + 4, l + 8 and l + 12 are joined, and at last those four results.
// - Lines past kLongestLine are cut into blocks of that length, whose totals are a line again.
// So no chain has more than 32 links, and the error of a float sum grows with the logarithm of the length.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "kernels/loops/division.h"

namespace tensorlane::kernels {

inline constexpr size_t kShortLine = 32;
inline constexpr size_t kLongestLine = 512;

enum class Fold : uint8_t {
  Sum,
  Product,
  Min,  // A NaN wins.
  Max,
  SquaredDeviations,  // The sum of (value - center)^2.
};

// The fold that joins the totals of parts of a line.
constexpr Fold joining(Fold fold) { return fold == Fold::SquaredDeviations ? Fold::Sum : fold; }

constexpr size_t blocks_in(size_t length) { return divide_up(length, kLongestLine); }

// Dense rows of at least kGroup values, and dense arrays with an entry for each line.
struct FoldRun {
  const std::byte* values;
  ptrdiff_t row_stride;
  size_t rows;
  size_t columns;
  std::byte* totals;
  const std::byte* centers = nullptr;
  std::byte* positions = nullptr;  // An int32 at the start of each entry, which is as wide as a total.
  size_t rows_before = 0;          // How many rows of each column `totals` already holds.
};

using FoldKernel = void (*)(const FoldRun& run);

struct FoldKernels {
  // Each row is a line, none of whose blocks is short. Each block has an entry, but a line has one center.
  FoldKernel along = nullptr;
  FoldKernel across = nullptr;  // Each column is a chain, or the next part of one.
  // For Min and Max of 32 or 64 bits, the position of the first value that equals the total:
  FoldKernel find_along = nullptr;   // after `along`,
  FoldKernel find_across = nullptr;  // and in place of `across`.
};

// Every fold takes float64, and all but SquaredDeviations take float32, int64 and uint64. Sum, Min and Max
// take int32; Min and Max take uint8.
FoldKernels fold_kernels(Fold fold, DType dtype);

}  // namespace tensorlane::kernels
