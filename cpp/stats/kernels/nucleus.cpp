#include "stats/kernels/nucleus.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Keys ascend as logits descend. The same steps lead back.
TL_INLINE U32 flipped(U32 bits) { return bits ^ (as<U32>(as<I32>(~bits) >> 31) >> 1); }

struct Candidates {
  uint32_t* keys;
  float* weights;
  size_t count = 0;

  // It writes first and counts after, so that it needs no branch.
  TL_INLINE void add_if(bool is_wanted, uint32_t key, float weight) {
    keys[count] = key;
    weights[count] = weight;
    count += is_wanted ? 1 : 0;
  }
};

}  // namespace

Nucleus find_nucleus(const float* logits, const float* weights, size_t count, double goal, float negligible,
                     uint32_t* keys, float* kept, double* buckets) {
  Candidates left{keys, kept};
  for (size_t i = 0; i < count; i += 4) {
    const F32 own = load<F32>(weights + i);
    const uint32_t wanted = bitmask(own > negligible);
    if (wanted == 0) continue;
    // The sum makes 0 of -0.
    const U32 own_keys = flipped(as<U32>(load<F32>(logits + i) + 0.0F));
    for (int k = 0; k < 4; ++k) left.add_if((wanted >> k & 1) != 0, own_keys[k], own[k]);
  }
  for (;;) {
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (size_t i = 0; i < left.count; ++i) {
      first = std::min(first, keys[i]);
      last = std::max(last, keys[i]);
    }
    if (first == last) break;
    const auto most_bits = static_cast<int>(std::bit_width(std::min(left.count, kNucleusBuckets - 1)));
    const int shift = std::max(static_cast<int>(std::bit_width(last - first)) - most_bits, 0);
    const uint32_t last_bucket = (last - first) >> shift;
    std::fill_n(buckets, last_bucket + 1, 0.0);
    for (size_t i = 0; i < left.count; ++i) buckets[(keys[i] - first) >> shift] += kept[i];
    uint32_t bucket = 0;
    for (; bucket < last_bucket && buckets[bucket] < goal; ++bucket) goal -= buckets[bucket];
    const size_t before = std::exchange(left.count, 0);
    for (size_t i = 0; i < before; ++i) left.add_if((keys[i] - first) >> shift == bucket, keys[i], kept[i]);
  }
  const double needed = std::clamp(std::ceil(goal / kept[0]), 1.0, static_cast<double>(left.count));
  return {as<F32>(flipped(splat<U32>(keys[0])))[0], left.count - static_cast<size_t>(needed)};
}

}  // namespace tensorlane::kernels
