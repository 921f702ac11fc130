#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/tensor.h"
#include "kernels/convert/convert.h"

namespace tensorlane::audio {

// What lies before and after a wave, by NumPy's names.
enum class PadMode : uint8_t { Constant, Edge, Reflect, Symmetric, Wrap };
inline constexpr std::array<std::string_view, 5> kPadModeNames = {"constant", "edge", "reflect", "symmetric",
                                                                  "wrap"};

// Reads stretches of padded waves from any view, so that no padded or converted copy is made.
class WaveReader {
 public:
  // `held` has the samples from `first` on of waves of `length`. Past what it has, they are zeros.
  WaveReader(const Tensor& held, DType dtype, int64_t first, int64_t length, PadMode mode);

  // Dense samples of one wave. They may reach at most one length, or one mirror image, outside it.
  void read(std::byte* to, int64_t wave, int64_t start, int64_t count) const;

  // The same, but where they lie if they are dense there and of the right dtype. Otherwise it reads into
  // `room`.
  std::byte* find(std::byte* room, int64_t wave, int64_t start, int64_t count) const;

 private:
  void copy(std::byte* to, std::byte* from, ptrdiff_t stride, size_t count) const;

  const Tensor& held_;
  kernels::Converter converter_;
  int width_;
  bool is_ready_;
  int64_t first_;
  int64_t length_;
  PadMode mode_;
};

}  // namespace tensorlane::audio
