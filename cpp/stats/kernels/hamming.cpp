#include "stats/kernels/hamming.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using simd::load;

// Words of 64 bits, since x86 counts those in one instruction and a vector in seven. N codes share each load
// of the query.
template <size_t N>
TL_INLINE void compare(const std::byte* codes, const std::byte* query, size_t bytes, int32_t* distances,
                       size_t stride) {
  uint64_t sums[N] = {};
  size_t at = 0;
  const auto add = [&]<class Word>(Word) __attribute__((always_inline)) {
#pragma GCC unroll 1
    for (; at + sizeof(Word) <= bytes; at += sizeof(Word)) {
      const auto wanted = load<Word>(query + at);
      for (size_t k = 0; k < N; ++k)
        sums[k] += std::popcount(static_cast<Word>(load<Word>(codes + k * bytes + at) ^ wanted));
    }
  };
  add(uint64_t{});
  add(uint8_t{});
  for (size_t k = 0; k < N; ++k) distances[k * stride] = static_cast<int32_t>(sums[k]);
}

}  // namespace

void hamming_distances(const std::byte* codes, size_t count, const std::byte* query, size_t bytes,
                       int32_t* distances, size_t stride) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) compare<4>(codes + i * bytes, query, bytes, distances + i * stride, stride);
#pragma GCC unroll 1
  for (; i < count; ++i) compare<1>(codes + i * bytes, query, bytes, distances + i * stride, stride);
}

}  // namespace tensorlane::kernels
