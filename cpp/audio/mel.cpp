#include "audio/mel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/bands.h"
#include "audio/kernels/math_in_place.h"
#include "audio/signal.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"
#include "ops/reduce.h"

namespace tensorlane::audio {
namespace {

using kernels::applied;
using kernels::Band;
using kernels::Bands;

// Slaney's scale is linear up to 1 kHz, which is 15 mels. From there, 27 mels are a factor of 6.4.
constexpr double kKneeHz = 1000;
constexpr double kKneeMels = 15;
constexpr double kLogStep = 1.8562979903656263 / 27;

double to_slaney_scale(double hz) {
  return hz < kKneeHz ? hz * kKneeMels / kKneeHz : kKneeMels + applied(Op::Log, hz / kKneeHz) / kLogStep;
}

void from_slaney_scale(std::span<double> values) {
  size_t linear = 0;
  for (; linear < values.size() && values[linear] < kKneeMels; ++linear)
    values[linear] *= kKneeHz / kKneeMels;
  values = values.subspan(linear);
  for (double& value : values) value = (value - kKneeMels) * kLogStep;
  kernels::apply_in_place(Op::Exp, DType::Float64, values.data(), values.size());
  for (double& value : values) value *= kKneeHz;
}

double norm_of(std::span<const double> weights, double order) {
  double largest = 0;
  double sum = 0;
  for (const double weight : weights) largest = std::max(largest, weight);
  for (const double weight : weights) sum += applied(Op::Pow, weight / largest, order);
  return largest * applied(Op::Pow, sum, 1 / order);
}

// With weights of float64.
Bands mel_bands(Workspace& workspace, const MelOptions& options, int64_t fft_size) {
  require_positive("sampleRate", options.sample_rate);
  require_between("mels", static_cast<double>(options.mels), 1, kMostBands);
  const double max_hz = options.max_hz.value_or(options.sample_rate / 2);
  double ends[] = {options.min_hz, max_hz};
  require_between("minHz", ends[0], 0, INFINITY);
  require_positive("maxHz - minHz", ends[1] - ends[0]);
  if (options.norm_order != INFINITY) require_positive("norm", options.norm_order);
  const bool is_htk = options.scale == MelScale::Htk;
  if (is_htk) {
    to_htk_scale(ends);
  } else {
    for (double& end : ends) end = to_slaney_scale(end);
  }
  const std::span edges = evenly_spaced(workspace, options.mels + 2, ends[0],
                                        (ends[1] - ends[0]) / static_cast<double>(options.mels + 1));
  is_htk ? from_htk_scale(edges) : from_slaney_scale(edges);
  // A bin often lies exactly on an end. Rounding would give it a tiny weight, which a norm could make large.
  edges.front() = options.min_hz;
  edges.back() = max_hz;
  const Bands bands = triangular_bands(
      workspace, edges,
      evenly_spaced(workspace, fft_size / 2 + 1, 0, options.sample_rate / static_cast<double>(fft_size)));
  auto* next = reinterpret_cast<double*>(bands.weights);
  for (size_t band = 0; band < bands.count && options.norm != MelNorm::None; ++band) {
    const std::span weights(next, bands.list[band].count);
    const double divisor = options.norm == MelNorm::Slaney ? (edges[band + 2] - edges[band]) / 2
                                                           : norm_of(weights, options.norm_order);
    for (double& weight : weights) weight /= divisor;
    next += weights.size();
  }
  return bands;
}

void apply(Op op, const Tensor& t, const Operand& other) { elementwise(op, {t, other}, &t); }

// Raises what lies more than `range` below the largest value.
void limit_range(const Tensor& t, const Dims& axes, double range) {
  const Tensor floor = reduce(Reduction::Max, t, axes, {.keep_dims = true});
  apply(Op::Sub, floor, range);
  apply(Op::Maximum, t, floor);
}

// The logarithm of Whisper's least power, 1e-10.
constexpr float kSilence = -10;

// Whisper's last step, on each wave's logarithms: (max(x, largest - 8) + 4) / 4.
void compress_range(const Tensor& features) {
  const Tensor largest = reduce(Reduction::Max, features, Dims{-2, -1});
  const int64_t rows = batch_size(features, 1);
  const int64_t frames = features.shape().back();
  kernels::parallel_for(rows, kernels::grain_for(2 * frames), [&](int64_t row, int64_t end, int /*thread*/) {
    for (; row < end; ++row) {
      const float floor = std::max(largest.data<float>()[row / (rows / largest.size())] - 8, kSilence);
      kernels::raise_and_scale(features.data<float>() + row * frames, static_cast<size_t>(frames), floor,
                               0.25F, 1);
    }
  });
}

}  // namespace

Tensor mel_filters(const MelOptions& options, int64_t fft_size) {
  require_between("fftSize", static_cast<double>(fft_size), 1, kMostFrameSize);
  Workspace workspace;
  const Bands bands = mel_bands(workspace, options, fft_size);
  Tensor filters = zeros({options.mels, fft_size / 2 + 1});
  const auto* weight = reinterpret_cast<const double*>(bands.weights);
  auto* row = reinterpret_cast<float*>(filters.bytes());
  for (const Band& band : std::span(bands.list, bands.count)) {
    for (float& entry : std::span(row + band.first, band.count)) entry = static_cast<float>(*weight++);
    row += filters.shape()[1];
  }
  return filters;
}

Tensor mel_spectrogram(const Tensor& wave, const StftOptions& frames, const MelOptions& mel, double power,
                       Progress* progress) {
  const DType dtype = signal_dtype(wave, 1);
  require_positive("power", power);
  Workspace workspace;
  SpectraRecipe recipe = stft_recipe(workspace, frames, dtype);
  recipe.bands = rounded_bands(workspace, mel_bands(workspace, mel, frames.fft_size), dtype);
  recipe.power = power;
  const FrameRange range = take_frames(wave, dtype, recipe.framing, progress);
  Tensor result = empty_after_batch(wave, 1, dtype, {mel.mels, range.count});
  write_spectra(workspace, recipe, range, result);
  return result;
}

Tensor power_to_db(const Tensor& t, const DecibelOptions& options) {
  const DType dtype = signal_dtype(t, 0);
  require_positive("amin", options.least);
  require_between("topDb", options.top_db.value_or(0), 0, INFINITY);
  require_finite("ref", options.reference.value_or(0));
  Dims axes = options.axes.value_or(Dims{});
  for (int axis = std::max(t.rank() - 2, 0); axis < t.rank() && !options.axes; ++axis) axes.push_back(axis);
  const Dims steps = Pieces::keeping_whole(t.shape(), resolve_axes(axes, t.rank()));
  Tensor result = astype(t, dtype);
  if (result.size() == 0) return result;
  const auto to_decibels = [&](const Tensor& values) {
    apply(Op::Maximum, values, options.least);
    elementwise(Op::Log10, {values}, &values);
    apply(Op::Mul, values, 10);
  };
  for (Pieces piece(t.shape(), width_of(dtype), steps); piece; piece.next()) {
    const Tensor values = piece.of(result);
    const Tensor reference = options.reference ? full({}, std::abs(*options.reference), dtype)
                                               : reduce(Reduction::Max, values, axes, {.keep_dims = true});
    to_decibels(reference);
    to_decibels(values);
    apply(Op::Sub, values, reference);
    if (options.top_db) limit_range(values, axes, *options.top_db);
  }
  return result;
}

Tensor whisper_features(const Tensor& wave, int64_t mels, int64_t seconds) {
  constexpr int64_t kRate = 16000;
  constexpr DType kDType = DType::Float32;
  signal_dtype(wave, 1);
  require_between("chunkLength", static_cast<double>(seconds), 1, INT32_MAX);
  StftOptions frames;
  frames.fft_size = 400;
  frames.hop = 160;
  MelOptions mel;
  mel.sample_rate = kRate;
  mel.mels = mels;
  Workspace workspace;
  SpectraRecipe recipe = stft_recipe(workspace, frames, kDType);
  recipe.bands = rounded_bands(workspace, mel_bands(workspace, mel, frames.fft_size), kDType);
  recipe.floor = 1e-10;
  recipe.log_factor = std::numbers::log10e;

  // The frames that start after a short wave's end are silent, and need no transform.
  const int64_t count = seconds * kRate / frames.hop;
  const int64_t heard = std::min(count, (wave.shape().back() + recipe.framing.before) / frames.hop + 1);
  Tensor result = empty_after_batch(wave, 1, kDType, {mels, count});
  if (result.size() == 0) return result;
  write_spectra(workspace, recipe, {{wave, kDType, 0, seconds * kRate, PadMode::Reflect}, 0, heard}, result);
  fill(slice_of(result, -1, {heard, count}), double{kSilence});
  compress_range(result);
  return result;
}

}  // namespace tensorlane::audio
