#pragma once

// Bounding boxes, as torchvision treats them. Integer coordinates give float32, and 16-bit floats are
// computed in float32.

#include <cstdint>
#include <optional>

#include "core/tensor.h"
#include "vision/kernels/boxes.h"

namespace tensorlane::vision {

using kernels::BoxFormat;

// The boxes lie along a last axis of 4.
Tensor convert_boxes(const Tensor& boxes, BoxFormat from, BoxFormat to);

// [n, 4] and [m, 4], both xyxy, give [n, m]. So do rotated boxes, [n, 5] and [m, 5]: see
// kernels/rotated_boxes.h.
Tensor box_iou(const Tensor& a, const Tensor& b);

struct NmsOptions {
  double iou_threshold = 0.5;
  std::optional<double> score_threshold = std::nullopt;
  std::optional<Tensor> classes = std::nullopt;
  std::optional<int64_t> limit = std::nullopt;
};

// The int32 rows of the xyxy or rotated boxes that remain, best first. Ties go to the first, and a NaN score
// is dropped.
Tensor nms(const Tensor& boxes, const Tensor& scores, const NmsOptions& options);

}  // namespace tensorlane::vision
