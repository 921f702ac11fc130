#include "core/layout_change.h"

#include "core/error.h"

namespace tensorlane {

void apply(LayoutSpec& spec, const ElementChange& change) {
  const Shape before = spec.shape;
  Attributes& attributes = spec.attributes;
  std::optional<int64_t> channels;
  if (attributes.has_pixel_axis) {
    channels = spec.shape.back();
    spec.shape.erase(spec.shape.rank() - 1);
  }
  const PixelFormat*& pixel = attributes.pixel_format;
  pixel = change.pixel_format.value_or(pixel);
  const bool is_named = change.pixel_format && pixel != nullptr;
  spec.dtype = change.dtype.value_or(is_named ? pixel->dtype : spec.dtype);
  channels = change.channels.value_or(is_named ? pixel->channels : channels);
  if (!is_named && pixel != nullptr && (pixel->dtype != spec.dtype || channels != pixel->channels))
    pixel = nullptr;
  spec.shape = change.shape.value_or(spec.shape);
  if (channels) spec.shape.push_back(*channels);
  attributes.has_pixel_axis = channels.has_value();
  if (spec.shape != before) attributes.valid_region = std::nullopt;
}

TensorInfo detached_info(TensorInfo info, int64_t bytes) {
  Attributes attributes = attributes_of(info);
  // The storage of strings holds their text too.
  if (info.dtype != DType::String) attributes.storage_bytes = bytes;
  attributes.original_shape = std::nullopt;
  set_attributes(info, attributes);
  return info;
}

double byte_offset_of(const TensorInfo& info, Dims index) {
  if (is_dynamic(info.shape)) fail(ErrorCode::Shape, "a shape with a dynamic length has no offsets");
  if (attributes_of(info).has_pixel_axis && index.rank() == info.rank() - 1) index.push_back(0);
  return static_cast<double>(info.offset_of(index)) * bits_of(info.dtype) / 8;
}

Region valid_region_of(const TensorInfo& info) {
  return attributes_of(info).valid_region.value_or(Region{Dims::filled(info.rank(), 0), info.shape});
}

}  // namespace tensorlane
