#pragma once

#include <optional>

#include "bindings/value.h"

namespace tensorlane::bindings {

// Joins a long list of small tensors on their first axis, or with `stacks` on a new first axis, straight from
// the tape. To describe each of them would take far longer than to copy it. Gives nothing, and so leaves the
// list to concat() or stack(), unless all are dense, not quantized, of one dtype, and of shapes that join.
std::optional<Tensor> join_alike(const Value& list, const Value& axis, bool stacks);

}  // namespace tensorlane::bindings
