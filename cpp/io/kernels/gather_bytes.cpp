#include "io/kernels/gather_bytes.h"

#include <algorithm>
#include <cstring>

namespace tensorlane::kernels {
namespace {

// memcpy of a size that is not known leaves wasm, which costs more than a field's few bytes.
void copy_run(std::byte* to, const std::byte* from, size_t bytes) {
  constexpr size_t kLongRun = 64;
  if (bytes >= kLongRun) return static_cast<void>(std::memcpy(to, from, bytes));
  size_t done = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (; done + 4 <= bytes; done += 4) std::memcpy(to + done, from + done, 4);
  if ((bytes & 2) != 0) std::memcpy(to + done, from + done, 2);
  if ((bytes & 1) != 0) to[bytes - 1] = from[bytes - 1];
}

// `start` counts from the chunk's first byte.
void gather(std::byte* to, const BytePattern& pattern, int level, int64_t start,
            std::span<const std::byte> chunk) {
  const int64_t length = std::ssize(chunk);
  if (level == pattern.counts.rank()) {
    const int64_t first = std::max<int64_t>(start, 0);
    const int64_t end = std::min(start + pattern.run, length);
    if (first < end) copy_run(to + (first - start), chunk.data() + first, static_cast<size_t>(end - first));
    return;
  }
  const int64_t step = pattern.steps[level];
  const int64_t size = pattern.size(level + 1);
  const bool is_innermost = level + 1 == pattern.counts.rank();
  const int64_t end = std::min(pattern.counts[level], (length - start + step - 1) / step);
  for (int64_t i = std::max<int64_t>(-start / step, 0); i < end; ++i) {
    const int64_t at = start + i * step;
    if (is_innermost && at >= 0 && at + size <= length) {
      copy_run(to + i * size, chunk.data() + at, static_cast<size_t>(size));
    } else {
      gather(to + i * size, pattern, level + 1, at, chunk);
    }
  }
}

}  // namespace

int64_t BytePattern::size(int level) const {
  return level == counts.rank() ? run : counts[level] * size(level + 1);
}

int64_t BytePattern::reach(int level) const {
  return level == counts.rank() ? run : (counts[level] - 1) * steps[level] + reach(level + 1);
}

void gather_bytes(std::byte* to, const BytePattern& pattern, std::span<const std::byte> chunk,
                  int64_t position) {
  gather(to, pattern, 0, pattern.start - position, chunk);
}

}  // namespace tensorlane::kernels
