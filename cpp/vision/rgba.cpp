#include "vision/rgba.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "core/error.h"
#include "core/views.h"
#include "kernels/convert/exactness.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"
#include "vision/kernels/rgba.h"

namespace tensorlane::vision {
namespace {

// `t` as [height, width, channels], if it has one of those channel counts.
std::optional<Tensor> as_picture(const Tensor& t, std::initializer_list<int64_t> channel_counts) {
  t.require_computable();
  TensorInfo info = t.info();
  if (info.rank() < 3 || std::ranges::find(channel_counts, info.shape.back()) == channel_counts.end()) {
    // A matte often has both a batch axis and one of channels.
    if (info.rank() == 4 && info.shape[0] == 1) info = views::select(info, 0, 0);
    if (info.rank() > 3) return std::nullopt;
    info = views::expand_dims(info, {-1});
  }
  if (info.rank() == 4 && info.shape[0] == 1) info = views::select(info, 0, 0);
  return info.rank() == 3 ? std::optional(t.view(info)) : std::nullopt;
}

Tensor checked_picture(const Tensor& image) {
  const std::optional<Tensor> picture = as_picture(image, {1, 3, 4});
  if (!picture) {
    fail(ErrorCode::Shape,
         "expected one picture: [height, width], or with a last axis of 1, 3 or 4 channels, got shape {}; "
         "if the channels come first, give layout 'CHW' or 'NCHW'",
         image.shape());
  }
  return *picture;
}

// A value in float64, and its level.
constexpr int64_t kShadingBytes = 12;

// The RGBA colour of each level of one channel.
std::array<uint32_t, kernels::kLevelOfNan + 1> colors_of_levels(std::span<const uint8_t> colormap) {
  std::array<uint32_t, kernels::kLevelOfNan + 1> colors{};
  for (uint32_t level = 0; level < kernels::kLevelOfNan; ++level) {
    const auto channel = [&](uint32_t i) -> uint32_t {
      return colormap.empty() ? level : colormap[3 * level + i];
    };
    colors[level] = channel(0) | channel(1) << 8 | channel(2) << 16 | 0xFF000000;
  }
  return colors;
}

std::array<double, 2> default_range(const Tensor& picture) {
  if (picture.dtype() == DType::UInt8) return {0, 255};
  if (picture.dtype() == DType::Bool) return {0, 1};
  if (picture.shape()[2] > 1) return {0, is_float(picture.dtype()) ? 1.0 : 255.0};
  std::array<double, 2> range = {INFINITY, -INFINITY};
  for (Pieces piece(picture.shape(), kShadingBytes); piece; piece.next()) {
    const Tensor values = contiguous_as(piece.of(picture), DType::Float64);
    kernels::widen_to_finite(range, values.data<double>(), static_cast<size_t>(values.size()));
  }
  if (range[0] < range[1]) return range;
  // A flat map is at the low end.
  const double low = range[0] == range[1] ? range[0] : 0;
  return {low, low + std::max(std::abs(low), 1.0)};
}

Tensor empty_rgba(const Tensor& picture) {
  return Tensor::empty(DType::UInt8, {picture.shape()[0], picture.shape()[1], 4});
}

Tensor rgba_colors(const Tensor& palette) {
  palette.require_computable();
  if (palette.rank() != 2 || (palette.shape()[1] != 3 && palette.shape()[1] != 4)) {
    fail(ErrorCode::Shape, "palette must be a list of [r, g, b] or [r, g, b, a], got shape {}",
         palette.shape());
  }
  const Tensor colors = contiguous(palette);
  if (const int64_t misfit =
          kernels::find_misfit(colors.bytes(), colors.dtype(), colors.size(), DType::UInt8);
      misfit >= 0) {
    fail(ErrorCode::InvalidArgument, "palette must hold whole numbers from 0 to 255, got {} in colour {}",
         get_flat(colors, misfit).printable(), misfit / colors.shape()[1]);
  }
  const Tensor bytes = astype(colors, DType::UInt8);
  return to_rgba(bytes.view(views::expand_dims(bytes.info(), {1})));
}

}  // namespace

Tensor shade(const Tensor& image, const Shading& shading) {
  const Tensor picture = checked_picture(image);
  const auto channels = static_cast<size_t>(picture.shape()[2]);
  if (channels > 1 && !shading.colormap.empty())
    fail(ErrorCode::Shape, "colormap needs one channel, got shape {}", image.shape());
  Tensor rgba = empty_rgba(picture);
  if (rgba.size() == 0) return rgba;
  const std::array<double, 2> range = shading.range ? *shading.range : default_range(picture);
  const auto colors = colors_of_levels(shading.colormap);
  for (Pieces piece = whole_rows(picture, kShadingBytes); piece; piece.next()) {
    const Tensor values = contiguous_as(piece.of(picture), DType::Float64);
    const auto count = static_cast<size_t>(values.size());
    const Storage levels = Storage::allocate(4 * (values.size() + 3));
    kernels::find_levels(levels.as<int32_t>(), values.data<double>(), count, range);
    auto* to = piece.of(rgba).data<uint8_t>();
    if (channels == 1) {
      kernels::paint_labels(to, levels.as<int32_t>(), count, reinterpret_cast<const uint8_t*>(colors.data()),
                            colors.size());
    } else {
      kernels::pack_levels(to, levels.as<int32_t>(), count / channels, channels);
    }
  }
  return rgba;
}

Tensor to_rgba(const Tensor& image) {
  const Tensor picture = checked_picture(image);
  if (is_float(image.dtype())) return shade(image, {});
  const bool is_mask = image.dtype() == DType::Bool;
  if (image.dtype() != DType::UInt8 && !is_mask) {
    fail(ErrorCode::DType,
         "pixels must be uint8 or floats, got {}; give numbers a range or a colormap, or labels a palette",
         image.dtype());
  }
  const auto channels = static_cast<size_t>(picture.shape()[2]);
  if (channels == 4 && !is_mask) return contiguous(picture);
  Tensor rgba = empty_rgba(picture);
  for (Pieces piece = whole_rows(picture, 2); piece; piece.next()) {
    const Tensor given = piece.of(picture);
    const Tensor pixels =
        is_mask ? elementwise(Op::Mul, {astype(given, DType::UInt8), 255}) : contiguous(given);
    const Tensor part = piece.of(rgba);
    if (channels == 4) {
      assign(part, pixels);
    } else {
      kernels::expand_to_rgba(part.data<uint8_t>(), pixels.data<uint8_t>(),
                              static_cast<size_t>(part.size() / 4), channels);
    }
  }
  return rgba;
}

std::optional<Tensor> straight_colors(const Tensor& drawn, const Tensor& stored, bool is_bgra) {
  Tensor rgba = astype(stored, DType::UInt8);
  auto* bytes = rgba.data<uint8_t>();
  const auto count = static_cast<size_t>(std::min(drawn.size(), rgba.size()) / 4);
  for (size_t i = 0; is_bgra && i < count; ++i) std::swap(bytes[4 * i], bytes[4 * i + 2]);
  return kernels::look_alike(drawn.data<uint8_t>(), bytes, count) ? std::optional(rgba) : std::nullopt;
}

Tensor paint_labels(const Tensor& labels, const Tensor& palette) {
  const std::optional<Tensor> picture = as_picture(labels, {1});
  if (!picture) {
    fail(ErrorCode::Shape,
         "a palette colours labels of shape [height, width], got {}; take argmax() of scores",
         labels.shape());
  }
  if (is_float(labels.dtype())) {
    fail(ErrorCode::DType,
         "a palette colours integers or bools, got {}; use argmax(), gt() or astype('int32')",
         labels.dtype());
  }
  const Tensor colors = rgba_colors(palette);
  const int64_t color_count = colors.shape()[0];
  Tensor rgba = empty_rgba(*picture);
  for (Pieces piece = whole_rows(*picture, 4); piece; piece.next()) {
    // Saturating keeps a huge label from wrapping into the palette.
    const Tensor indices = labels.dtype() == DType::Int32
                               ? contiguous(piece.of(*picture))
                               : astype(piece.of(*picture), DType::Int32, {.overflow = Overflow::Saturate});
    const auto painted = static_cast<int64_t>(kernels::paint_labels(
        piece.of(rgba).data<uint8_t>(), indices.data<int32_t>(), static_cast<size_t>(indices.size()),
        colors.data<uint8_t>(), static_cast<size_t>(color_count)));
    if (painted == indices.size()) continue;
    const int64_t at = piece.elements_before + painted;
    const int64_t width = picture->shape()[1];
    fail(ErrorCode::Index, "label {} at row {}, column {} has no colour in a palette of {}",
         get_flat(labels, at).printable(), at / width, at % width, color_count);
  }
  return rgba;
}

}  // namespace tensorlane::vision
