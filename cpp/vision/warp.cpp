#include "vision/warp.h"

#include <bit>
#include <vector>

#include "core/error.h"
#include "kernels/rearrange/copy.h"
#include "ops/element.h"

namespace tensorlane::vision {
namespace {

// The dtype in which the sampler sees the elements. float64 would round a large 64-bit integer, so where it
// is only picked, its bits travel as they are.
DType sampled_dtype(const Tensor& t, Filter filter) {
  t.require_computable();
  const bool is_picked = taps_of(filter) == 1;
  if (t.dtype() != DType::Bool) return is_picked && bits_of(t.dtype()) == 64 ? DType::Float64 : t.dtype();
  if (!is_picked) {
    fail(ErrorCode::DType,
         "filter '{}' does not take bool; convert it with astype('float32'), or use 'nearest'",
         kernels::kFilterNames[static_cast<size_t>(filter)]);
  }
  return DType::UInt8;
}

Tensor nhwc_as(const Tensor& t, const ImageAxes& axes, DType dtype) {
  TensorInfo info = axes.as_nhwc(t.info());
  info.dtype = dtype;
  return t.view(std::move(info));
}

std::vector<double> fill_values(std::span<const Scalar> fill, const Tensor& nhwc, DType dtype) {
  require_fill_for(fill.size(), nhwc.shape()[3]);
  std::vector<double> values;
  for (const Scalar& value : fill) {
    const ElementBits bits = encode_element(value, dtype);
    values.push_back(nhwc.dtype() == DType::Float64 ? std::bit_cast<double>(bits)
                                                    : decode_element(&bits, dtype).real());
  }
  return values;
}

class Grid final : public Positions {
 public:
  Grid(const Tensor& grid, const Source& source, const Sampling& sampling, bool align_corners)
      : raster_(Raster::of(grid)),
        bytes_(width_of(grid.dtype())),
        widen_(grid.dtype(), DType::Float64),
        scaling_{{source.width, source.height},
                 align_corners,
                 grid.dtype() != DType::Float64,
                 sampling.filter == Filter::Nearest,
                 sampling.border} {}

  void find(kernels::SpanPositions& to, const Span& span) const override {
    alignas(16) std::byte planes[sizeof(to)];
    const auto pitch = static_cast<ptrdiff_t>(kernels::kSpan) * bytes_;
    if (span.width < span.padded) std::fill_n(planes, 2 * pitch, std::byte{});
    kernels::copy_plane(
        {planes, pitch, bytes_},
        {raster_.at(span.item, span.x, span.y), raster_.channel_stride, raster_.column_stride}, 2, span.width,
        bytes_);
    for (int axis = 0; axis < 2; ++axis) widen_(to[axis].data(), planes + axis * pitch, span.padded);
    kernels::scale_grid(to, span.padded, scaling_);
  }

 private:
  Raster raster_;
  int bytes_;
  kernels::Converter widen_;
  kernels::GridScaling scaling_;
};

}  // namespace

Tensor warp(const Tensor& t, const Homography& map, const WarpOptions& options) {
  const DType dtype = sampled_dtype(t, options.filter);
  const ImageAxes axes = ImageAxes::of(t.shape(), options.layout);
  const Tensor from = nhwc_as(t, axes, dtype);
  const std::vector<double> fill = fill_values(options.fill, from, t.dtype());
  Tensor result = Tensor::empty(t.dtype(), axes.resized(t.shape(), options.width, options.height));
  if (result.size() == 0) return result;
  sample_warped(Source::batch_of_any_dtype(from), map, {options.filter, options.border, fill},
                nhwc_as(result, axes, dtype));
  return result;
}

Tensor grid_sample(const Tensor& t, const Tensor& grid, Filter filter, Border border, bool align_corners) {
  const DType dtype = sampled_dtype(t, filter);
  grid.require_computable();
  if (t.rank() != 4)
    fail(ErrorCode::Shape, "the image must have shape [batch, channels, height, width], got {}", t.shape());
  if (grid.rank() != 4 || grid.shape()[0] != t.shape()[0] || grid.shape()[3] != 2) {
    fail(ErrorCode::Shape, "the grid must have shape [{}, height, width, 2], for the image's batch, got {}",
         t.shape()[0], grid.shape());
  }
  if (!is_float(grid.dtype()))
    fail(ErrorCode::DType, "the grid must hold floats, from -1 to 1 across the image, got {}", grid.dtype());
  Tensor result = Tensor::empty(t.dtype(), {t.shape()[0], t.shape()[1], grid.shape()[1], grid.shape()[2]});
  if (result.size() == 0) return result;
  checked_side("the grid's height", grid.shape()[1]);
  checked_side("the grid's width", grid.shape()[2]);

  constexpr double kZero[] = {0};
  const Sampling sampling{filter, border == Border::Reflect && !align_corners ? Border::Symmetric : border,
                          kZero};
  const ImageAxes axes = ImageAxes::of(t.shape(), ImageLayout::Nchw);
  const Source source = Source::batch_of_any_dtype(nhwc_as(t, axes, dtype));
  sample(source, Grid(grid, source, sampling, align_corners), sampling, nhwc_as(result, axes, dtype));
  return result;
}

}  // namespace tensorlane::vision
