#pragma once

// Elements of 1, 2 and 4 bits. uint1 has its first element in the highest bit of a byte, the others in the
// lowest.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

// The dtype of whole bytes that holds every value of a packed dtype.
constexpr DType unpacked_dtype(DType packed) {
  if (is_float(packed)) return DType::Float32;
  return is_signed(packed) ? DType::Int8 : DType::UInt8;
}

// The bits of one element.
uint8_t read_code(const std::byte* packed, int64_t position, DType dtype);
void write_code(std::byte* packed, int64_t position, DType dtype, uint8_t code);

// Between packed elements and one byte for each. int4 is sign-extended, and nf4 stays a code. Packing keeps
// the low bits of a byte, or with `saturate` the nearest value, and leaves the rest of the last byte alone.
void unpack(std::byte* to, const std::byte* from, int64_t count, DType dtype);
void pack(std::byte* to, const std::byte* from, int64_t count, DType dtype, bool saturate);

// The two may overlap. The rest of the last byte is left alone.
void move_packed(std::byte* to, const std::byte* from, int64_t count, DType dtype);

float nf4_value(uint8_t code);

// The code of the nearest value, with ties downwards. NaN has the code of zero.
uint8_t nf4_code(double value);

// The same for dense runs: from packed codes, and to a byte for each code.
void decode_nf4(float* to, const std::byte* from, int64_t count);
void encode_nf4(std::byte* to, const std::byte* from, int64_t count, DType from_dtype);

}  // namespace tensorlane::kernels
