#include "vision/resize.h"

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"

namespace tensorlane::vision {
namespace {

// Both are [items, rows, columns, channels].
void resample_whole(const Tensor& from, const Tensor& to, const ResizeOptions& options, bool argmax = false) {
  if (to.size() == 0) return;
  const bool is_readable = from.dtype() == DType::UInt8 || from.dtype() == DType::Float32;
  const Tensor pixels = is_readable ? from : astype(from, DType::Float32);
  resample(Source::batch(pixels),
           {.filter = options.filter,
            .picture = {0, 0, to.shape()[2], to.shape()[1]},
            .argmax = argmax,
            .aligns_corners = options.aligns_corners},
           to);
}

// Picking needs no arithmetic, so the bytes of an element travel as so many channels.
void pick_nearest(const Tensor& from, const Tensor& to, const ResizeOptions& options) {
  const auto bytes_of = [](const Tensor& t) { return t.view(views::bitcast(t.info(), DType::UInt8)); };
  const bool is_dense = to.info().is_contiguous();
  const Tensor picked = is_dense ? to : Tensor::empty(to.dtype(), to.shape());
  resample_whole(bytes_of(contiguous(from)), bytes_of(picked), options);
  if (!is_dense) assign(to, picked);
}

}  // namespace

Tensor resize(const Tensor& t, const ResizeOptions& options, const std::optional<Tensor>& out) {
  t.require_computable();
  const auto [width, height, filter, layout, aligns_corners] = options;
  const DType dtype = t.dtype();
  const bool is_filtered = dtype == DType::UInt8 || (is_float(dtype) && dtype != DType::Float64);
  if (!is_filtered && !is_nearest(filter)) {
    fail(ErrorCode::DType,
         "filter '{}' does not take {}; convert it with astype('float32'), or use 'nearest'",
         kernels::kFilterNames[static_cast<size_t>(filter)], dtype);
  }
  if (aligns_corners && filter != Filter::Bilinear && filter != Filter::Bicubic)
    fail(ErrorCode::InvalidArgument, "alignCorners needs filter 'bilinear' or 'bicubic'");
  const ImageAxes axes = ImageAxes::of(t.shape(), layout);
  const Shape shape = axes.resized(t.shape(), width, height);
  if (out) out->require_output(dtype, shape);
  const bool is_direct = out && !out->overlaps(t);
  const Tensor result = is_direct ? *out : Tensor::empty(dtype, shape);
  const Tensor from = t.view(axes.as_nhwc(t.info()));
  const Tensor to = result.view(axes.as_nhwc(result.info()));
  if (is_filtered) {
    resample_whole(from, to, options);
  } else {
    pick_nearest(from, to, options);
  }
  if (out && !is_direct) assign(*out, result);
  return out.value_or(result);
}

Tensor resize_argmax(const Tensor& t, const ResizeOptions& options) {
  t.require_computable();
  const ImageAxes axes = ImageAxes::of(t.shape(), options.layout.value_or(ImageLayout::Hwc));
  Shape shape = axes.resized(t.shape(), options.width, options.height);
  if (shape[*axes.channels] == 0) fail(ErrorCode::Shape, "shape {} has no channel to pick", t.shape());
  shape[*axes.channels] = 1;
  const Tensor labels = Tensor::empty(DType::Int32, shape);
  resample_whole(t.view(axes.as_nhwc(t.info())), labels.view(axes.as_nhwc(labels.info())), options, true);
  return labels.view(views::select(labels.info(), *axes.channels, 0));
}

}  // namespace tensorlane::vision
