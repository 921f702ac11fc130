#pragma once

#include <span>

#include "fusion/link.h"

namespace tensorlane {

// Writes the result of the last link to `out`, which has elements, and leaves it unchanged if a check fails.
// Links that this result does not need are skipped. An input that `out` would clobber is replaced by a copy.
void run_links(std::span<Link> links, const Tensor& out);

}  // namespace tensorlane
