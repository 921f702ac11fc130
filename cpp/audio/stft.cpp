#include "audio/stft.h"

#include <cmath>

#include "audio/signal.h"
#include "audio/windows.h"
#include "core/error.h"

namespace tensorlane::audio {

SpectraRecipe stft_recipe(Workspace& workspace, const StftOptions& options, DType dtype) {
  const int64_t size = options.fft_size;
  const int64_t length = options.window_length.value_or(size);
  require_between("fftSize", static_cast<double>(size), 1, kMostFrameSize);
  require_between("hop", static_cast<double>(options.hop), 1, INT32_MAX);
  require_between("winLength", static_cast<double>(length), 1, static_cast<double>(size));
  const Tensor window = options.window ? *options.window : cosine_window(kHann, length, true, dtype);
  window.require_computable();
  if (window.rank() != 1 || window.size() != length) {
    fail(ErrorCode::Shape,
         "window must have shape [{}], got {}; for one shorter than fftSize, give winLength", length,
         window.shape());
  }
  std::byte* padded = workspace.bytes(bytes_for(dtype, size));
  WaveReader(window, dtype, 0, length, PadMode::Constant).read(padded, 0, -((size - length) / 2), size);

  SpectraRecipe recipe;
  const int64_t padding = options.center ? size / 2 : 0;
  recipe.framing = {size, options.hop, padding, padding,
                    options.center ? options.pad_mode : PadMode::Constant};
  recipe.fft_size = size;
  recipe.shaping.window = padded;
  if (options.is_normalized) recipe.scale = 1 / std::sqrt(static_cast<double>(size));
  return recipe;
}

Tensor stft(const Tensor& wave, const StftOptions& options, Progress* progress) {
  const DType dtype = signal_dtype(wave, 1);
  Workspace workspace;
  const SpectraRecipe recipe = stft_recipe(workspace, options, dtype);
  const FrameRange frames = take_frames(wave, dtype, recipe.framing, progress);
  Tensor result = empty_after_batch(wave, 1, dtype, {options.bins(), frames.count, 2});
  write_spectra(workspace, recipe, frames, result);
  return result;
}

}  // namespace tensorlane::audio
