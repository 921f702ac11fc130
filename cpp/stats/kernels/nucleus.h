#pragma once

// Top-p without a sort: a radix selection by weight. Each round adds up the weights in buckets of logits, and
// keeps only the bucket in which the running total passes the goal. So it takes linear time on any input.

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

struct Nucleus {
  float lowest;       // The lowest logit that it has.
  size_t spare_ties;  // How many of the tokens with just that logit it does without.
};

inline constexpr size_t kNucleusBuckets = 2048;

// The fewest tokens, from the highest logit down and at least one, whose weights add up to `goal`. Tokens
// that weigh `negligible` or less must not be needed for that. `count` is a multiple of 4, and `keys` and
// `kept` have as much room.
Nucleus find_nucleus(const float* logits, const float* weights, size_t count, double goal, float negligible,
                     uint32_t* keys, float* kept, double* buckets);

}  // namespace tensorlane::kernels
