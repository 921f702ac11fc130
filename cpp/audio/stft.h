#pragma once

#include <cstdint>
#include <optional>

#include "audio/spectra.h"

namespace tensorlane::audio {

// Those of torch.stft.
struct StftOptions {
  int64_t fft_size = 0;
  int64_t hop = 0;
  std::optional<int64_t>
      window_length;             // By default fft_size. A shorter window stands in the frame's middle.
  std::optional<Tensor> window;  // By default a periodic Hann window.
  bool center = true;
  PadMode pad_mode = PadMode::Reflect;
  bool is_normalized = false;
  bool is_one_sided = true;

  int64_t bins() const { return is_one_sided ? fft_size / 2 + 1 : fft_size; }
};

// Checks the options, and gives the frames and the window that they describe.
SpectraRecipe stft_recipe(Workspace& workspace, const StftOptions& options, DType dtype);

// [..., samples] to [..., bins, frames, 2].
Tensor stft(const Tensor& wave, const StftOptions& options, Progress* progress = nullptr);

// The way back, as torch.istft. The wave is cut to `length`, or filled up with zeros.
Tensor istft(const Tensor& spectrum, const StftOptions& options, std::optional<int64_t> length = std::nullopt,
             Progress* progress = nullptr);

}  // namespace tensorlane::audio
