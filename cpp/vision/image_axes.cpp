#include "vision/image_axes.h"

#include "core/error.h"
#include "core/views.h"
#include "vision/source.h"

namespace tensorlane::vision {

ImageAxes ImageAxes::of(const Shape& shape, std::optional<ImageLayout> layout) {
  if (!layout && shape.rank() == 2) return {0, std::nullopt, false};
  const std::string_view name = kImageLayoutNames[static_cast<size_t>(layout.value_or(ImageLayout::Hwc))];
  if (std::ssize(name) != shape.rank()) {
    fail(ErrorCode::Shape, "layout '{}' has {} axes, but the shape is {}; give the tensor's own layout", name,
         name.size(), shape);
  }
  return {static_cast<int>(name.find('H')), static_cast<int>(name.find('C')), name[0] == 'N'};
}

TensorInfo ImageAxes::as_nhwc(TensorInfo info) const {
  info = channels ? views::move_axis(info, *channels, -1) : views::expand_dims(info, {-1});
  return has_items ? info : views::expand_dims(info, {0});
}

Shape ImageAxes::resized(Shape shape, int64_t width, int64_t height) const {
  shape[rows + 1] = checked_side("width", width);
  shape[rows] = checked_side("height", height);
  return shape;
}

void require_fill_for(size_t values, int64_t channels) {
  if (values != 1 && static_cast<int64_t>(values) != channels)
    fail(ErrorCode::Shape, "fill has {} values, but the image has {} channels", values, channels);
}

}  // namespace tensorlane::vision
