#pragma once

// Exact products of bytes, from a dot product whose sides have a fixed signedness. Flipping the top bit of a
// byte of the other kind takes an offset of 128 or -128 from its value. With a = a' + p and b = b' + q,
//
//   sum(a b) = sum(a' b') + p sum(b') + q sum(a),
//
// so each result needs one term for its column and one for its row. All of it wraps at 32 bits.

#include "kernels/matmul/staging.h"
#include "kernels/matmul/tiles.h"

namespace tensorlane::kernels::relaxed {

using AddQuads = simd::U32 (*)(simd::U32 sum, simd::U32 a, simd::U32 b);

// The dtype as which a dot product reads `a`, if it is exact on the whole range of that.
template <AddQuads Add>
std::optional<DType> exact_dtype_of_a() {
  using namespace simd;
  // These give the largest sums of either sign, read in either way. The engine must not see constants, which
  // it might fold by other rules.
  alignas(16) static constinit std::array<uint32_t, 8> probe = {
      0x80808080, 0x80808080, 0xFFFFFFFF, 0xFFFFFFFF, 0x80808080, 0x7F7F7F7F, 0x80808080, 0x7F7F7F7F};
  const uint32_t* operands = opaque(probe.data());
  const auto sums = as<I32>(Add(U32{}, load<U32>(operands), load<U32>(operands + 4)));
  const auto reads = [&](int top_bit, int all_bits) {
    return !any(sums != 4 * I32{top_bit * -128, top_bit * 127, all_bits * -128, all_bits * 127});
  };
  if (reads(-128, -1)) return DType::Int8;
  return reads(128, 255) ? std::optional(DType::UInt8) : std::nullopt;
}

// What flipping takes from a byte of `own`, to make it one of `wanted`.
constexpr uint32_t offset_between(DType own, DType wanted) {
  if (own == wanted) return 0;
  return own == DType::UInt8 ? 128 : -128;
}

constexpr uint32_t kOnes = 0x01010101;

// `wanted_a` is the exact_dtype_of_a().
template <AddQuads Add>
void multiply_bytes(const TileTask& task, size_t vectors, DType a, DType b, DType wanted_a) {
  using namespace simd;
  constexpr size_t kRowBytes = 4 * kByteSlab + 16;
  const uint32_t a_offset = offset_between(a, wanted_a);
  const uint32_t b_offset = offset_between(b, DType::Int8);
  const auto flip_for = [](uint32_t offset) { return splat<U32>((offset & 128) * kOnes); };
  const auto ones = splat<U32>(kOnes);

  alignas(16) std::byte rows[kPiece * kRowBytes];
  uint32_t row_terms[kPiece];
  const U32 a_flip = flip_for(a_offset);
  for (size_t row = 0; row < task.rows; ++row) {
    const std::byte* from = task.a.at(row, 0);
    std::byte* to = rows + row * kRowBytes;
    U32 sum{};
    const auto take = [&](size_t at, U32 flipped) {
      store(to + at, flipped);
      sum = Add(sum, flipped, ones);
    };
    size_t at = 0;
#pragma GCC unroll 1
    for (; at + 16 <= 4 * task.steps; at += 16) take(at, load<U32>(from + at) ^ a_flip);
#pragma GCC unroll 1
    for (; at < 4 * task.steps; at += 4) take(at, U32{load<uint32_t>(from + at) ^ a_flip[0]});
    row_terms[row] = b_offset * (sum[0] + sum[1] + sum[2] + sum[3] + a_offset * 4 * task.steps);
  }

  alignas(16) std::byte panel[kByteSlab * kStepBytes];
  alignas(16) std::byte starts[kPiece * kStepBytes];
  const U32 b_flip = flip_for(b_offset);
  for (size_t index = 0; index < task.panel_count; ++index) {
    const std::byte* from = task.panels.at(index, 0);
    U32 sums[kPanelVectors] = {};
#pragma GCC unroll 1
    for (size_t at = 0; at < task.steps * kStepBytes; at += kStepBytes) {
      for (size_t v = 0; v < kPanelVectors; ++v) {
        const U32 flipped = load<U32>(from + at + 16 * v) ^ b_flip;
        store(panel + at + 16 * v, flipped);
        sums[v] = Add(sums[v], ones, flipped);
      }
    }
    for (U32& sum : sums) sum *= a_offset;
    const size_t column = index * kStepBytes;
#pragma GCC unroll 1
    for (size_t row = 0; row < task.rows; ++row) {
      for (size_t v = 0; v < kPanelVectors; ++v) {
        U32 start = sums[v] + row_terms[row];
        if (task.earlier.data != nullptr) start += load<U32>(task.earlier.at(row, 0) + column + 16 * v);
        store(starts + row * kStepBytes + 16 * v, start);
      }
    }
    const Plane results{task.sums.data + column, task.sums.row_stride, task.sums.column_stride};
    kTiles<U32, Add>.multiply({dense_plane(rows, kRowBytes, 1), task.rows, dense_plane(panel, 0, 1), 1,
                               task.steps, dense_plane(starts, kStepBytes, 1), results},
                              vectors);
  }
}

}  // namespace tensorlane::kernels::relaxed
