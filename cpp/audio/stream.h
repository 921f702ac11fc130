#pragma once

// A stream is the whole call, made again and again on the input that is still needed. Each result is worked
// out from the same values in the same order as in one call, so it has the same bits.

#include <cstdint>
#include <optional>

#include "core/tensor.h"

namespace tensorlane::audio {

// Where a call stands in a signal that comes in blocks. An op that is given one makes the results from `done`
// on that are complete, and then moves `done` past them, and `first` to the earliest input that it will need.
struct Progress {
  int64_t first = 0;  // The place in the signal at which the op's input starts.
  int64_t done = 0;
  bool is_last = true;
};

// The input for the next call: what was kept, and then `block`. Time is `inner` axes from the end.
Tensor continued(const Tensor& kept, const Tensor& block, int inner);

// A copy of `input` without its first `spent` steps of time.
Tensor left_over(const Tensor& input, int64_t spent, int inner);

}  // namespace tensorlane::audio
