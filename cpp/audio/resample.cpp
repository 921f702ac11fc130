// With the rates in lowest terms, result j lies at sample j * from / to, and the filter's phase repeats after
// `to` results. A table of all phases could be huge, so they are taken in bands: a thread makes the table of
// one band, and applies it to every period of the wave. A short wave or block makes only the phases that it
// uses.

#include "audio/resample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/kernels/sinc.h"
#include "audio/signal.h"
#include "audio/wave_reader.h"
#include "audio/workspace.h"
#include "core/error.h"
#include "ops/copy.h"

namespace tensorlane::audio {
namespace {

using namespace kernels;

constexpr int64_t kMostTaps = int64_t{1} << 20;
constexpr int64_t kTableWeights = int64_t{1} << 15;

// The series of I0(beta sqrt(x)) / I0(beta). Its terms are positive, and end where they no longer count.
std::span<double> kaiser_series(Workspace& workspace, double beta) {
  constexpr int kMostTerms = 128;  // A beta of 100 takes 100.
  auto* terms = workspace.array<double>(kMostTerms);
  double sum = terms[0] = 1;
  size_t count = 1;
  for (; count < kMostTerms && terms[count - 1] > sum * 0x1p-56; ++count) {
    const double factor = beta / 2 / static_cast<double>(count);
    sum += terms[count] = terms[count - 1] * factor * factor;
  }
  const std::span series(terms, count);
  for (double& term : series) term /= sum;
  return series;
}

// Where results lie among the samples, and the filter between them.
struct SincGrid {
  SincGrid(Workspace& workspace, const ResampleOptions& options) {
    const int64_t common = std::gcd(options.from, options.to);
    from = options.from / common;
    to = options.to / common;
    shape.crossings = static_cast<double>(options.lowpass_filter_width);
    shape.cutoff = static_cast<double>(std::min(from, to)) * options.rolloff / static_cast<double>(from);
    const double half = std::ceil(shape.crossings / shape.cutoff);
    if (2 * half > kMostTaps)
      fail(ErrorCode::Limit, "the filter needs {} taps, past the limit of {}", 2 * half, kMostTaps);
    lead = static_cast<int64_t>(half) - 1;
    taps = (2 * (lead + 1) + 3) / 4 * 4;
    shape.taps = static_cast<size_t>(taps);
    if (options.window == SincWindow::Hann) return;
    const std::span series = kaiser_series(workspace, options.beta);
    shape.series = series.data();
    shape.terms = series.size();
  }

  // The sample that meets the first tap of a result.
  int64_t start_of(int64_t result) const { return result / to * from + result % to * from / to - lead; }

  // How far the result lies after that sample.
  double centre_of(int64_t result) const {
    return static_cast<double>(lead) + static_cast<double>(result % to * from % to) / static_cast<double>(to);
  }

  int64_t results_before(int64_t sample) const {
    if (sample / from > kMaxCount / to)
      fail(ErrorCode::Limit, "{} samples give too many results to count", sample);
    return sample <= 0 ? 0 : sample / from * to + (sample % from * to + from - 1) / from;
  }

  int64_t from;
  int64_t to;
  int64_t lead;
  int64_t taps;
  SincShape shape{};
};

class Resampler {
 public:
  // Makes `result` from the result numbered `first` on.
  Resampler(Workspace& workspace, const SincGrid& grid, const WaveReader& reader, const Tensor& result,
            int64_t first)
      : grid_(grid),
        reader_(reader),
        result_(result),
        first_(first),
        count_(result.shape().back()),
        width_(width_of(result.dtype())),
        run_(std::min(count_, kTableWeights / grid.taps + 1)),
        band_(std::min(run_, grid.to)),
        // A short period fits into a run several times.
        step_(std::max(run_ / grid.to, int64_t{1}) * grid.to),
        table_bytes_(band_ * grid.taps * width_),
        sample_bytes_((run_ * grid.from / grid.to + 1 + grid.taps) * width_),
        scratch_(workspace.for_each_thread(3 * grid.taps * 8 + table_bytes_ + sample_bytes_ + 4 * band_)) {}

