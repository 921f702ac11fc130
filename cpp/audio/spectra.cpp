#include "audio/spectra.h"

#include <algorithm>
#include <cstring>

#include "audio/fft_plan.h"
#include "audio/kernels/math_in_place.h"
#include "audio/signal.h"
#include "core/error.h"

namespace tensorlane::audio {
namespace {

using namespace kernels;

class SpectraPass {
 public:
  SpectraPass(Workspace& workspace, const SpectraRecipe& recipe, const FrameRange& frames,
              const Tensor& result)
      : recipe_(recipe),
        frames_(frames),
        result_(result),
        dtype_(result.dtype()),
        width_(width_of(dtype_)),
        inner_(recipe.bands.count == 0 ? 3 : 2),
        features_(static_cast<size_t>(result.shape()[result.rank() - inner_])),
        plan_(plan_fft(workspace, FftKind::RealForward, dtype_, static_cast<size_t>(recipe.fft_size),
                       recipe.scale)),
        room_(std::max(plan_.pitch, (features_ + 1) * 2 * kVectorBytes)),
        scratch_(workspace.for_each_thread(2 * static_cast<int64_t>(room_))) {}

  void run() const {
    const auto lanes = static_cast<int64_t>(plan_.lanes);
    const int64_t groups = (frames_.count + lanes - 1) / lanes;
    parallel_for(batch_size(result_, inner_) * groups, grain_for(plan_.cost()),
                 [&](int64_t begin, int64_t end, int thread) {
                   for (int64_t item = begin; item < end; ++item)
                     make_group(scratch_.of(thread), item / groups, item % groups * lanes);
                 });
  }

 private:
  void make_group(std::byte* data, int64_t wave, int64_t first) const {
    std::byte* spare = data + room_;
    const auto count =
        static_cast<size_t>(std::min(static_cast<int64_t>(plan_.lanes), frames_.count - first));
    alignas(16) std::byte energy[kVectorBytes];
    shape_group(data, find_frames(spare, wave, frames_.begin + first, count), frames_.begin + first, count,
                energy);
    if (inner_ == 2) {
      make_features(data, spare, energy);
    } else {
      transform_group(plan_, data, spare);
      if (features_ == plan_.n) mirror_spectra(dtype_, data, plan_.n);
    }
    const LineSet targets{batch_entry(result_, inner_, wave),
                          byte_stride(result_, 1 - inner_),
                          byte_stride(result_, -inner_),
                          width_,
                          features_,
                          static_cast<size_t>(inner_ - 1)};
    lanes_to_lines(targets.from(static_cast<size_t>(first)), {data, 0, plan_.lanes, width_}, count);
  }

  LineSet find_frames(std::byte* room, int64_t wave, int64_t frame, size_t count) const {
    const auto& [length, hop, before, after, mode] = recipe_.framing;
    const int64_t start = frame * hop - before;
    // Frames that overlap are one stretch. Between others, the gaps are left out.
    if (hop <= length) {
      room = frames_.reader.find(room, wave, start, static_cast<int64_t>(count - 1) * hop + length);
    } else {
      for (int64_t i = 0; i < static_cast<int64_t>(count); ++i)
        frames_.reader.read(room + i * length * width_, wave, start + i * hop, length);
    }
    return {
        room, static_cast<ptrdiff_t>(std::min(hop, length) * width_), width_, 0, static_cast<size_t>(length),
        1};
  }

  // Puts the frames into lanes, ready for their transform. `frame` is the number of the first.
  void shape_group(std::byte* data, const LineSet& frames, int64_t frame, size_t count,
                   std::byte* energy) const {
    const size_t length = frames.points;
    const size_t filled = count == plan_.lanes ? length : 0;
    if (filled < plan_.n) std::memset(data + filled * kVectorBytes, 0, (plan_.n - filled) * kVectorBytes);
    if (filled >= plan_.lanes && recipe_.dither == 0 && recipe_.shaping.is_only_window())
      return weigh_into_lanes(dtype_, data, frames, recipe_.shaping.window);
    lines_to_lanes({data, 0, plan_.lanes, width_}, frames, count);
    if (recipe_.dither != 0)
      dither_frames(dtype_, data, length, recipe_.dither,
                    (recipe_.seed << 32) + static_cast<uint64_t>(frame));
    shape_frames(recipe_.shaping, dtype_, data, length, energy);
  }

  void make_features(std::byte* data, std::byte* spare, std::byte* energy) const {
    const size_t bins = plan_.n / 2 + 1;
    const size_t bands = recipe_.bands.count;
    transform_to_powers(plan_, data, spare);
    if (recipe_.power != 2)
      apply_in_place(recipe_.power == 1 ? Op::Sqrt : Op::Pow, dtype_, spare, bins * plan_.lanes,
                     recipe_.power / 2);
    const bool has_energy = features_ > bands;
    std::byte* sums = data + (has_energy && !recipe_.is_energy_last ? kVectorBytes : 0);
    sum_bands(recipe_.bands, dtype_, sums, spare, recipe_.floor);
    if (recipe_.log_factor) take_logarithms(dtype_, sums, bands, *recipe_.log_factor);
    if (!has_energy) return;
    take_logarithms(dtype_, energy, 1, 1);
    std::memcpy(data + (recipe_.is_energy_last ? bands * kVectorBytes : 0), energy, kVectorBytes);
  }

  const SpectraRecipe& recipe_;
  const FrameRange& frames_;
  const Tensor& result_;
  DType dtype_;
  int width_;
  int inner_;  // The result's axes after those of the batch.
  size_t features_;
  const FftPlan& plan_;
  size_t room_;
  ThreadScratch scratch_;
};

}  // namespace

FrameRange take_frames(const Tensor& wave, DType dtype, const Framing& framing, Progress* progress) {
  Progress whole;
  Progress& at = progress != nullptr ? *progress : whole;
  if (progress != nullptr && framing.mode == PadMode::Wrap)
    fail(ErrorCode::InvalidArgument, "a stream cannot pad with 'wrap', which needs the wave's end");
  const int64_t total = at.first + wave.shape().back();
  const int64_t mirrored =
      std::max(framing.before, framing.after) + (framing.mode == PadMode::Reflect ? 1 : 0);
  int64_t least = framing.mode <= PadMode::Edge ? 1 : mirrored;
  // A stream just drops the samples that make no frame, as it does at the end of a longer wave.
  if (progress == nullptr) least = std::max(least, framing.length - framing.before - framing.after);
  if (at.is_last && total > 0 && total < least)
    fail(ErrorCode::Shape, "the wave has {} samples, but a frame and its padding need {}", total, least);

  const int64_t reach = framing.before + total + (at.is_last ? framing.after : 0) - framing.length;
  const int64_t end = total < least || total == 0 || reach < 0 ? 0 : reach / framing.hop + 1;
  const FrameRange frames{{wave, dtype, at.first, total, framing.mode}, at.done, end - at.done};
  at.done = end;
  at.first = std::clamp(std::min(end * framing.hop - framing.before, total - least), at.first, total);
  return frames;
}

void write_spectra(Workspace& workspace, const SpectraRecipe& recipe, const FrameRange& frames,
                   const Tensor& result) {
  if (result.size() > 0) SpectraPass(workspace, recipe, frames, result).run();
}

}  // namespace tensorlane::audio
