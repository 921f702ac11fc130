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
#include "ops/pieces.h"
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
  const bool is_mask = image.dtype() == DType::Bool;
  if (image.dtype() != DType::UInt8 && !is_mask) {
    fail(ErrorCode::DType,
         "pixels must be uint8, got {}; scale them to 0..255 and use astype('uint8'), or give labels a "
         "palette",
         image.dtype());
  }
  const auto channels = static_cast<size_t>(picture->shape()[2]);
  if (channels == 4 && !is_mask) return contiguous(*picture);
  Tensor rgba = empty_rgba(*picture);
  for (Pieces piece = whole_rows(*picture, 2); piece; piece.next()) {
    const Tensor given = piece.of(*picture);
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
