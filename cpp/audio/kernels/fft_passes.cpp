// Stockham's transform, by decimation in frequency: each pass goes from one buffer to the other, and the last
// leaves the points in their natural order. The error grows as the square root of the number of passes.

#include "audio/kernels/fft_passes.h"

#include <numbers>
#include <utility>

#include "kernels/simd/opaque.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// V8 builds a vector literal anew at each use, but keeps a splat.
template <class V>
TL_INLINE V kept(double value) {
  return splat<V>(opaque(static_cast<Lane<V>>(value)));
}

// The transform of `Radix` points, in place.
template <size_t Radix, class V>
struct Butterfly;

template <class V>
struct Butterfly<2, V> {
  TL_INLINE void operator()(Complex<V>* a) const {
    const Complex<V> difference = a[0] - a[1];
    a[0] = a[0] + a[1];
    a[1] = difference;
  }
};

template <class V>
struct Butterfly<3, V> {
  V half = kept<V>(0.5);
  V sine = kept<V>(std::numbers::sqrt3 / 2);

  TL_INLINE void operator()(Complex<V>* a) const {
    const Complex<V> sum = a[1] + a[2];
    const Complex<V> even = a[0] - sum * half;
    const Complex<V> odd = ((a[1] - a[2]) * sine).times_minus_i();
    a[0] = a[0] + sum;
    a[1] = even + odd;
    a[2] = even - odd;
  }
};

template <class V>
struct Butterfly<4, V> {
  TL_INLINE void operator()(Complex<V>* a) const {
    const Complex<V> sums[] = {a[0] + a[2], a[1] + a[3]};
    const Complex<V> differences[] = {a[0] - a[2], (a[1] - a[3]).times_minus_i()};
    a[0] = sums[0] + sums[1];
    a[1] = differences[0] + differences[1];
    a[2] = sums[0] - sums[1];
    a[3] = differences[0] - differences[1];
  }
};

template <class V>
struct Butterfly<5, V> {
  // The cosines of a fifth and of two fifths of a turn are -1/4 plus and minus sqrt(5)/4.
  V quarter = kept<V>(0.25);
  V spread = kept<V>(0.55901699437494742410);
  V sines[2] = {kept<V>(0.95105651629515357212), kept<V>(0.58778525229247312917)};

  TL_INLINE void operator()(Complex<V>* a) const {
    const Complex<V> sums[] = {a[1] + a[4], a[2] + a[3]};
    const Complex<V> differences[] = {a[1] - a[4], a[2] - a[3]};
    const Complex<V> total = sums[0] + sums[1];
    const Complex<V> middle = a[0] - total * quarter;
    const Complex<V> offset = (sums[0] - sums[1]) * spread;
    const Complex<V> evens[] = {middle + offset, middle - offset};
    const Complex<V> odds[] = {(differences[0] * sines[0] + differences[1] * sines[1]).times_minus_i(),
                               (differences[0] * sines[1] - differences[1] * sines[0]).times_minus_i()};
    a[0] = a[0] + total;
    a[1] = evens[0] + odds[0];
    a[2] = evens[1] + odds[1];
    a[3] = evens[1] - odds[1];
    a[4] = evens[0] - odds[0];
  }
};

template <class V>
struct Butterfly<8, V> {
  V diagonal = kept<V>(std::numbers::sqrt2 / 2);

  TL_INLINE void operator()(Complex<V>* a) const {
    Complex<V> evens[] = {a[0], a[2], a[4], a[6]};
    Complex<V> odds[] = {a[1], a[3], a[5], a[7]};
    Butterfly<4, V>{}(evens);
    Butterfly<4, V>{}(odds);
    odds[1] = (odds[1].times_minus_i() + odds[1]) * diagonal;
    odds[2] = odds[2].times_minus_i();
    odds[3] = (odds[3].times_minus_i() - odds[3]) * diagonal;
    for (size_t j = 0; j < 4; ++j) {
      a[j] = evens[j] + odds[j];
      a[j + 4] = evens[j] - odds[j];
    }
  }
};

