#include "vision/bindings/pixel_source.h"

#include <emscripten/em_js.h>

#include "core/error.h"

// In doubles, which unlike 32-bit integers do not turn negative above 2 GiB.
EM_JS(bool, copy_lent_bytes, (int index, double offset, double address, double bytes),
      { return Module.copyLentBytes(index, offset, address, bytes); })

namespace tensorlane::bindings {

using namespace vision;

namespace {

// Decoders give a number of channels in place of a format, and sharp says 'raw'. Some count the channels of
// the file, though they hand over RGBA.
PackedFormat read_format(const Value& source, bool is_rgba_size) {
  constexpr std::array kByChannels = {PackedFormat::Gray, PackedFormat::GrayAlpha, PackedFormat::Rgb,
                                      PackedFormat::Rgba};
  const Value format = source["format"];
  const Value channels = source["channels"];
  const bool is_raw = format.is(Tag::String) && format.string() == "raw";
  if (!channels.is(Tag::Number) || (format.is_given() && !is_raw))
    return format.choice(kPackedFormatNames, PackedFormat::Rgba);
  if (const Value depth = source["depth"]; is_raw && depth.is(Tag::String) && depth.string() != "uchar")
    depth.refuse("'uchar'");
  if (!is_raw && (is_rgba_size || source["rowStride"].is_given())) return PackedFormat::Rgba;
  if (channels.integer() % 2 == 0 && !source["hasAlpha"].boolean(true))
    fail(ErrorCode::Unsupported, "the last channel is not alpha; convert CMYK with toColourspace('srgb')");
  if (channels.integer() < 1 || channels.integer() > 4) channels.refuse("1, 2, 3 or 4");
  return kByChannels[channels.integer() - 1];
}

}  // namespace

Source PixelSource::read(const Value& source) {
  if (source.is(Tag::Tensor)) return Source::picture(source.tensor());
  const bool is_packed = source["data"].is_given() || source["lent"].is_given();
  if (!is_packed && !source["y"].is_given()) {
    source.refuse(
        "{ data, width, height }, { y, u, v, width, height } or an HWC tensor "
        "(for a bitmap, canvas, video or Blob, await readPixels() first)");
  }
  const int64_t width = source["width"].integer();
  const int64_t height = source["height"].integer();
  if (is_packed) {
    const Tensor bytes = read_bytes(source);
    const bool is_rgba_size =
        static_cast<double>(bytes.size()) == 4.0 * static_cast<double>(width) * static_cast<double>(height);
    return Source::packed(bytes, width, height, read_format(source, is_rgba_size),
                          source["rowStride"].optional_integer());
  }
  return Source::yuv({read_plane(source["y"]), read_plane(source["u"]), read_plane(source["v"])}, width,
                     height, source["matrix"].choice(kYuvMatrixNames, YuvMatrix::Bt601),
                     source["range"].choice(kYuvRangeNames, YuvRange::Limited));
}

YuvPlane PixelSource::read_plane(const Value& plane) {
  if (!plane.is(Tag::Record)) plane.refuse("a plane, { data, rowStride, pixelStride? }");
  return {read_bytes(plane), plane["rowStride"].integer(), plane["pixelStride"].integer(1)};
}

Tensor PixelSource::read_bytes(const Value& holder) {
  if (!holder["lent"].is_given()) return holder["data"].array();
  const Dims lent = holder["lent"].dims();  // Its index, its length and its offset in its buffer.
  TensorInfo info = TensorInfo::dense(DType::UInt8, {lent[1]});
  info.offset = lent[2] % kLoadAlignment;
  lent_.push_back({static_cast<int>(lent[0]), Tensor(info, Storage::allocate(info.offset + lent[1]))});
  return lent_.back().room;
}

void PixelSource::load(std::byte* to, const std::byte* first, size_t bytes) {
  for (const auto& [index, room] : lent_) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(first) - reinterpret_cast<uintptr_t>(room.bytes());
    if (offset < room.size() && !copy_lent_bytes(index, offset, reinterpret_cast<uintptr_t>(to), bytes))
      fail(ErrorCode::InvalidArgument,
           "the source could not be read; perhaps its pixels were transferred or resized");
  }
}

}  // namespace tensorlane::bindings
