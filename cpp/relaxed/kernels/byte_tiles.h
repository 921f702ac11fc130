#pragma once

// Exact products of bytes, from a dot product that takes signed bytes on one side and 7 bits on the other.
// Each row of `a` becomes two, of its low 7 bits and of its top bit, which is worth 128 or -128. An unsigned
// `b` has 128 taken from it, and 128 times the sum of a's row makes up for that. All of it wraps at 32 bits.

#include "kernels/matmul/staging.h"
#include "kernels/matmul/tiles.h"

namespace tensorlane::kernels::relaxed {

template <simd::U32 (*AddQuads)(simd::U32 sum, simd::U32 a, simd::U32 b)>
void multiply_bytes(const TileTask& task, size_t vectors, DType a, DType b) {
  using namespace simd;
  constexpr uint32_t kOnes = 0x01010101;
  constexpr size_t kRowBytes = 4 * kByteSlab + 16;
  const auto ones = splat<U32>(kOnes);
  const auto top_bit = static_cast<uint32_t>(a == DType::UInt8 ? 128 : -128);
  const uint32_t b_offset = b == DType::UInt8 ? 128 : 0;

  alignas(16) std::byte halves[2 * kPiece * kRowBytes];
  uint32_t row_terms[kPiece];
  for (size_t row = 0; row < task.rows; ++row) {
    const std::byte* from = task.a.at(row, 0);
    std::byte* to = halves + 2 * row * kRowBytes;
    U32 low_sum{};
    U32 top_sum{};
    const auto split = [&](size_t at, U32 bytes) {
      const U32 low = bytes & (127 * ones);
      const U32 top = (bytes >> 7) & ones;
      store(to + at, low);
      store(to + kRowBytes + at, top);
      low_sum = AddQuads(low_sum, low, ones);
      top_sum = AddQuads(top_sum, top, ones);
    };
    size_t at = 0;
#pragma GCC unroll 1
    for (; at + 16 <= 4 * task.steps; at += 16) split(at, load<U32>(from + at));
#pragma GCC unroll 1
    for (; at < 4 * task.steps; at += 4) split(at, U32{load<uint32_t>(from + at)});
    const U32 sum = low_sum + top_bit * top_sum;
    row_terms[row] = b_offset * (sum[0] + sum[1] + sum[2] + sum[3]);
  }

  alignas(16) std::byte signed_panel[kByteSlab * kStepBytes];
  alignas(16) std::byte half_sums[2 * kPiece * kStepBytes];
  for (size_t index = 0; index < task.panel_count; ++index) {
    std::byte* panel = task.panels.at(index, 0);
    if (b_offset != 0) {
      for (size_t at = 0; at < task.steps * kStepBytes; at += 16)
        store(signed_panel + at, load<U32>(panel + at) ^ (128 * ones));
      panel = signed_panel;
    }
    kTiles<U32, AddQuads>.multiply(
        {dense_plane(halves, kRowBytes, 1), 2 * task.rows, dense_plane(panel, 0, 1), 1, task.steps, Plane{},
         dense_plane(half_sums, kStepBytes, 1)},
        vectors);
    for (size_t row = 0; row < task.rows; ++row) {
      const std::byte* low = half_sums + 2 * row * kStepBytes;
#pragma GCC unroll 1
      for (size_t at = 0; at < 16 * vectors; at += 16) {
        const size_t column = index * kStepBytes + at;
        U32 sum = load<U32>(low + at) + top_bit * load<U32>(low + kStepBytes + at) + row_terms[row];
        if (task.earlier.data != nullptr) sum += load<U32>(task.earlier.at(row, 0) + column);
        store(task.sums.at(row, 0) + column, sum);
      }
    }
  }
}

}  // namespace tensorlane::kernels::relaxed
