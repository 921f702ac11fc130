#include "vision/row_writer.h"

#include "kernels/rearrange/copy.h"
#include "vision/kernels/blend_rows.h"
#include "vision/kernels/pixel_words.h"

namespace tensorlane::vision {

RowWriter::RowWriter(const Raster& target, DType dtype, int channels, DType computed,
                     std::span<const ChannelRule> rules)
    : target_(target),
      dtype_(dtype),
      takes_pixels_(width_of(dtype) == 1 && channels <= 4 && target.channel_stride == 1 &&
                    target.column_stride == channels),
      rules_(rules),
      converter_(computed, dtype, {kernels::Rounding::HalfEven}) {}

void RowWriter::write(std::byte* to, const ChannelRows& rows, std::byte* scratch) const {
  auto [first, channels, pitch, width] = rows;
  auto* floats = reinterpret_cast<float*>(first);
  for (size_t channel = 0; channel < rules_.size(); ++channel) {
    const ChannelRule& rule = rules_[channel];
    if (rule.quantization_scale != 0)
      kernels::quantize_row(floats + channel * pitch, width, rule.quantization_scale, rule.zero_point);
  }
  if (takes_pixels_) {
    kernels::round_to_words(scratch, floats, pitch, channels, static_cast<float>(lowest_of(dtype_)));
    return kernels::pixels_from_words(to, scratch, width, channels, {0, 1, 2, 3});
  }
  if (!converter_.is_identity()) {
    converter_(scratch, first, channels * pitch);
    first = scratch;
  }
  const int bytes = width_of(dtype_);
  kernels::copy_plane({to, target_.channel_stride, target_.column_stride},
                      {first, static_cast<ptrdiff_t>(pitch) * bytes, bytes}, channels, width, bytes);
}

}  // namespace tensorlane::vision
