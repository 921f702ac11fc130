#include "vision/reframe.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"

namespace tensorlane::vision {
namespace {

Tensor part_of(const Tensor& t, int axis, int64_t start, int64_t stop) {
  return t.view(views::slice(t.info(), axis, {start, stop, 1}));
}

// One row of the result, in the colour of the padding. Copying that is faster than repeating a short pixel.
Tensor padding_row(const Tensor& result, const ImageAxes& axes, std::span<const Scalar> colour) {
  Shape shape = result.shape();
  shape[axes.rows] = 1;
  if (axes.has_items) shape[0] = 1;
  Tensor row = Tensor::empty(result.dtype(), shape);
  const TensorInfo pixels = axes.as_nhwc(row.info());
  const int64_t channels = pixels.shape[3];
  require_fill_for(colour.size(), channels);
  if (colour.size() == 1) {
    fill(row, colour[0]);
  } else {
    for (int64_t c = 0; c < channels; ++c) fill(row.view(views::select(pixels, 3, c)), colour[c]);
  }
  return row;
}

}  // namespace

Tensor crop_or_pad(const Tensor& t, int64_t width, int64_t height, std::span<const Scalar> fill,
                   std::optional<ImageLayout> layout) {
  t.require_computable();
  const ImageAxes axes = ImageAxes::of(t.shape(), layout);
  if (width < 0 || height < 0) {
    fail(ErrorCode::InvalidArgument, "width and height must be 0 or more, got {} and {}", width, height);
  }
  Shape shape = t.shape();
  shape[axes.rows] = height;
  shape[axes.rows + 1] = width;
  Tensor result = Tensor::empty(t.dtype(), shape);
  const Tensor padding = padding_row(result, axes, fill);

  Tensor from = t;
  Tensor to = result;
  for (const int axis : {axes.rows, axes.rows + 1}) {
    const int64_t kept = std::min(t.shape()[axis], shape[axis]);
    const int64_t cut = (t.shape()[axis] - kept) / 2;
    const int64_t margin = (shape[axis] - kept) / 2;
    for (const auto& [start, stop] : {std::pair{int64_t{0}, margin}, {margin + kept, shape[axis]}}) {
      assign(part_of(to, axis, start, stop),
             axis == axes.rows ? padding : part_of(padding, axis, start, stop));
    }
    from = part_of(from, axis, cut, cut + kept);
    to = part_of(to, axis, margin, margin + kept);
  }
  assign(to, from);
  return result;
}

Tensor rot90(const Tensor& t, int64_t turns, std::optional<ImageLayout> layout) {
  const int rows = ImageAxes::of(t.shape(), layout).rows;
  TensorInfo info = t.info();
  for (int64_t left = turns & 3; left > 0; --left) {
    info = views::move_axis(views::flip(info, Dims{rows + 1}), rows + 1, rows);
  }
  return t.view(std::move(info));
}

}  // namespace tensorlane::vision