  void run() const {
    const int64_t bands = (std::min(grid_.to, count_) + band_ - 1) / band_;
    const int64_t steps = (count_ + step_ - 1) / step_;
    const int64_t runs = batch_size(result_, 1) * steps;
    parallel_for(bands * runs, grain_for(run_ * grid_.taps), [&](int64_t begin, int64_t end, int thread) {
      auto* exact = reinterpret_cast<double*>(scratch_.of(thread));
      auto* table = reinterpret_cast<std::byte*>(exact + 3 * grid_.taps);
      std::byte* samples = table + table_bytes_;
      auto* starts = reinterpret_cast<uint32_t*>(samples + sample_bytes_);
      SincPhases phases{result_.dtype(), 0, grid_.shape.taps, static_cast<size_t>(grid_.from), starts, table};
      for (int64_t item = begin; item < end; ++item) {
        const int64_t phase = item / runs * band_;
        if (item == begin || item % runs == 0) phases.count = make_band(phase, exact, table, starts);
        const int64_t wave = item % runs / steps;
        const int64_t at = phase + item % steps * step_;
        const int64_t count =
            std::min(band_ == grid_.to ? step_ : static_cast<int64_t>(phases.count), count_ - at);
        if (count <= 0) continue;
        const int64_t start = grid_.start_of(first_ + at);
        const std::byte* found =
            reader_.find(samples, wave, start, grid_.start_of(first_ + at + count - 1) + grid_.taps - start);
        apply_phases(phases, result_.bytes() + (wave * count_ + at) * width_, found,
                     static_cast<size_t>(count));
      }
    });
  }

 private:
  size_t make_band(int64_t phase, double* exact, std::byte* table, uint32_t* starts) const {
    const Converter round(DType::Float64, result_.dtype());
    const int64_t count = std::min(band_, std::min(grid_.to, count_) - phase);
    const int64_t origin = grid_.start_of(first_ + phase);
    for (int64_t i = 0; i < count; ++i) {
      make_sinc_taps(grid_.shape, grid_.centre_of(first_ + phase + i), exact, exact + grid_.taps);
      round(table + i * grid_.taps * width_, exact, grid_.shape.taps);
      starts[i] = static_cast<uint32_t>(grid_.start_of(first_ + phase + i) - origin);
    }
    return static_cast<size_t>(count);
  }

  const SincGrid& grid_;
  const WaveReader& reader_;
  const Tensor& result_;
  int64_t first_;
  int64_t count_;
  int width_;
  int64_t run_;   // The most results from one stretch of samples.
  int64_t band_;  // The most phases in a table.
  int64_t step_;  // The results from one run of a band to its next.
  int64_t table_bytes_;
  int64_t sample_bytes_;
  ThreadScratch scratch_;
};

}  // namespace

Tensor resample(const Tensor& wave, const ResampleOptions& options, Progress* progress) {
  const DType dtype = signal_dtype(wave, 1);
  require_between("from", static_cast<double>(options.from), 1, INT32_MAX);
  require_between("to", static_cast<double>(options.to), 1, INT32_MAX);
  require_positive("lowpassFilterWidth", static_cast<double>(options.lowpass_filter_width));
  require_positive("rolloff", options.rolloff);
  require_between("rolloff", options.rolloff, 0, 1);
  require_between("beta", options.beta, 0, 100);
  Progress whole;
  Progress& at = progress != nullptr ? *progress : whole;
  const int64_t total = at.first + wave.shape().back();
  if (options.from == options.to) {
    at.first = at.done = total;
    return astype(wave, dtype);
  }
  Workspace workspace;
  const SincGrid grid(workspace, options);
  // Until the wave ends, a result waits for the sample at its last tap.
  const int64_t end = grid.results_before(at.is_last ? total : total - (grid.taps - 1 - grid.lead));
  Tensor result = empty_after_batch(wave, 1, dtype, {end - at.done});
  const WaveReader reader(wave, dtype, at.first, total, PadMode::Constant);
  if (result.size() > 0) Resampler(workspace, grid, reader, result, at.done).run();
  at.done = end;
  at.first = std::clamp(grid.start_of(end), at.first, total);
  return result;
}

}  // namespace tensorlane::audio
