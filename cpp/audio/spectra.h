#pragma once

// The one pass behind every spectrogram: a few frames at a time are read, windowed, transformed, summed into
// bands and written, without leaving the first-level cache.

#include <cstdint>
#include <optional>

#include "audio/kernels/frames.h"
#include "audio/stream.h"
#include "audio/wave_reader.h"
#include "audio/workspace.h"

namespace tensorlane::audio {

inline constexpr int64_t kMostFrameSize = int64_t{1} << 20;

// How a wave is cut into frames. It gains `before` and `after` samples first; a negative number drops some.
struct Framing {
  int64_t length = 0;
  int64_t hop = 0;
  int64_t before = 0;
  int64_t after = 0;
  PadMode mode = PadMode::Constant;
};

// The frames that one call makes.
struct FrameRange {
  WaveReader reader;
  int64_t begin;
  int64_t count;
};

// All frames of `wave`, or with `progress` the next complete ones. Refuses a wave that is too short.
FrameRange take_frames(const Tensor& wave, DType dtype, const Framing& framing, Progress* progress);

struct SpectraRecipe {
  Framing framing;
  int64_t fft_size = 0;  // Zeros fill a frame up to this.
  double dither = 0;
  uint64_t seed = 0;
  kernels::FrameShaping shaping;
  double scale = 1;  // Of a complex spectrum.

  // Without bands, the result is the complex spectrum.
  kernels::Bands bands;
  double power = 2;
  double floor = 0;
  std::optional<double>
      log_factor;               // If given, a band is this times its natural logarithm. That needs a floor.
  bool is_energy_last = false;  // The energy's natural logarithm is a feature before or after the bands.
};

// Writes the frames to the start of `result`: a view of [..., features, frames], or [..., bins, frames, 2].
void write_spectra(Workspace& workspace, const SpectraRecipe& recipe, const FrameRange& frames,
                   const Tensor& result);

}  // namespace tensorlane::audio
