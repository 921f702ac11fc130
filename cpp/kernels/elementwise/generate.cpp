#include "kernels/elementwise/generate.h"

#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using PhiloxBlock = std::array<uint64_t, 4>;

// The upper half of the 128-bit product, for which wasm has no instruction.
TL_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
  constexpr uint64_t kLow = UINT32_MAX;
  const uint64_t middle = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
  const uint64_t carry = (a & kLow) * (b >> 32) + (middle & kLow);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (carry >> 32);
}

[[gnu::noinline]] PhiloxBlock philox(uint64_t counter, uint64_t seed) {
  constexpr std::array<uint64_t, 2> kMultipliers = {0xD2E7470EE14C6C93, 0xCA5A826395121157};
  constexpr std::array<uint64_t, 2> kKeySteps = {0x9E3779B97F4A7C15, 0xBB67AE8584CAA73B};
  PhiloxBlock x = {counter, 0, 0, 0};
  std::array<uint64_t, 2> key = {seed, 0};
#pragma GCC unroll 2
  for (int round = 0; round < 10; ++round) {
    x = {multiply_high(x[2], kMultipliers[1]) ^ x[1] ^ key[0], x[2] * kMultipliers[1],
         multiply_high(x[0], kMultipliers[0]) ^ x[3] ^ key[1], x[0] * kMultipliers[0]};
    key = {key[0] + kKeySteps[0], key[1] + kKeySteps[1]};
  }
  return x;
}

}  // namespace

template <class T>
void fill_progression(T* out, size_t skipped, size_t count, T first, T step) {
  // A signed position converts to a float in one vector instruction.
  const auto end = static_cast<ptrdiff_t>(skipped + count);
  for (auto i = static_cast<ptrdiff_t>(skipped); i < end; ++i) *out++ = first + static_cast<T>(i) * step;
}

template void fill_progression(float*, size_t, size_t, float, float);
template void fill_progression(double*, size_t, size_t, double, double);
template void fill_progression(uint32_t*, size_t, size_t, uint32_t, uint32_t);
template void fill_progression(uint64_t*, size_t, size_t, uint64_t, uint64_t);

template <class T>
void fill_uniform(T* out, size_t skipped, size_t count, uint64_t seed, int digits) {
  using Word = simd::UIntOfSize<sizeof(T)>;
  constexpr size_t kPerBlock = sizeof(PhiloxBlock) / sizeof(T);
  const int spare_bits = std::numeric_limits<Word>::digits - digits;
  const T unit = 1 / static_cast<T>(int64_t{1} << digits);
  const auto blocks = static_cast<int64_t>((count + kPerBlock - 1) / kPerBlock);
  parallel_for(blocks, grain_for(300), [=](int64_t begin, int64_t end, int /*thread*/) {
    for (auto block = static_cast<size_t>(begin); block < static_cast<size_t>(end); ++block) {
      const auto words =
          std::bit_cast<std::array<Word, kPerBlock>>(philox(skipped / kPerBlock + block + 1, seed));
      const size_t first = block * kPerBlock;
      for (size_t i = 0; i < kPerBlock && first + i < count; ++i) {
        out[first + i] = static_cast<T>(static_cast<std::make_signed_t<Word>>(words[i] >> spare_bits)) * unit;
      }
    }
  });
}

template void fill_uniform(float*, size_t, size_t, uint64_t, int);
template void fill_uniform(double*, size_t, size_t, uint64_t, int);

TL_SMALL Twister::Twister(uint32_t seed) {
  for (uint32_t i = 0; i < kWords; ++i) {
    state_[i] = seed;
    seed = 1812433253U * (seed ^ seed >> 30) + i + 1;
  }
}

[[gnu::noinline]] uint32_t Twister::next_word() {
  const size_t at = next_;
  next_ = at + 1 < kWords ? at + 1 : 0;
  const uint32_t joined = (state_[at] & 0x80000000U) | (state_[next_] & 0x7FFFFFFFU);
  uint32_t word = state_[at < 227 ? at + 397 : at - 227] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DFU;
  state_[at] = word;
  word ^= word >> 11;
  word ^= word << 7 & 0x9D2C5680U;
  word ^= word << 15 & 0xEFC60000U;
  return word ^ word >> 18;
}

template <class T>
TL_SMALL void Twister::fill_uniform(T* out, size_t count, int digits) {
  const int64_t steps = int64_t{1} << digits;
  const T unit = 1 / static_cast<T>(steps);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t high = sizeof(T) == 8 ? uint64_t{next_word()} << 32 : 0;
    out[i] = static_cast<T>(static_cast<int64_t>(high | next_word()) & (steps - 1)) * unit;
  }
}

template void Twister::fill_uniform(float*, size_t, int);
template void Twister::fill_uniform(double*, size_t, int);

}  // namespace tensorlane::kernels
