#pragma once

// The masks of a YOLO or YOLACT segmentation head. Each is made only inside its box, and one at a time.

#include "vision/framing.h"

namespace tensorlane::vision {

struct MaskOptions {
  Transform transform;
  // Cuts the padding off the prototypes in whole cells, as Ultralytics' retina_masks does.
  bool retina = false;
};

class InstanceMasks {
 public:
  // `coefficients` is [n, k], `prototypes` [k, height, width] with or without a batch axis, and `boxes` [n,
  // 4], as xyxy in the pixels of the source.
  InstanceMasks(const Tensor& coefficients, const Tensor& prototypes, const Tensor& boxes,
                const MaskOptions& options);

  int64_t size() const { return boxes_.shape()[0]; }

  // The pixels of the source whose corners lie in a box. It may be empty.
  PixelRegion region(int64_t row) const;

  // Bool, of the size of that region: where the bilinearly enlarged logits are above zero.
  Tensor mask(int64_t row) const;

 private:
  Tensor coefficients_;
  Tensor prototypes_;
  Tensor boxes_;
  MaskOptions options_;
};

}  // namespace tensorlane::vision
