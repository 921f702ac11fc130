#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Writes how many bits of each of `count` dense codes of `bytes` differ from the query's, `stride` apart.
void hamming_distances(const std::byte* codes, size_t count, const std::byte* query, size_t bytes,
                       int32_t* distances, size_t stride);

}  // namespace tensorlane::kernels
