#pragma once

// Chooses the order in which einsum multiplies its operands, two at a time.

#include <span>
#include <vector>

#include "linalg/equation.h"

namespace tensorlane::linalg {

// Each step replaces the term at `into` with its product with the term at `from`, which is then gone. The
// product has the labels `kept`. At the end, term 0 is the result.
struct Contraction {
  size_t into;
  size_t from;
  LabelSet kept;
};

// The order with the fewest multiplications, found by trying every way to split up to ten terms. While there
// are more, the cheapest pair goes first. A term has no label that only it has, except for those of `result`.
std::vector<Contraction> plan_contractions(std::vector<LabelSet> terms, LabelSet result,
                                           std::span<const int64_t> extents);

}  // namespace tensorlane::linalg
