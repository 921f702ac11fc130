#pragma once

// Samples as WAV files store them, little-endian, to and from floats of -1 to 1.

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

enum class PcmEncoding : uint8_t { UInt8, Int16, Int24, Int32, Float32, Float64, MuLaw, ALaw };

// Dense floats from samples that lie `stride` bytes apart.
void decode_pcm(PcmEncoding encoding, float* to, const std::byte* from, size_t stride, size_t count);

// Integers of `width` bytes, rounded to nearest and saturated. NaN becomes silence. It overwrites `samples`,
// and the number after them if `count` is odd.
void encode_pcm(int width, std::byte* to, size_t stride, double* samples, size_t count);

}  // namespace tensorlane::kernels
