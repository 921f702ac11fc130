#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/tensor_info.h"

namespace tensorlane::vision {

enum class ImageLayout : uint8_t { Hwc, Chw, Nhwc, Nchw };
inline constexpr std::array<std::string_view, 4> kImageLayoutNames = {"HWC", "CHW", "NHWC", "NCHW"};

struct ImageAxes {
  int rows;  // The columns follow.
  std::optional<int> channels;
  bool has_items;

  // By default HWC, or at rank 2 rows and columns alone. Refuses a layout that does not fit the shape.
  static ImageAxes of(const Shape& shape, std::optional<ImageLayout> layout);

  // The same elements as [items, rows, columns, channels].
  TensorInfo as_nhwc(TensorInfo info) const;

  // `shape` with other sides, which it checks.
  Shape resized(Shape shape, int64_t width, int64_t height) const;
};

// Refuses a fill that has neither one value nor one for each channel.
void require_fill_for(size_t values, int64_t channels);

}  // namespace tensorlane::vision
