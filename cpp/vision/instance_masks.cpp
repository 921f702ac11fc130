#include "vision/instance_masks.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/matmul.h"
#include "ops/points.h"
#include "vision/resample.h"

namespace tensorlane::vision {
namespace {

Tensor without_batch(const Tensor& t) {
  return t.rank() == 4 && t.shape()[0] == 1 ? t.view(views::select(t.info(), 0, 0)) : t;
}

// The cells that Ultralytics takes for a centred picture of this size. It rounds the padding, with a half
// going last.
PixelRegion unpadded_cells(const Source& cells, const Rect& picture) {
  const double gain = std::min(cells.width / picture.width, cells.height / picture.height);
  const auto along = [&](int size, double length) {
    const double padding = (size - length * gain) / 2;
    const int64_t first = std::min<int64_t>(std::llrint(padding - 0.1), size - 1);
    return std::pair(first, std::max<int64_t>(size - std::llrint(padding + 0.1) - first, 1));
  };
  const auto [x, width] = along(cells.width, picture.width);
  const auto [y, height] = along(cells.height, picture.height);
  return {x, y, width, height};
}

}  // namespace

InstanceMasks::InstanceMasks(const Tensor& coefficients, const Tensor& prototypes, const Tensor& boxes,
                             const MaskOptions& options)
    : coefficients_(coefficients),
      prototypes_(without_batch(prototypes)),
      boxes_(contiguous_as(with_columns(boxes, 4), DType::Float64)),
      options_(options) {
  coefficients.require_computable();
  prototypes.require_computable();
  if (prototypes_.rank() != 3 || prototypes_.size() == 0 || boxes_.rank() != 2 || boxes_.shape()[1] != 4 ||
      with_columns(coefficients, prototypes_.shape()[0]).shape() != Shape{size(), prototypes_.shape()[0]}) {
    fail(ErrorCode::Shape, "expected shapes [n, k], [k, height, width] and [n, 4], got {}, {} and {}",
         coefficients.shape(), prototypes.shape(), boxes.shape());
  }
  if (options.transform.warp) fail(ErrorCode::Unsupported, "the transform must not have a warp");
}

PixelRegion InstanceMasks::region(int64_t row) const {
  const double* box = boxes_.view(views::select(boxes_.info(), 0, row)).data<double>();
  const PixelRegion crop = options_.transform.crop.cover();
  // A NaN leaves the box empty.
  const auto along = [](double low, double high, int64_t start, int64_t length) {
    const auto within = [&](double edge) {
      return static_cast<int64_t>(std::ceil(
          std::max({0.0, static_cast<double>(start), std::min(edge, static_cast<double>(start + length))})));
    };
    return std::pair(within(low), low < high ? within(high) - within(low) : 0);
  };
  const auto [x, width] = along(box[0], box[2], crop.x, crop.width);
  const auto [y, height] = along(box[1], box[3], crop.y, crop.height);
  return {x, y, width, height};
}

Tensor InstanceMasks::mask(int64_t row) const {
  const PixelRegion pixels = region(row);
  Tensor result = Tensor::empty(DType::Bool, {pixels.height, pixels.width});
  if (result.size() == 0) return result;

  const Shape& shape = prototypes_.shape();
  const Tensor weights =
      astype(coefficients_.view(views::select(coefficients_.info(), 0, row)), DType::Float32);
  const Tensor logits = contiguous_as(matmul(weights, reshape(prototypes_, {shape[0], -1})), DType::Float32);
  const Tensor grid = reshape(logits, {1, shape[1], shape[2], 1});
  Source cells = Source::batch(grid);

  // Where the crop lies in the cells, once those are turned back.
  const auto& [crop, turns, picture, input_width, input_height, warp] = options_.transform;
  const double columns = static_cast<double>(cells.width) / input_width;  // For each pixel of the input.
  const double rows = static_cast<double>(cells.height) / input_height;
  Rect placed = Rect::of(picture);
  placed = {placed.x * columns, placed.y * rows, placed.width * columns, placed.height * rows};
  if (options_.retina) {
    const PixelRegion unpadded = unpadded_cells(cells, crop.turned(turns, 0, 0));
    const Rect assumed = Rect::of(unpadded);
    if (std::max({std::abs(assumed.x - placed.x), std::abs(assumed.y - placed.y),
                  std::abs(assumed.width - placed.width) / 2, std::abs(assumed.height - placed.height) / 2}) >
        1)
      fail(ErrorCode::InvalidArgument, "retinaMasks needs the transform of a centred letterbox");
    cells.crop(unpadded);
    placed = Rect::of({0, 0, cells.width, cells.height});
  }
  placed = placed.turned(-turns & 3, cells.width, cells.height);
  cells.rotate_clockwise(-turns & 3);

  const Rect wanted = Rect::of(pixels);
  const double across = placed.width / crop.width;
  const double down = placed.height / crop.height;
  const Rect box{placed.x + (wanted.x - crop.x) * across, placed.y + (wanted.y - crop.y) * down,
                 wanted.width * across, wanted.height * down};
  const Tensor bytes =
      reshape(result.view(views::bitcast(result.info(), DType::UInt8)), {1, pixels.height, pixels.width, 1});
  resample(cells,
           {.filter = Filter::Bilinear,
            .picture = {0, 0, pixels.width, pixels.height},
            .marks_positive = true,
            .box = box},
           bytes);
  return result;
}

}  // namespace tensorlane::vision
