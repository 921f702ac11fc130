#include "audio/kaldi.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "audio/bands.h"
#include "audio/kernels/math_in_place.h"
#include "audio/signal.h"
#include "audio/spectra.h"
#include "audio/windows.h"
#include "core/error.h"
#include "core/views.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tensorlane::audio {
namespace {

// The least energy, in every dtype.
constexpr double kEpsilon = std::numeric_limits<float>::epsilon();

Framing framing_of(const KaldiOptions& options) {
  // In Python's order, since the products are rounded down.
  const double length = std::floor(options.sample_rate * options.frame_length * 0.001);
  const double hop = std::floor(options.sample_rate * options.frame_shift * 0.001);
  require_between("frameLength, in samples,", length, 2, kMostFrameSize);
  require_between("frameShift, in samples,", hop, 1, INT32_MAX);
  Framing framing{static_cast<int64_t>(length), static_cast<int64_t>(hop)};
  if (options.snip_edges) return framing;
  // Each frame is centred on its hop, and there is one for each hop that the wave half fills.
  framing.before = framing.length / 2 - framing.hop / 2;
  framing.after = framing.length - framing.before - (framing.hop + 1) / 2;
  framing.mode = PadMode::Symmetric;
  return framing;
}

const std::byte* window_of(Workspace& workspace, const KaldiOptions& options, int64_t length, DType dtype) {
  CosineTerms terms = kHann;
  const KaldiWindow type = options.window_type;
  if (type == KaldiWindow::Hamming) terms = kHamming;
  if (type == KaldiWindow::Blackman) terms = {options.blackman_coeff, 0.5, 0.5 - options.blackman_coeff};
  if (type == KaldiWindow::Rectangular) terms = {1, 0, 0};
  const Tensor exact = cosine_window(terms, length, false, DType::Float64);
  const auto count = static_cast<size_t>(length);
  if (type == KaldiWindow::Povey)
    kernels::apply_in_place(Op::Pow, DType::Float64, exact.bytes(), count, 0.85);
  std::byte* window = workspace.bytes(bytes_for(dtype, length));
  kernels::Converter(DType::Float64, dtype)(window, exact.bytes(), count);
  return window;
}

// Vocal tract length normalisation divides frequencies by the warp, but bends so that the two ends stay.
void warp_edges(std::span<double> edges, const KaldiOptions& options, double low, double high) {
  const double warp = options.vtln_warp;
  const double upper = options.vtln_high + (options.vtln_high < 0 ? options.sample_rate / 2 : 0);
  const double knees[] = {options.vtln_low * std::max(1.0, warp), upper * std::min(1.0, warp)};
  require_positive("vtlnWarp", warp);
  require_positive("vtlnLow - lowFreq", options.vtln_low - low);
  require_positive("highFreq - vtlnHigh", high - upper);
  require_positive("vtlnHigh - vtlnLow, once warped,", knees[1] - knees[0]);
  from_htk_scale(edges);
  for (double& hz : edges) {
    const double knee = std::clamp(hz, knees[0], knees[1]);
    const double end = hz < knee ? low : high;
    hz = end + (knee / warp - end) / (knee - end) * (hz - end);
  }
  to_htk_scale(edges);
}

// Unlike librosa's, these triangles are straight on the mel scale, and leave out the highest bin.
kernels::Bands bands_of(Workspace& workspace, const KaldiOptions& options, int64_t fft_size) {
  const double nyquist = options.sample_rate / 2;
  const double high = options.high_freq + (options.high_freq <= 0 ? nyquist : 0);
  require_between("mels", static_cast<double>(options.mels), 1, kMostBands);
  require_between("lowFreq", options.low_freq, 0, nyquist);
  require_between("highFreq", options.high_freq, -nyquist, nyquist);
  require_positive("highFreq - lowFreq", high - options.low_freq);
  double ends[] = {options.low_freq, high};
  to_htk_scale(ends);
  const std::span edges = evenly_spaced(workspace, options.mels + 2, ends[0],
                                        (ends[1] - ends[0]) / static_cast<double>(options.mels + 1));
  if (options.vtln_warp != 1) warp_edges(edges, options, options.low_freq, high);
  const std::span places =
      evenly_spaced(workspace, (fft_size + 1) / 2, 0, options.sample_rate / static_cast<double>(fft_size));
  to_htk_scale(places);
  return triangular_bands(workspace, edges, places);
}

SpectraRecipe recipe_of(Workspace& workspace, const KaldiOptions& options, DType dtype) {
  require_positive("sampleRate", options.sample_rate);
  require_between("preemphasisCoefficient", options.preemphasis_coefficient, 0, 1);
  require_finite("dither", options.dither);
  require_between("energyFloor", options.energy_floor, 0, INFINITY);
  require_between("minDuration", options.min_duration, 0, INFINITY);
  require_between("blackmanCoeff", options.blackman_coeff, 0, 1);
  SpectraRecipe recipe;
  recipe.framing = framing_of(options);
  const int64_t length = recipe.framing.length;
  recipe.fft_size = options.round_to_power_of_two
                        ? static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(length)))
                        : length;
  recipe.dither = options.dither;
  recipe.seed = options.seed;
  recipe.shaping = {window_of(workspace, options, length, dtype), options.remove_dc_offset,
                    options.preemphasis_coefficient,
                    !options.use_energy  ? kernels::FrameEnergy::None
                    : options.raw_energy ? kernels::FrameEnergy::Raw
                                         : kernels::FrameEnergy::Windowed,
                    std::max(options.energy_floor, kEpsilon)};
  recipe.bands = rounded_bands(workspace, bands_of(workspace, options, recipe.fft_size), dtype);
  recipe.power = options.use_power ? 2 : 1;
  recipe.is_energy_last = options.htk_compat;
  if (options.use_log_fbank) {
    recipe.floor = kEpsilon;
    recipe.log_factor = 1;
  }
  return recipe;
}

}  // namespace

Tensor kaldi_fbank(const Tensor& wave, const KaldiOptions& options, Progress* progress) {
  const DType dtype = signal_dtype(wave, 1);
  if (wave.rank() > 2)
    fail(ErrorCode::Shape, "needs shape [samples] or [channels, samples], got {}", wave.shape());
  const int64_t samples = wave.shape().back();
  if (samples > 0)
    require_between("channel", static_cast<double>(options.channel), -1,
                    static_cast<double>(batch_size(wave, 1) - 1));
  Workspace workspace;
  const SpectraRecipe recipe = recipe_of(workspace, options, dtype);
  const bool has_channels = wave.rank() == 2 && samples > 0;
  const Tensor channel =
      has_channels ? wave.view(views::select(wave.info(), 0, std::max(options.channel, int64_t{0}))) : wave;
  FrameRange frames = take_frames(channel, dtype, recipe.framing, progress);
  if (static_cast<double>(samples) < options.min_duration * options.sample_rate) frames.count = 0;
  Tensor result = Tensor::empty(dtype, {frames.count, options.mels + (options.use_energy ? 1 : 0)});
  write_spectra(workspace, recipe, frames, result.view(views::transpose(result.info())));
  if (options.subtract_mean)
    elementwise(Op::Sub, {result, reduce(Reduction::Mean, result, Dims{0})}, &result);
  return result;
}

}  // namespace tensorlane::audio
