#pragma once

// Elements that depend on their position alone.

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

}  // namespace tensorlane::kernels
