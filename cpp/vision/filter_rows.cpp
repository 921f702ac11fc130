#include "vision/filter_rows.h"

#include "core/error.h"
#include "kernels/loops/division.h"
#include "kernels/rearrange/copy.h"
#include "kernels/threads/parallel.h"
#include "vision/kernels/smooth.h"

namespace tensorlane::vision {
namespace {

// A band must first read as many rows as a step has, so threads get several steps at a time.
constexpr int64_t kLeastSteps = 16;

constexpr int64_t kMostRowElements = 1 << 27;

}  // namespace

DType blurring_dtype(const Tensor& t) {
  t.require_computable();
  if (t.dtype() == DType::Bool)
    fail(ErrorCode::DType, "bool cannot hold a blur; convert it with astype('float32')");
  return holding_float(t.dtype());
}

void require_window(Size2d size, int64_t most) {
  if (std::min(size.width, size.height) < 1)
    fail(ErrorCode::InvalidArgument, "size must be at least 1, got {} x {}", size.width, size.height);
  if (std::max(size.width, size.height) > most)
    fail(ErrorCode::Limit, "size is {} x {}, past the limit of {}", size.width, size.height, most);
}

FilterRows::FilterRows(const Tensor& t, std::optional<ImageLayout> layout, DType computed)
    : result_(Tensor::empty(t.dtype(), t.shape())),
      computed_(computed),
      widen_(t.dtype(), computed),
      narrow_(computed, t.dtype(), {kernels::Rounding::HalfEven}) {
  const ImageAxes axes = ImageAxes::of(t.shape(), layout);
  if (t.size() == 0) return;
  const Tensor nhwc = t.view(axes.as_nhwc(t.info()));
  const Source source = Source::batch_of_any_dtype(nhwc);
  source_ = source.pixels;
  width_ = source.width;
  height_ = source.height;
  if (axes.channels == t.rank() - 1) {
    channels_ = source.channels;
  } else {
    planes_in_item_ = source.channels;
  }
  planes_ = nhwc.shape()[0] * planes_in_item_;
}

size_t FilterRows::padded(int more_pixels) const {
  const int64_t elements = (int64_t{width_} + more_pixels) * static_cast<int64_t>(channels_);
  if (elements > kMostRowElements)
    fail(ErrorCode::Limit, "a row and its border have {} values, past the limit of {}", elements,
         kMostRowElements);
  return kernels::round_up(static_cast<size_t>(elements), kernels::kFilterBlock);
}

// A row that is not dense is gathered here, just before the band's scratch, if it is to be converted too.
int64_t FilterRows::staging_bytes() const {
  return widen_.is_identity() ? 0 : static_cast<int64_t>(padded()) * width_of(result_.dtype());
}

void FilterRows::read(std::byte* to, const Band& band, int y) const {
  const int bytes = width_of(result_.dtype());
  const auto pixel_bytes = static_cast<ptrdiff_t>(channels_) * bytes;
  std::byte* row = source_.at(band.plane / planes_in_item_, 0, y) +
                   static_cast<ptrdiff_t>(band.plane % planes_in_item_) * source_.channel_stride;
  if (source_.column_stride != pixel_bytes || (channels_ > 1 && source_.channel_stride != bytes)) {
    std::byte* dense = widen_.is_identity() ? to : band.scratch - staging_bytes();
    kernels::copy_plane({dense, pixel_bytes, bytes}, {row, source_.column_stride, source_.channel_stride},
                        width_, channels_, bytes);
    row = dense;
  }
  if (row != to) widen_(to, row, width_ * channels_);
}

void FilterRows::write(const Band& band, int y, const std::byte* from) const {
  const size_t elements = width_ * channels_;
  const auto row = static_cast<size_t>(band.plane * height_ + y);
  narrow_(result_.bytes() + row * elements * width_of(result_.dtype()), from, elements);
}

void FilterRows::run(int step, int64_t cost, int64_t scratch_bytes, const void* context,
                     void (*filter)(const void* context, const Band& band)) const {
  const auto steps = static_cast<int64_t>(kernels::divide_up(height_, step));
  const int64_t step_cost = cost * step * static_cast<int64_t>(padded()) * width_of(computed_) / 16;
  const int64_t grain = std::max(kernels::grain_for(step_cost), std::min(steps / 2, kLeastSteps));
  const int64_t threads = planes_ * steps < 2 * grain ? 1 : kernels::thread_count();
  const int64_t staging = staging_bytes();
  const Storage scratch = Storage::zeroed(threads * (staging + scratch_bytes));
  kernels::parallel_for(planes_ * steps, grain, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t plane = begin / steps; plane * steps < end; ++plane) {
      const auto row_of = [&](int64_t at) {
        return static_cast<int>(std::clamp<int64_t>((at - plane * steps) * step, 0, height_));
      };
      filter(context, {plane, row_of(begin), row_of(end),
                       scratch.data() + thread * (staging + scratch_bytes) + staging});
    }
  });
}

}  // namespace tensorlane::vision
