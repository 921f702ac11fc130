#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "audio/stream.h"

namespace tensorlane::audio {

enum class SincWindow : uint8_t { Hann, Kaiser };
inline constexpr std::array<std::string_view, 2> kSincWindowNames = {"sincInterpHann", "sincInterpKaiser"};

// Those of torchaudio.functional.resample, with its defaults.
struct ResampleOptions {
  int64_t from = 0;
  int64_t to = 0;
  int64_t lowpass_filter_width = 6;
  double rolloff = 0.99;
  SincWindow window = SincWindow::Hann;
  double beta = 14.769656459379492;
};

// [..., samples] to [..., ceil(samples * to / from)]. Zeros lie before and after the wave.
Tensor resample(const Tensor& wave, const ResampleOptions& options, Progress* progress = nullptr);

}  // namespace tensorlane::audio
