#include "vision/surround.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace tensorlane::vision {
namespace {

using kernels::Border;

// The first and the count of the pixels that stand for `count` positions from `start`.
std::pair<int, int> reach_along(int64_t start, int64_t count, int size, Border border) {
  int first = size;
  int last = 0;
  for (int64_t position = start; position < start + count; ++position) {
    const int pixel = kernels::pixel_for(static_cast<int32_t>(position), size, border);
    first = std::min(first, pixel);
    last = std::max(last, pixel);
  }
  return {first, last + 1 - first};
}

Source columns_of(Source source, const PixelRegion& region) {
  source.crop({region.x, 0, region.width, source.height});
  return source;
}

}  // namespace

uint32_t word_of(const std::array<float, 3>& color) {
  uint32_t word = 0;
  for (size_t i = 0; i < 3; ++i)
    word |= static_cast<uint32_t>(std::nearbyint(std::clamp(color[i], 0.0F, 255.0F))) << 8 * i;
  return word;
}

PixelRegion SurroundedRows::reach(const Source& source, const Surround& surround) {
  const PixelRegion& window = surround.window;
  const auto [x, width] = reach_along(window.x, window.width, source.width, surround.border);
  const auto [y, height] = reach_along(window.y, window.height, source.height, surround.border);
  return {x, y, width, height};
}

SurroundedRows::SurroundedRows(const Source& source, const Surround& surround,
                               std::optional<kernels::GrayWeights> gray)
    : source_(source),
      surround_(surround),
      reach_(reach(source, surround)),
      reader_(columns_of(source, reach_), gray),
      fill_(std::bit_cast<std::array<uint32_t, 3>>(surround.fill)),
      rows_(Storage::allocate(4 * int64_t{kKeptRows} * surround.window.width)) {
  if (source.dtype == DType::UInt8) fill_[0] = word_of(surround.fill);
}

PlaneRows SurroundedRows::read(int y) {
  const auto width = static_cast<size_t>(surround_.window.width);
  const auto position = static_cast<int32_t>(surround_.window.y + y);
  const int row = kernels::pixel_for(position, source_.height, surround_.border);
  const bool is_fill = row != position && surround_.border == Border::Constant;
  const PlaneRows inner = is_fill ? PlaneRows{} : reader_.read(0, row);
  const bool is_bytes = source_.dtype == DType::UInt8;
  if (is_bytes) turn_ = (turn_ + 1) % kKeptRows;
  uint32_t* first = rows_.as<uint32_t>() + turn_ * width;
  for (int plane = 0; plane < (is_bytes ? 1 : 3); ++plane) {
    if (is_fill) {
      std::fill_n(first + plane * width, width, fill_[plane]);
    } else {
      widen(first + plane * width, inner[source_.has_colors() ? plane : 0], fill_[plane]);
    }
  }
  return {reinterpret_cast<const std::byte*>(first), static_cast<ptrdiff_t>(4 * width)};
}

void SurroundedRows::widen(uint32_t* to, const std::byte* row, uint32_t fill) const {
  const auto end = static_cast<int32_t>(surround_.window.x + surround_.window.width);
  for (auto position = static_cast<int32_t>(surround_.window.x); position < end;) {
    const int pixel = kernels::pixel_for(position, source_.width, surround_.border);
    const std::byte* from = row + 4 * (pixel - reach_.x);
    if (pixel == position) {
      const int count = std::min(end, source_.width) - position;
      std::memcpy(to, from, 4 * static_cast<size_t>(count));
      to += count;
      position += count;
    } else {
      if (surround_.border != Border::Constant) std::memcpy(&fill, from, 4);
      *to++ = fill;
      ++position;
    }
  }
}

}  // namespace tensorlane::vision
