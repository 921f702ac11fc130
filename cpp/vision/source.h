#pragma once

// Pixels wherever they lie. Cropping, rotating and every memory layout are only a matter of strides.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/sides.h"
#include "core/tensor.h"
#include "vision/kernels/pixel_words.h"

namespace tensorlane::vision {

struct PixelRegion {
  int64_t x;
  int64_t y;
  int64_t width;
  int64_t height;
};

// In continuous coordinates, from the corner of the first pixel.
struct Rect {
  double x;
  double y;
  double width;
  double height;

  static Rect of(const PixelRegion& region);
  bool operator==(const Rect&) const = default;

  // The whole pixels that it touches.
  PixelRegion cover() const;
  bool is_whole() const { return *this == of(cover()); }
  bool lies_in(int columns, int rows) const;

  // Where it is once the picture around it, of so many columns and rows, has been turned clockwise.
  Rect turned(int quarter_turns, double columns, double rows) const;
};

// A batch of images in memory, with strides in bytes.
struct Raster {
  std::byte* data = nullptr;
  ptrdiff_t item_stride = 0;
  ptrdiff_t row_stride = 0;
  ptrdiff_t column_stride = 0;
  ptrdiff_t channel_stride = 0;

  // Of a tensor whose axes are [items, rows, columns, channels].
  static Raster of(const Tensor& nhwc);

  Raster from(ptrdiff_t x, ptrdiff_t y) const;
  std::byte* at(int64_t item, ptrdiff_t x, ptrdiff_t y) const {
    return data + static_cast<ptrdiff_t>(item) * item_stride + y * row_stride + x * column_stride;
  }
  void transpose() { std::swap(row_stride, column_stride); }
};

enum class PackedFormat : uint8_t { Rgba, Bgra, Rgb, Gray, Bgr, GrayAlpha };
inline constexpr std::array<std::string_view, 6> kPackedFormatNames = {"rgba", "bgra", "rgb",
                                                                       "gray", "bgr",  "gray-alpha"};

enum class YuvMatrix : uint8_t { Bt601, Bt709 };
inline constexpr std::array<std::string_view, 2> kYuvMatrixNames = {"bt601", "bt709"};

enum class YuvRange : uint8_t { Limited, Full };
inline constexpr std::array<std::string_view, 2> kYuvRangeNames = {"limited", "full"};

// Bytes of rank 1, and their strides.
struct YuvPlane {
  Tensor bytes;
  int64_t row_stride;
  int64_t pixel_stride = 1;
};

// Pixel (x, y) has the chroma at ((x + phase_x) / 2, (y + phase_y) / 2).
struct Chroma {
  std::array<Raster, 2> planes;
  YuvMatrix matrix;
  YuvRange range;
  int phase_x = 0;
  int phase_y = 0;

  kernels::YuvWeights to_rgb() const;
};

class Loader;

// It borrows its pixels, and every way to make one checks that they are all there.
struct Source {
  Raster pixels;
  int width = 0;
  int height = 0;
  int channels = 0;            // Of YUV, the three that it decodes to.
  DType dtype = DType::UInt8;  // Or float32. Only the sampler takes others.
  bool is_bgr = false;
  std::optional<Chroma> chroma = std::nullopt;  // If present, `pixels` is luma.
  Loader* loader = nullptr;                     // If present, the pixels are not there yet: see loading.h.
  // If present, the last of two or four byte channels is alpha, and pixels are read as they look over this
  // word.
  std::optional<uint32_t> backdrop = std::nullopt;

  // Of a picture: whether it is read as three colours, or as grey.
  bool has_colors() const { return channels > 2 || backdrop; }

  // Without a row stride, the bytes must be exactly the pixels.
  static Source packed(const Tensor& bytes, int64_t width, int64_t height, PackedFormat format,
                       std::optional<int64_t> row_stride = std::nullopt);

  // 4:2:0, with the planes in the order Y, U, V. An odd side has its chroma rounded up.
  static Source yuv(const std::array<YuvPlane, 3>& planes, int64_t width, int64_t height, YuvMatrix matrix,
                    YuvRange range);

  // A tensor whose axes are [items, rows, columns, channels].
  static Source batch_of_any_dtype(const Tensor& nhwc);

  // The same, if it is uint8 or float32.
  static Source batch(const Tensor& nhwc);

  // A uint8 or float32 tensor of [height, width], or with a last axis of grey, RGB or RGBA.
  static Source picture(const Tensor& t);

  // `region` lies inside.
  void crop(const PixelRegion& region);
  void transpose();
  void rotate_clockwise(int quarter_turns);

  // Whether a byte of `t` lies between the first and the last of a plane of the first item.
  bool overlaps(const Tensor& t) const;

 private:
  void mirror();
};

}  // namespace tensorlane::vision