// Cuts each of `blocks` transforms into `radix` of `span` points. With one block, `to` may equal `from`.
template <class V>
struct Pass {
  Complex<V>* to;
  const Complex<V>* from;
  size_t radix;
  size_t blocks;
  size_t span;
  const Complex<Lane<V>>* twiddles;
};

template <size_t Radix, class V>
[[gnu::noinline]] void run_pass(const Pass<V>& pass) {
  const Butterfly<Radix, V> butterfly;
  auto [to, from, radix, blocks, span, twiddles] = pass;
  const size_t apart = blocks * span;
  for (size_t block = 0; block < blocks; ++block, from += (Radix - 1) * span) {
    // One row early, since the first point has no twiddles.
    const Complex<Lane<V>>* w = twiddles + 1;
#pragma GCC unroll 1
    for (size_t i = 0; i < span; ++i, ++from, ++to, w += Radix - 1) {
      Complex<V> a[Radix];
      for (size_t j = 0; j < Radix; ++j) a[j] = from[j * span];
      butterfly(a);
      to[0] = a[0];
      if (opaque(i) == 0) {
        for (size_t j = 1; j < Radix; ++j) to[j * apart] = a[j];
      } else {
        for (size_t j = 1; j < Radix; ++j) to[j * apart] = a[j].times(w[j - 1]);
      }
    }
  }
}

// Any odd radix. Outputs j and radix - j share the products of their cosines and sines.
template <class V>
[[gnu::noinline]] void run_odd_pass(const Pass<V>& pass) {
  auto [to, from, radix, blocks, span, roots] = pass;
  const size_t apart = blocks * span;
  Complex<V> sums[kLargestRadix / 2 + 1];
  Complex<V> differences[kLargestRadix / 2 + 1];
  for (size_t block = 0; block < blocks; ++block, from += (radix - 1) * span) {
    for (size_t i = 0; i < span; ++i, ++from, ++to) {
      const Complex<V> first = from[0];
      Complex<V> total = first;
      for (size_t m = 1; 2 * m < radix; ++m) {
        sums[m] = from[m * span] + from[(radix - m) * span];
        differences[m] = from[m * span] - from[(radix - m) * span];
        total = total + sums[m];
      }
      to[0] = total;
      for (size_t j = 1; 2 * j < radix; ++j) {
        Complex<V> even = first;
        Complex<V> odd{};
#pragma GCC unroll 1
        for (size_t m = 1, k = j; 2 * m < radix; ++m, k += k + j < radix ? j : j - radix) {
          even = even + sums[m] * splat<V>(roots[k].re);
          odd = odd - differences[m] * splat<V>(roots[k].im);
        }
        to[j * apart] = even + odd.times_minus_i();
        to[(radix - j) * apart] = even - odd.times_minus_i();
      }
#pragma GCC unroll 1
      for (size_t j = 1; j < radix && i > 0; ++j)
        to[j * apart] = to[j * apart].times(roots[i * (radix - 1) + j]);
    }
  }
}

}  // namespace

template <class V>
void run_passes(const FftPasses& passes, Complex<V>* data, Complex<V>* spare) {
  Pass<V> pass{data, data, 0, 1, passes.size, reinterpret_cast<const Complex<Lane<V>>*>(passes.twiddles)};
  for (int index = 0; index < passes.count; ++index) {
    // The last pass ends in `data`. So the first may have to work in place, which only it can.
    pass.from = std::exchange(pass.to, (passes.count - index) % 2 == 1 ? data : spare);
    pass.radix = passes.radices[index];
    pass.span /= pass.radix;
    switch (pass.radix) {
      case 2:
        run_pass<2>(pass);
        break;
      case 3:
        run_pass<3>(pass);
        break;
      case 4:
        run_pass<4>(pass);
        break;
      case 5:
        run_pass<5>(pass);
        break;
      case 8:
        run_pass<8>(pass);
        break;
      default:
        run_odd_pass(pass);
    }
    pass.twiddles += (pass.radix - 1) * pass.span + 1;
    pass.blocks *= pass.radix;
  }
}

template void run_passes(const FftPasses&, Complex<F32>*, Complex<F32>*);
template void run_passes(const FftPasses&, Complex<F64>*, Complex<F64>*);

}  // namespace tensorlane::kernels
