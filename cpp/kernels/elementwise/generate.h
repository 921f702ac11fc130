#pragma once

// Elements that depend on their position alone.

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// out[i] = first + (skipped + i) * step, with each operation rounded to T, or wrapping. For float, double,
// uint32_t and uint64_t.
template <class T>
void fill_progression(T* out, size_t skipped, size_t count, T first, T step);

// Multiples of 2^-digits in [0, 1), from Philox4x64-10 (Salmon et al., "Parallel random numbers: as easy as
// 1, 2, 3", 2011) with the key (seed, 0) and a counter that starts at 1. A double takes the top digits of a
// 64-bit word, and a float those of half of one, the lower half first. With all the digits of T, that is
// NumPy's Generator(Philox(key=seed)).random(). It leaves out the first `skipped`, a multiple of
// kUniformStep.
inline constexpr int64_t kUniformStep = 8;
template <class T>
void fill_uniform(T* out, size_t skipped, size_t count, uint64_t seed, int digits);

// PyTorch's stream on a CPU: the Mersenne Twister MT19937 (Matsumoto and Nishimura, 1998).
class Twister {
 public:
  explicit Twister(uint32_t seed);

  // The next multiples of 2^-digits in [0, 1): the low digits of one word for a float, and of two for a
  // double.
  template <class T>
  void fill_uniform(T* out, size_t count, int digits);

 private:
  static constexpr size_t kWords = 624;
  uint32_t next_word();

  std::array<uint32_t, kWords> state_;
  size_t next_ = 0;
};

}  // namespace tensorlane::kernels
