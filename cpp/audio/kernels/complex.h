#pragma once

#include <cstddef>
#include <type_traits>

#include "core/dtype.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

// E is a float, or a vector with a number of another line or frame in each lane.
template <class E>
struct Complex {
  E re;
  E im;

  TL_INLINE friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  TL_INLINE friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  TL_INLINE friend Complex operator*(Complex a, E real) { return {a.re * real, a.im * real}; }

  // By reference, since a copy of two floats is loaded as one integer, whose halves are slow to splat.
  template <class Factor>
  TL_INLINE Complex times(const Complex<Factor>& w) const {
    return {re * w.re - im * w.im, re * w.im + im * w.re};
  }
  TL_INLINE Complex times_minus_i() const { return {im, -re}; }
  TL_INLINE Complex conjugate() const { return {re, -im}; }
  TL_INLINE E power() const { return re * re + im * im; }
};

// Neighbouring complex numbers, one for each lane.
template <class V>
TL_INLINE Complex<V> load_points(const void* from) {
  const auto [a, b] = simd::load<Complex<V>>(from);
  if constexpr (simd::kLanes<V> == 4) {
    return {simd::shuffle<0, 2, 4, 6>(a, b), simd::shuffle<1, 3, 5, 7>(a, b)};
  } else {
    return {simd::zip_low(a, b), simd::zip_high(a, b)};
  }
}

template <class V>
TL_INLINE void store_points(void* to, Complex<V> points) {
  simd::store(to, Complex<V>{simd::zip_low(points.re, points.im), simd::zip_high(points.re, points.im)});
}

// The roots of unity of one order, as products from two tables of about its square root each.
struct UnitRoots {
  const Complex<double>* fine;
  const Complex<double>* coarse;
  int fine_bits;

  // exp(-2 pi i k / order), within 3e-16 before it is rounded to T.
  template <class T = double>
  TL_INLINE Complex<T> at(size_t k) const {
    const Complex<double> root = fine[k & ((size_t{1} << fine_bits) - 1)].times(coarse[k >> fine_bits]);
    return {static_cast<T>(root.re), static_cast<T>(root.im)};
  }
};

inline constexpr size_t kVectorBytes = 16;

// Calls task(V{}) with the vector of `dtype`, which is float32 or float64.
template <class Task>
TL_INLINE decltype(auto) with_vector(DType dtype, Task&& task) {
  return dtype == DType::Float32 ? task(simd::F32{}) : task(simd::F64{});
}

}  // namespace tensorlane::kernels
