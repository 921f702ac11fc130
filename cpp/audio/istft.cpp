// Overlap and add. A task owns a stretch of samples, and transforms every frame that touches it. So each
// sample adds up its frames from the first to the last, however the wave is cut among threads or pushes.

#include <algorithm>
#include <atomic>
#include <cstring>

#include "audio/fft_plan.h"
#include "audio/signal.h"
#include "audio/stft.h"
#include "core/error.h"

namespace tensorlane::audio {
namespace {

using namespace kernels;

// PyTorch's bound on the sum of the squared windows over a sample.
constexpr double kLeastWeight = 1e-11;

// Places count samples from the start of the first frame, which is before the wave if frames are centred.
class OverlapAdd {
 public:
  OverlapAdd(Workspace& workspace, const SpectraRecipe& recipe, const Tensor& spectrum, int64_t first_frame,
             DType dtype)
      : recipe_(recipe),
        spectrum_(spectrum),
        first_frame_(first_frame),
        size_(recipe.fft_size),
        width_(width_of(dtype)),
        // The frames at the ends of a stretch are transformed twice, which is little in one this long.
        stretch_(std::max(std::min(16 * size_, kMostFrameSize), int64_t{4096})),
        plan_(plan_fft(workspace, FftKind::RealInverse, dtype, static_cast<size_t>(size_),
                       1 / (recipe.scale * static_cast<double>(size_)))),
        converter_(spectrum.dtype(), dtype),
        frame_bytes_(static_cast<int64_t>(plan_.block_lines()) * size_ * width_),
        scratch_(workspace.for_each_thread(plan_.scratch_bytes() + frame_bytes_ + stretch_ * width_)) {}

  // Adds the samples of [begin, end) to the zeros that start each wave. False if one has too little weight.
  bool run(const Tensor& result, int64_t begin, int64_t end) const {
    const int64_t stretches = (end - begin + stretch_ - 1) / stretch_;
    std::atomic<bool> is_sound = true;
    parallel_for(batch_size(result, 1) * stretches,
                 grain_for(plan_.cost() * (stretch_ / recipe_.framing.hop) / 4),
                 [&](int64_t item, int64_t last, int thread) {
                   for (; item < last; ++item) {
                     const int64_t wave = item / stretches;
                     const int64_t skipped = item % stretches * stretch_;
                     if (!add_stretch(scratch_.of(thread), batch_entry(result, 1, wave) + skipped * width_,
                                      wave, begin + skipped, std::min(begin + skipped + stretch_, end))) {
                       is_sound = false;
                     }
                   }
                 });
    return is_sound;
  }

 private:
  bool add_stretch(std::byte* scratch, std::byte* sums, int64_t wave, int64_t begin, int64_t end) const {
    const int64_t hop = recipe_.framing.hop;
    std::byte* frames = scratch + plan_.scratch_bytes();
    std::byte* weights = frames + frame_bytes_;
    std::memset(weights, 0, static_cast<size_t>((end - begin) * width_));
    const LineSet sources{batch_entry(spectrum_, 3, wave),
                          byte_stride(spectrum_, -2),
                          byte_stride(spectrum_, -3),
                          byte_stride(spectrum_, -1),
                          plan_.n / 2 + 1,
                          2};
    const LineSet targets{frames, static_cast<ptrdiff_t>(size_ * width_), width_, 0, plan_.n, 1};
    const int64_t end_frame =
        std::min((end - 1) / hop + 1, first_frame_ + spectrum_.shape()[spectrum_.rank() - 2]);
    for (int64_t frame = std::max(begin - size_ + hop, int64_t{0}) / hop; frame < end_frame;) {
      const auto count =
          static_cast<size_t>(std::min(static_cast<int64_t>(plan_.block_lines()), end_frame - frame));
      transform_block(plan_, scratch, targets, sources.from(static_cast<size_t>(frame - first_frame_)), count,
                      spectrum_.dtype(), converter_);
      for (size_t line = 0; line < count; ++line, ++frame) {
        const int64_t start = std::max(frame * hop, begin);
        const int64_t in_stretch = (start - begin) * width_;
        const int64_t in_frame = (start - frame * hop) * width_;
        overlap_add(plan_.dtype, sums + in_stretch, weights + in_stretch, targets.from(line).data + in_frame,
                    recipe_.shaping.window + in_frame,
                    static_cast<size_t>(std::min(frame * hop + size_, end) - start));
      }
    }
    return divide_by_weights(plan_.dtype, sums, weights, static_cast<size_t>(end - begin), kLeastWeight);
  }

  const SpectraRecipe& recipe_;
  const Tensor& spectrum_;
  int64_t first_frame_;
  int64_t size_;
  int width_;
  int64_t stretch_;
  const FftPlan& plan_;
  Converter converter_;
  int64_t frame_bytes_;
  ThreadScratch scratch_;
};

}  // namespace

Tensor istft(const Tensor& spectrum, const StftOptions& options, std::optional<int64_t> length,
             Progress* progress) {
  const DType dtype = signal_dtype(spectrum, 3);
  require_complex(spectrum);
  Workspace workspace;
  const SpectraRecipe recipe = stft_recipe(workspace, options, dtype);
  const auto& [size, hop, before, after, mode] = recipe.framing;
  if (const int64_t width = options.window_length.value_or(size); hop > width) {
    fail(ErrorCode::InvalidArgument,
         "this window and hop cannot be inverted: a hop of {} leaves gaps between windows of {}", hop, width);
  }
  if (length) require_between("length", static_cast<double>(*length), 0, kMaxCount);
  const int64_t bins = spectrum.shape()[spectrum.rank() - 3];
  if (bins != options.bins())
    fail(ErrorCode::Shape, "fftSize {} needs shape [..., {}, frames, 2], got {}", size, options.bins(),
         spectrum.shape());

  Progress whole;
  Progress& at = progress != nullptr ? *progress : whole;
  const int64_t frames = at.first + spectrum.shape()[spectrum.rank() - 2];
  if (frames > kMaxCount / size)
    fail(ErrorCode::Limit, "{} frames are too many to count their samples", frames);
  const int64_t covered = frames == 0 ? before : (frames - 1) * hop + size;
  int64_t end = length ? before + *length : covered - after;
  // The next frame would add to the samples from its own start on.
  if (!at.is_last) end = std::min(end, frames * hop);
  const int64_t begin = before + at.done;
  end = std::max(begin, end);

  Tensor result = empty_after_batch(spectrum, 3, dtype, {end - begin});
  std::memset(result.bytes(), 0, result.storage().size());
  if (result.size() > 0 && begin < covered &&
      !OverlapAdd(workspace, recipe, spectrum, at.first, dtype).run(result, begin, std::min(end, covered))) {
    fail(ErrorCode::InvalidArgument,
         "this window and hop cannot be inverted: some sample has no weight in any frame; use a smaller hop, "
         "or "
         "center");
  }
  at.done = end - before;
  const bool is_complete = length && at.done == *length;
  at.first = is_complete ? frames : std::clamp((end - size + hop) / hop, at.first, frames);
  return result;
}

}  // namespace tensorlane::audio
