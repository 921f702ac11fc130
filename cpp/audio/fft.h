#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "audio/kernels/fft.h"
#include "core/tensor.h"

namespace tensorlane::audio {

using kernels::FftKind;

// Which direction is divided by n. Ortho divides both by its square root.
enum class FftNorm : uint8_t { Backward, Ortho, Forward };
inline constexpr std::array<std::string_view, 3> kFftNormNames = {"backward", "ortho", "forward"};

inline constexpr int64_t kMostFftPoints = int64_t{1} << 28;

// NumPy's fft, ifft, rfft and irfft. `axis` does not count the last axis of complex numbers. Each line is
// cut, or filled up with zeros, to the points that a transform of length `n` takes.
Tensor fft(FftKind kind, const Tensor& t, std::optional<int64_t> n = std::nullopt, int64_t axis = -1,
           FftNorm norm = FftNorm::Backward);

}  // namespace tensorlane::audio
