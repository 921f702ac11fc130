#include "vision/rgba.h"

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "core/error.h"
#include "core/views.h"
#include "kernels/convert/exactness.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "vision/kernels/rgba.h"

namespace tensorlane::vision {
namespace {

// `t` as [height, width, channels], if it has one of those channel counts.
std::optional<Tensor> as_picture(const Tensor& t, std::initializer_list<int64_t> channel_counts) {
  t.require_computable();
  TensorInfo info = t.info();
  if (info.rank() < 3 || std::ranges::find(channel_counts, info.shape.back()) == channel_counts.end()) {
    if (info.rank() > 3) return std::nullopt;
    info = views::expand_dims(info, {-1});
  }
  if (info.rank() == 4 && info.shape[0] == 1) info = views::select(info, 0, 0);
  return info.rank() == 3 ? std::optional(t.view(info)) : std::nullopt;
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

Tensor to_rgba(const Tensor& image) {
  const std::optional<Tensor> picture = as_picture(image, {1, 3, 4});
  if (!picture) {
    fail(ErrorCode::Shape,
         "expected [height, width], or with a last axis of 1, 3 or 4 channels, got shape {}; "
         "for [channels, height, width], use transpose([1, 2, 0])",
         image.shape());
  }
  if (image.dtype() == DType::Bool)
    return to_rgba(elementwise(Op::Mul, {astype(*picture, DType::UInt8), 255}));
  if (image.dtype() != DType::UInt8) {
    fail(ErrorCode::DType,
         "pixels must be uint8, got {}; scale them to 0..255 and use astype('uint8'), or give labels a "
         "palette",
         image.dtype());
  }
  Tensor pixels = contiguous(*picture);
  const auto channels = static_cast<size_t>(pixels.shape()[2]);
  if (channels == 4) return pixels;
  Tensor rgba = empty_rgba(pixels);
  kernels::expand_to_rgba(rgba.data<uint8_t>(), pixels.data<uint8_t>(), static_cast<size_t>(rgba.size() / 4),
                          channels);
  return rgba;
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
  // Saturating keeps a huge label from wrapping into the palette.
  const Tensor indices = labels.dtype() == DType::Int32
                             ? contiguous(*picture)
                             : astype(*picture, DType::Int32, {.overflow = Overflow::Saturate});
  Tensor rgba = empty_rgba(indices);
  const auto painted = static_cast<int64_t>(kernels::paint_labels(
      rgba.data<uint8_t>(), indices.data<int32_t>(), static_cast<size_t>(indices.size()),
      colors.data<uint8_t>(), static_cast<size_t>(color_count)));
  if (painted < indices.size()) {
    const int64_t width = indices.shape()[1];
    fail(ErrorCode::Index, "label {} at row {}, column {} has no colour in a palette of {}",
         get_flat(labels, painted).printable(), painted / width, painted % width, color_count);
  }
  return rgba;
}

}  // namespace tensorlane::vision
