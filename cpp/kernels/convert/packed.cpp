#include "kernels/convert/packed.h"

#include "kernels/convert/convert_steps.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// The quantiles of a normal distribution, scaled to [-1, 1], that define 4-bit NormalFloat.
constexpr std::array<float, 16> kNf4 = {-1.0F,
                                        -0.6961928009986877F,
                                        -0.5250730514526367F,
                                        -0.39491748809814453F,
                                        -0.28444138169288635F,
                                        -0.18477343022823334F,
                                        -0.09105003625154495F,
                                        0.0F,
                                        0.07958029955625534F,
                                        0.16093020141124725F,
                                        0.24611230194568634F,
                                        0.33791524171829224F,
                                        0.44070982933044434F,
                                        0.5626170039176941F,
                                        0.7229568362236023F,
                                        1.0F};

// Float64 holds them exactly.
constexpr auto kNf4Midpoints = [] {
  std::array<double, 15> midpoints{};
  for (size_t i = 0; i < midpoints.size(); ++i) midpoints[i] = (double{kNf4[i]} + double{kNf4[i + 1]}) / 2;
  return midpoints;
}();

// A code is the number of midpoints below the value.
TL_INLINE I64 nf4_codes(F64 values) {
  values = steps::without_nan(values);
  I64 codes{};
  // Loaded, because an engine may rebuild a vector constant at every use.
  for (const volatile double& midpoint : kNf4Midpoints) codes -= as<I64>(values > splat<F64>(midpoint));
  return codes;
}

// Threads share the work in blocks of this many elements, which are whole bytes.
constexpr size_t kBlock = 1024;

// Calls task(first, length) for each block.
template <class Task>
void each_block(int64_t count, const Task& task) {
  constexpr int64_t kSize = kBlock;
  parallel_for((count + kSize - 1) / kSize, grain_for(kSize),
               [&](int64_t begin, int64_t end, int /*thread*/) {
                 for (int64_t first = begin * kSize; first < end * kSize; first += kSize) {
                   task(static_cast<size_t>(first), static_cast<size_t>(std::min(kSize, count - first)));
                 }
               });
}

int shift_of(int64_t position, DType dtype) {
  const int shift = static_cast<int>(position * bits_of(dtype) & 7);
  return dtype == DType::UInt1 ? 7 - shift : shift;
}

uint8_t mask_of(DType dtype) { return static_cast<uint8_t>((1 << bits_of(dtype)) - 1); }

// Sixteen bytes of two fields each become two vectors with a field in each byte, and back. Repeating that
// with narrower fields reaches every packed width.
std::array<U8, 2> split_fields(U8 pairs, int bits, bool high_first) {
  const U8 low = pairs & static_cast<uint8_t>((1 << bits) - 1);
  const U8 high = pairs >> bits;
  return high_first ? std::array{zip_low(high, low), zip_high(high, low)}
                    : std::array{zip_low(low, high), zip_high(low, high)};
}

U8 join_fields(U8 a, U8 b, int bits, bool high_first) {
  const auto join = [=](U16 v) {
    return as<I16>((high_first ? v << bits | v >> 8 : v | v >> (8 - bits)) & 0xFF);
  };
  return narrow<U8>(join(as<U16>(a)), join(as<U16>(b)));
}

void unpack_block(std::byte* to, const std::byte* from, size_t count, DType dtype) {
  std::array<U8, kBlock / 16> block;
  const auto bytes = static_cast<size_t>(bytes_for(dtype, static_cast<int64_t>(count)));
  size_t vectors = (bytes + 15) / 16;
  block[vectors - 1] = U8{};
  std::memcpy(block.data(), from, bytes);
  for (int bits = 4; bits >= bits_of(dtype); bits /= 2, vectors *= 2) {
    for (size_t i = vectors; i-- > 0;)
      store(&block[2 * i], split_fields(block[i], bits, dtype == DType::UInt1));
  }
  // Flipping the sign bit and subtracting it extends the sign.
  for (size_t i = 0; i < vectors && is_signed(dtype); ++i) block[i] = (block[i] ^ 8) - 8;
  std::memcpy(to, block.data(), count);
}

