#include "vision/source.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"

namespace tensorlane::vision {
namespace {

// Rows of `width` pixels of `pixel_bytes`. The last row needs no padding, and on Android has none.
Raster checked_plane(std::string_view name, const YuvPlane& plane, int width, int height, int pixel_bytes) {
  const auto& [bytes, row_stride, pixel_stride] = plane;
  if (bytes.dtype() != DType::UInt8) {
    fail(ErrorCode::DType, "{} holds {}, not bytes; pass a Uint8Array, or an HWC tensor as the source", name,
         bytes.dtype());
  }
  if (pixel_stride < 1)
    fail(ErrorCode::InvalidArgument, "pixelStride must be positive, got {}", pixel_stride);
  // In double, which cannot overflow and is exact for anything that fits.
  const double row_bytes = static_cast<double>(pixel_stride) * (width - 1) + pixel_bytes;
  if (static_cast<double>(row_stride) < row_bytes) {
    fail(ErrorCode::InvalidArgument, "rowStride is {}, but a row of {} takes {} bytes", row_stride, name,
         row_bytes);
  }
  const double needed = static_cast<double>(row_stride) * (height - 1) + row_bytes;
  if (static_cast<double>(bytes.size()) < needed) {
    fail(ErrorCode::InvalidArgument,
         "{} is too short: it has {} bytes, but {} x {} pixels with rowStride {} need {}", name, bytes.size(),
         width, height, row_stride, needed);
  }
  return {.data = bytes.bytes(),
          .row_stride = static_cast<ptrdiff_t>(height > 1 ? row_stride : 0),
          .column_stride = static_cast<ptrdiff_t>(width > 1 ? pixel_stride : pixel_bytes),
          .channel_stride = 1};
}

bool plane_overlaps(const Raster& plane, const Shape& shape, DType dtype, const Tensor& t) {
  const int width = width_of(dtype);
  TensorInfo info = TensorInfo::dense(dtype, shape);
  info.strides = {plane.row_stride / width, plane.column_stride / width, plane.channel_stride / width};
  info.offset = -info.reach().begin;
  return t.overlaps({info, Storage::borrow(plane.data - info.offset * width, 0)});
}

}  // namespace

Rect Rect::of(const PixelRegion& region) {
  return {static_cast<double>(region.x), static_cast<double>(region.y), static_cast<double>(region.width),
          static_cast<double>(region.height)};
}

PixelRegion Rect::cover() const {
  const auto left = static_cast<int64_t>(std::floor(x));
  const auto top = static_cast<int64_t>(std::floor(y));
  return {left, top, static_cast<int64_t>(std::ceil(x + width)) - left,
          static_cast<int64_t>(std::ceil(y + height)) - top};
}

bool Rect::lies_in(int columns, int rows) const {
  return x >= 0 && y >= 0 && width <= columns - x && height <= rows - y;
}

Rect Rect::turned(int quarter_turns, double columns, double rows) const {
  if (quarter_turns == 0) return *this;
  return Rect{rows - (y + height), x, height, width}.turned(quarter_turns - 1, rows, columns);
}

Raster Raster::of(const Tensor& nhwc) {
  const auto stride = [&](int axis) {
    return static_cast<ptrdiff_t>((nhwc.shape()[axis] > 1 ? nhwc.strides()[axis] : 1) *
                                  width_of(nhwc.dtype()));
  };
  return {nhwc.bytes(), stride(0), stride(1), stride(2), stride(3)};
}

Raster Raster::from(ptrdiff_t x, ptrdiff_t y) const {
  Raster moved = *this;
  moved.data += y * row_stride + x * column_stride;
  return moved;
}

// From the definitions in ITU-R BT.601 and BT.709. Before it is rounded, a channel is within 2e-4.
kernels::YuvWeights Chroma::to_rgb() const {
  using kernels::YuvWeights;
  constexpr int32_t kHalf = 1 << (YuvWeights::kFractionBits - 1);
  const double red = matrix == YuvMatrix::Bt601 ? 0.299 : 0.2126;
  const double blue = matrix == YuvMatrix::Bt601 ? 0.114 : 0.0722;
  const double green = 1 - red - blue;
  const bool is_limited = range == YuvRange::Limited;
  const auto fixed = [&](double weight, double levels) {
    return static_cast<int32_t>(std::nearbyint(weight * (is_limited ? 255 / levels : 1) * 2 * kHalf));
  };
  YuvWeights w{.luma = fixed(1, 219),
               .red_v = fixed(2 * (1 - red), 224),
               .green_u = fixed(-2 * blue * (1 - blue) / green, 224),
               .green_v = fixed(-2 * red * (1 - red) / green, 224),
               .blue_u = fixed(2 * (1 - blue), 224),
               .constants = {}};
  const int32_t base = kHalf - (is_limited ? 16 : 0) * w.luma;
  w.constants = {base - 128 * w.red_v, base - 128 * (w.green_u + w.green_v), base - 128 * w.blue_u};
  return w;
}

Source Source::packed(const Tensor& bytes, int64_t width, int64_t height, PackedFormat format,
                      std::optional<int64_t> row_stride) {
  constexpr std::array kChannels = {4, 4, 3, 1, 3, 2};
  Source source{.pixels = {},
                .width = checked_side("the source's width", width),
                .height = checked_side("the source's height", height),
                .channels = kChannels[static_cast<size_t>(format)],
                .is_bgr = format == PackedFormat::Bgra || format == PackedFormat::Bgr};
  // Bytes left over mean another format or padded rows, either of which would be misread.
  const int64_t dense_bytes = width * height * source.channels;
  if (!row_stride && bytes.dtype() == DType::UInt8 && bytes.size() != dense_bytes) {
    fail(ErrorCode::InvalidArgument,
         "data is too {}: it has {} bytes, but {} x {} pixels of format '{}' take {}; check format, or give "
         "rowStride",
         bytes.size() < dense_bytes ? "short" : "long", bytes.size(), width, height,
         kPackedFormatNames[static_cast<size_t>(format)], dense_bytes);
  }
  source.pixels =
      checked_plane("data", {bytes, row_stride.value_or(width * source.channels), source.channels},
                    source.width, source.height, source.channels);
  return source;
}

Source Source::yuv(const std::array<YuvPlane, 3>& planes, int64_t width, int64_t height, YuvMatrix matrix,
                   YuvRange range) {
  const int columns = checked_side("the source's width", width);
  const int rows = checked_side("the source's height", height);
  return {.pixels = checked_plane("y.data", planes[0], columns, rows, 1),
          .width = columns,
          .height = rows,
          .channels = 3,
          .chroma = Chroma{{checked_plane("u.data", planes[1], (columns + 1) / 2, (rows + 1) / 2, 1),
                            checked_plane("v.data", planes[2], (columns + 1) / 2, (rows + 1) / 2, 1)},
                           matrix,
                           range}};
}

Source Source::batch(const Tensor& nhwc) {
  nhwc.require_computable();
  if (nhwc.dtype() != DType::UInt8 && nhwc.dtype() != DType::Float32) {
    fail(ErrorCode::DType, "the image is {}, not uint8 or float32; convert it with astype('float32')",
         nhwc.dtype());
  }
  return batch_of_any_dtype(nhwc);
}

Source Source::batch_of_any_dtype(const Tensor& nhwc) {
  return {.pixels = Raster::of(nhwc),
          .width = checked_side("the source's width", nhwc.shape()[2]),
          .height = checked_side("the source's height", nhwc.shape()[1]),
          .channels = checked_side("the number of channels", nhwc.shape()[3]),
          .dtype = nhwc.dtype()};
}

Source Source::picture(const Tensor& t) {
  const int64_t channels = t.rank() == 3 ? t.shape()[2] : 0;
  if (t.rank() != 2 && channels != 1 && channels != 3 && channels != 4) {
    fail(ErrorCode::Shape,
         "the source has shape {}, not [height, width] or [height, width, 1, 3 or 4]; transpose() or "
         "squeeze() it",
         t.shape());
  }
  t.require_computable();
  return batch(t.view(views::expand_dims(t.info(), t.rank() == 2 ? Dims{0, 3} : Dims{0})));
}

void Source::crop(const PixelRegion& region) {
  const auto x = static_cast<int>(region.x);
  const auto y = static_cast<int>(region.y);
  pixels = pixels.from(x, y);
  width = static_cast<int>(region.width);
  height = static_cast<int>(region.height);
  if (!chroma) return;
  for (Raster& plane : chroma->planes)
    plane = plane.from((x + chroma->phase_x) / 2, (y + chroma->phase_y) / 2);
  chroma->phase_x ^= x % 2;
  chroma->phase_y ^= y % 2;
}

void Source::transpose() {
  pixels.transpose();
  std::swap(width, height);
  if (!chroma) return;
  for (Raster& plane : chroma->planes) plane.transpose();
  std::swap(chroma->phase_x, chroma->phase_y);
}

void Source::mirror() {
  crop({width - 1, 0, width, height});
  pixels.column_stride *= -1;
  if (!chroma) return;
  for (Raster& plane : chroma->planes) plane.column_stride *= -1;
  chroma->phase_x ^= 1;
}

void Source::rotate_clockwise(int quarter_turns) {
  for (; quarter_turns > 0; --quarter_turns) {
    transpose();
    mirror();
  }
}

bool Source::overlaps(const Tensor& t) const {
  if (plane_overlaps(pixels, {height, width, chroma ? 1 : channels}, dtype, t)) return true;
  return chroma && std::ranges::any_of(chroma->planes, [&](const Raster& plane) {
           const Shape shape{(height + chroma->phase_y + 1) / 2, (width + chroma->phase_x + 1) / 2, 1};
           return plane_overlaps(plane, shape, dtype, t);
         });
}

}  // namespace tensorlane::vision
