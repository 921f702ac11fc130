#pragma once

// The rules by which a description is changed field by field, as TensorInfo.with() does.

#include <optional>

#include "core/layout.h"

namespace tensorlane {

// What is not stated stays. A null pixel format, or an empty number of channels, clears it.
struct ElementChange {
  std::optional<const PixelFormat*> pixel_format;
  std::optional<DType> dtype;
  std::optional<std::optional<int64_t>> channels;
  std::optional<Shape> shape;  // Without the pixel axis.
};

// A dtype or a number of channels that is stated alone ends a pixel format that it does not fit, and another
// shape ends the valid region.
void apply(LayoutSpec& spec, const ElementChange& change);

// The layout of a live tensor whose storage has so many bytes, as a description to keep.
TensorInfo detached_info(TensorInfo info, int64_t bytes);

// In bytes, with a fraction for a packed dtype. An index may stop short of a pixel axis.
double byte_offset_of(const TensorInfo& info, Dims index);

// The stated one, or else everything.
Region valid_region_of(const TensorInfo& info);

}  // namespace tensorlane