void pack_block(std::byte* to, const std::byte* from, size_t count, DType dtype, bool saturate) {
  std::array<U8, kBlock / 16> block{};
  std::memcpy(block.data(), from, count);
  // Signed values are clamped as unsigned ones, with the top bit flipped.
  const uint8_t flip = is_signed(dtype) ? 0x80 : 0;
  const U8 low = splat<U8>(static_cast<uint8_t>(saturate ? flip + lowest_of(dtype) : 0));
  const U8 high = splat<U8>(static_cast<uint8_t>(saturate ? flip + highest_of(dtype) : 0xFF));
  const uint8_t mask = mask_of(dtype);
#pragma GCC unroll 1
  for (U8& codes : block) codes = min(max(codes ^ flip, low), high) & mask;
  for (int bits = bits_of(dtype), vectors = kBlock / 32; bits < 8; bits *= 2, vectors /= 2) {
    for (int i = 0; i < vectors; ++i)
      block[i] = join_fields(block[2 * i], block[2 * i + 1], bits, dtype == DType::UInt1);
  }
  move_packed(to, reinterpret_cast<std::byte*>(block.data()), static_cast<int64_t>(count), dtype);
}

}  // namespace

uint8_t read_code(const std::byte* packed, int64_t position, DType dtype) {
  return load<uint8_t>(packed + (position * bits_of(dtype) >> 3)) >> shift_of(position, dtype) &
         mask_of(dtype);
}

void write_code(std::byte* packed, int64_t position, DType dtype, uint8_t code) {
  const int shift = shift_of(position, dtype);
  const auto mask = static_cast<std::byte>(mask_of(dtype));
  std::byte& byte = packed[position * bits_of(dtype) >> 3];
  byte = (byte & ~(mask << shift)) | (std::byte{code} & mask) << shift;
}

void unpack(std::byte* to, const std::byte* from, int64_t count, DType dtype) {
  each_block(count, [&](size_t first, size_t length) {
    unpack_block(to + first, from + first / 8 * bits_of(dtype), length, dtype);
  });
}

void pack(std::byte* to, const std::byte* from, int64_t count, DType dtype, bool saturate) {
  each_block(count, [&](size_t first, size_t length) {
    pack_block(to + first / 8 * bits_of(dtype), from + first, length, dtype, saturate);
  });
}

void move_packed(std::byte* to, const std::byte* from, int64_t count, DType dtype) {
  const auto whole_bytes = static_cast<size_t>(count * bits_of(dtype) / 8);
  const int64_t rest = count % (8 / bits_of(dtype));
  const std::byte last = rest > 0 ? from[whole_bytes] : std::byte{};
  if (whole_bytes > 0) std::memmove(to, from, whole_bytes);
  for (int64_t i = 0; i < rest; ++i) write_code(to + whole_bytes, i, dtype, read_code(&last, i, dtype));
}

float nf4_value(uint8_t code) { return kNf4[code & 15]; }

uint8_t nf4_code(double value) { return static_cast<uint8_t>(nf4_codes(splat<F64>(value))[0]); }

void decode_nf4(float* to, const std::byte* from, int64_t count) {
  each_block(count, [&](size_t first, size_t length) {
    for (size_t i = first; i < first + length; ++i)
      to[i] = nf4_value(load<uint8_t>(from + i / 2) >> i % 2 * 4);
  });
}

void encode_nf4(std::byte* to, const std::byte* from, int64_t count, DType from_dtype) {
  const Converter widen(from_dtype, DType::Float64);
  each_block(count, [&](size_t first, size_t length) {
    std::array<double, kBlock> values;
    std::array<uint8_t, kBlock> codes;
    // The partner of a last, odd value.
    values[(length - 1) | 1] = 0;
    widen(values.data(), from + first * width_of(from_dtype), length);
#pragma GCC unroll 1
    for (size_t i = 0; i < length; i += 2) {
      const U8 pair = as<U8>(nf4_codes(load<F64>(&values[i])));
      codes[i] = pair[0];
      codes[i + 1] = pair[8];
    }
    std::memcpy(to + first, codes.data(), length);
  });
}

}  // namespace tensorlane::kernels
