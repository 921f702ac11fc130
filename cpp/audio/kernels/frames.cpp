#include "audio/kernels/frames.h"

#include <numbers>
#include <span>

#include "audio/kernels/complex.h"
#include "kernels/elementwise/math/logarithm.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// The sum of term(x[i]), dealt out to four running sums.
template <class V, class Term>
TL_INLINE V sum_of(const V* x, size_t length, Term term) {
  V sums[4] = {};
  const V* end = x + length;
#pragma GCC unroll 1
  for (; end - x >= 4; x += 4) {
    for (int j = 0; j < 4; ++j) sums[j] += term(x[j]);
  }
#pragma GCC unroll 1
  for (; x != end; ++x) sums[0] += term(*x);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class V>
[[gnu::noinline]] void store_energy(std::byte* to, const V* x, size_t length, V mean, double floor) {
  const V energy = sum_of(x, length, [mean](V v) { return (v - mean) * (v - mean); });
  store(to, max(energy, splat<V>(static_cast<Lane<V>>(floor))));
}

// SplitMix64's output function.
TL_INLINE uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// Calls step(V{}, i) on whole vectors of `count` numbers, and step(T{}, i) on the rest.
template <class V, class Step>
TL_INLINE void each_vector(size_t count, Step step) {
  size_t at = 0;
  const size_t bytes = count * sizeof(Lane<V>);
#pragma GCC unroll 1
  for (; at + sizeof(V) <= bytes; at += sizeof(V)) step(V{}, at);
#pragma GCC unroll 1
  for (; at < bytes; at += sizeof(Lane<V>)) step(Lane<V>{}, at);
}

}  // namespace

void shape_frames(const FrameShaping& shaping, DType dtype, std::byte* samples, size_t length,
                  std::byte* energy) {
  with_vector(dtype, [&]<class V>(V) {
    using T = Lane<V>;
    auto* x = reinterpret_cast<V*>(samples);
    const auto* window = reinterpret_cast<const T*>(shaping.window);
    const V mean =
        shaping.removes_mean ? sum_of(x, length, [](V v) { return v; }) / static_cast<T>(length) : V{};
    if (shaping.energy == FrameEnergy::Raw) store_energy(energy, x, length, mean, shaping.energy_floor);
    if (shaping.removes_mean || shaping.preemphasis != 0) {
      const V share = splat<V>(static_cast<T>(shaping.preemphasis));
      V previous = x[0] - mean;
#pragma GCC unroll 1
      for (size_t i = 0; i < length; ++i) {
        const V centred = x[i] - mean;
        x[i] = (centred - previous * share) * window[i];
        previous = centred;
      }
    } else {
      for (size_t i = 0; i < length; ++i) x[i] *= window[i];
    }
    if (shaping.energy == FrameEnergy::Windowed) store_energy(energy, x, length, V{}, shaping.energy_floor);
  });
}

void dither_frames(DType dtype, std::byte* samples, size_t length, double deviation, uint64_t key) {
  constexpr uint64_t kGoldenStep = 0x9E3779B97F4A7C15;
  constexpr uint64_t kQuarters = 0x0000FFFF0000FFFF;
  const double unit = deviation * std::numbers::sqrt3 / 0x1p16;
  const size_t width = width_of(dtype);
  for (size_t lane = 0; lane < kVectorBytes; lane += width) {
    uint64_t state = scramble(key++);
#pragma GCC unroll 1
    for (std::byte* at = samples + lane; at < samples + length * kVectorBytes; at += kVectorBytes) {
      const uint64_t bits = scramble(state += kGoldenStep);
      const uint64_t halves = (bits & kQuarters) + (bits >> 16 & kQuarters);
      const double noise = unit * (static_cast<int32_t>(halves + (halves >> 32)) - 2 * 0xFFFF);
      width == 8 ? store(at, load<double>(at) + noise)
                 : store(at, load<float>(at) + static_cast<float>(noise));
    }
  }
}

void mirror_spectra(DType dtype, std::byte* spectra, size_t n) {
  with_vector(dtype, [&]<class V>(V) {
    auto* z = reinterpret_cast<Complex<V>*>(spectra);
#pragma GCC unroll 1
    for (size_t k = 1; 2 * k < n; ++k) z[n - k] = z[k].conjugate();
  });
}

void sum_bands(const Bands& bands, DType dtype, std::byte* to, const std::byte* bins, double floor) {
  with_vector(dtype, [&]<class V>(V) {
    const V least = splat<V>(static_cast<Lane<V>>(floor));
    const auto* weight = reinterpret_cast<const Lane<V>*>(bands.weights);
    auto* result = reinterpret_cast<V*>(to);
    for (const Band& band : std::span(bands.list, bands.count)) {
      const V* bin = reinterpret_cast<const V*>(bins) + band.first;
      V sum{};
#pragma GCC unroll 1
      for (const V* end = bin + band.count; bin != end;) sum += *bin++ * *weight++;
      *result++ = max(sum, least);
    }
  });
}

void take_logarithms(DType dtype, std::byte* values, size_t count, double factor) {
  with_vector(dtype, [=]<class V>(V) {
    const V per_octave = splat<V>(static_cast<Lane<V>>(factor * std::numbers::ln2));
    const V per_unit = splat<V>(static_cast<Lane<V>>(factor));
#pragma GCC unroll 1
    for (V& x : std::span(reinterpret_cast<V*>(values), count)) {
      const auto [k, f] = math::split_normal(x);
      x = (k * per_octave + x * 0) + (f - math::log_shortfall(f)) * per_unit;
    }
  });
}

void raise_and_scale(float* values, size_t count, float floor, float scale, float shift) {
  auto* bytes = reinterpret_cast<std::byte*>(values);
  const F32 least = splat<F32>(floor);
  each_vector<F32>(count, [=]<class E>(E, size_t at) {
    // In this order, a floor of NaN wins.
    const F32 result = max(least, load<E>(bytes + at) - F32{}) * scale + shift;
    std::memcpy(bytes + at, &result, sizeof(E));
  });
}

void overlap_add(DType dtype, std::byte* sums, std::byte* weights, const std::byte* frame,
                 const std::byte* window, size_t count) {
  with_vector(dtype, [=]<class V>(V) {
    each_vector<V>(count, [=]<class E>(E, size_t at) {
      const E weight = load<E>(window + at);
      store(sums + at, load<E>(sums + at) + load<E>(frame + at) * weight);
      store(weights + at, load<E>(weights + at) + weight * weight);
    });
  });
}

bool divide_by_weights(DType dtype, std::byte* sums, const std::byte* weights, size_t count, double least) {
  return with_vector(dtype, [=]<class V>(V) {
    V smallest = splat<V>(1);
    each_vector<V>(count, [&]<class E>(E, size_t at) {
      smallest = min(smallest, load<E>(weights + at) - V{});
      store(sums + at, load<E>(sums + at) / load<E>(weights + at));
    });
    return !any(smallest < static_cast<Lane<V>>(least));
  });
}

}  // namespace tensorlane::kernels
