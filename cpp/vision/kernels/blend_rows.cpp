#include "vision/kernels/blend_rows.h"

#include "kernels/simd/nan.h"
#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr size_t kVectors = kRowBlock / 4;
constexpr int kAnyCount = 0;

// Writes lanes [begin, end) to the start of `to`. With a known count, the taps stay in registers.
template <class V, int Count>
void blend_blocks(float* to, size_t begin, size_t end, const RowBlend& shared) {
  const RowBlend blend = shared;  // Stores cannot alias a copy.
  const std::byte* known_rows[Count + 1];
  Weight known_weights[Count + 1];
  if constexpr (Count != kAnyCount) {
    for (int tap = 0; tap < Count; ++tap) {
      known_rows[tap] = blend.rows[tap];
      known_weights[tap] = blend.weights[tap];
    }
  }
  const F32 gain = splat<F32>(blend.gain);
  const F32 bias = splat<F32>(blend.bias);
  for (size_t x = begin; x < end; x += kRowBlock, to += kRowBlock) {
    V sums[kVectors];
    for (V& sum : sums) sum = empty_sum<V>();
    const auto add_tap = [&](const std::byte* row, Weight weight) {
      const auto* lanes = reinterpret_cast<const V*>(row + blend.offset + 4 * x);
      for (size_t i = 0; i < kVectors; ++i) sums[i] += load<V>(lanes + i) * as<V>(splat<U32>(weight));
    };
    if constexpr (Count != kAnyCount) {
      for (int tap = 0; tap < Count; ++tap) add_tap(known_rows[tap], known_weights[tap]);
    } else {
#pragma GCC unroll 1
      for (int tap = 0; tap < blend.count; ++tap) add_tap(blend.rows[tap], blend.weights[tap]);
    }
    if constexpr (FloatVec<V> && Count == kAnyCount) {
      if (blend.column_counts != nullptr) {
        for (size_t i = 0; i < kVectors; ++i)
          sums[i] /= load<F32>(blend.column_counts + x + 4 * i) * static_cast<float>(blend.count);
      }
      if (blend.rounds_to_bytes) {
        for (V& sum : sums) sum = nearest(min(max(F32{}, sum), splat<F32>(255)));
      }
    }
    for (size_t i = 0; i < kVectors; ++i) {
      if constexpr (FloatVec<V>) {
        store(to + 4 * i, sums[i] * gain + bias);
      } else {
        // Known to be a byte, it would take the slow unsigned conversion.
        store(to + 4 * i, to_float(finish_sum(sums[i]) | opaque(0)) * gain + bias);
      }
    }
  }
}

}  // namespace

void blend_rows(float* to, size_t width, Arithmetic arithmetic, const RowBlend& blend) {
  auto* blocks =
      arithmetic == Arithmetic::Float ? blend_blocks<F32, kAnyCount> : blend_blocks<I32, kAnyCount>;
  if (arithmetic == Arithmetic::Float && blend.column_counts == nullptr && !blend.rounds_to_bytes &&
      blend.count <= 2)
    blocks = blend.count == 1 ? blend_blocks<F32, 1> : blend_blocks<F32, 2>;
  const size_t done = width / kRowBlock * kRowBlock;
  blocks(to, 0, done, blend);
  if (done == width) return;
  float last[kRowBlock];
  blocks(last, done, width, blend);
  std::memcpy(to + done, last, 4 * (width - done));
}

void mix_gray(float* rows, size_t pitch, bool is_bgr) {
  static constexpr auto kLuma = std::bit_cast<std::array<Weight, 3>>(std::array{0.299F, 0.587F, 0.114F});
  const auto* first = reinterpret_cast<const std::byte*>(rows);
  std::array colors = {first, first + 4 * pitch, first + 8 * pitch};
  if (is_bgr) std::swap(colors[0], colors[2]);
  blend_rows(rows, pitch, Arithmetic::Float, {colors.data(), 0, kLuma.data(), 3});
}

void round_to_words(std::byte* to, const float* rows, size_t pitch, int channels, float lowest) {
  // A sum with this has no fraction bits, so its low byte is the rounded value, of either sign.
  const F32 rounder = splat<F32>(0x1.8p23F);
  const F32 low = splat<F32>(lowest);
  const F32 high = low + 255;
  const U32 low_byte = splat<U32>(opaque(0xFF));
  for (size_t x = 0; x < pitch; x += kRowBlock) {
    U32 words[kVectors] = {};
#pragma GCC unroll 1
    for (int channel = channels - 1; channel >= 0; --channel) {
      for (size_t i = 0; i < kVectors; ++i) {
        const F32 real = load<F32>(rows + channel * pitch + x + 4 * i);
        const F32 value = min(max(as<F32>(as<I32>(real) & ~nan_lanes(real)), low), high);
        words[i] = words[i] << 8 | (as<U32>(value + rounder) & low_byte);
      }
    }
    for (size_t i = 0; i < kVectors; ++i) store(to + 4 * x + 16 * i, words[i]);
  }
}

void quantize_row(float* row, size_t width, float scale, float zero_point) {
  for (size_t x = 0; x < width; x += 4) store(row + x, nearest(load<F32>(row + x) / scale) + zero_point);
}

void mark_positive(float* row, size_t width) {
#pragma GCC unroll 1
  for (size_t x = 0; x < width; x += 4) store(row + x, (load<F32>(row + x) > 0) & as<I32>(splat<F32>(1)));
}

void argmax_rows(float* rows, size_t pitch, int count) {
  for (float* block = rows; block < rows + pitch; block += kRowBlock) {
    F32 best[kVectors];
    I32 winner[kVectors] = {};
    for (size_t i = 0; i < kVectors; ++i) best[i] = load<F32>(block + 4 * i);
#pragma GCC unroll 1
    for (int row = 1; row < count; ++row) {
      for (size_t i = 0; i < kVectors; ++i)
        challenge(best[i], winner[i], load<F32>(block + row * pitch + 4 * i), row);
    }
    for (size_t i = 0; i < kVectors; ++i) store(block + 4 * i, winner[i]);
  }
}

}  // namespace tensorlane::kernels
