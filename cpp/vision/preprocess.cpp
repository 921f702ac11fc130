#include "vision/preprocess.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"

namespace tensorlane::vision {
namespace {

int count_of(Channels channels) { return channels == Channels::Gray ? 1 : 3; }

double finite(std::string_view name, double value) {
  if (!std::isfinite(value)) fail(ErrorCode::InvalidArgument, "{} must be finite, got {}", name, value);
  return value;
}

double for_channel(std::string_view name, const PerChannel& values, int channel, Channels channels,
                   double fallback) {
  if (!values) return fallback;
  if (values->size() != 1 && std::ssize(*values) != count_of(channels)) {
    fail(ErrorCode::InvalidArgument, "{} has {} values, but channels '{}' takes {}", name, values->size(),
         kChannelsNames[static_cast<size_t>(channels)], channels == Channels::Gray ? "1" : "1 or 3");
  }
  return finite(name, (*values)[values->size() == 1 ? 0 : channel]);
}

// The normalisation is folded, in float64, into one multiplication and one addition.
ChannelRule rule_for(int channel, const PreprocessOptions& options, const Quantization* quantization) {
  if ((options.mean || options.std) && !options.scale) {
    fail(ErrorCode::InvalidArgument,
         "mean and std need scale, which gives their units: 1 / 255 if pixels run from 0 to 1, or 1 if to "
         "255");
  }
  const double deviation = for_channel("std", options.std, channel, options.channels, 1);
  if (deviation == 0)
    fail(ErrorCode::InvalidArgument, "std must not be zero, since pixels are divided by it");
  // The bias is never -0, so that black has the same sign on every route, even under a negative gain.
  const double mean = for_channel("mean", options.mean, channel, options.channels, 0);
  ChannelRule rule{.gain = static_cast<float>(finite("scale", options.scale.value_or(1)) / deviation),
                   .bias = static_cast<float>(-mean / deviation) + 0.0F};
  if (quantization != nullptr) {
    const size_t at = quantization->axis ? channel : 0;
    rule.quantization_scale = quantization->scales[at];
    rule.zero_point = static_cast<float>(quantization->zero_points[at]);
  }
  return rule;
}

Shape shape_of(const Transform& transform, const PreprocessOptions& options) {
  const int channels = count_of(options.channels);
  return options.layout == InputLayout::Nchw ? Shape{1, channels, transform.height, transform.width}
                                             : Shape{1, transform.height, transform.width, channels};
}

// The tensor to write to, with its batch axis.
Tensor result_for(const Shape& shape, const PreprocessOptions& options) {
  const std::optional<Tensor>& out = options.out;
  const DType dtype = options.dtype.value_or(out ? out->dtype() : DType::Float32);
  if (!is_computable(dtype) || dtype == DType::Bool)
    fail(ErrorCode::DType, "dtype {} cannot hold pixels; use float32, float16, uint8 or int8", dtype);
  if (!out) return Tensor::empty(dtype, shape).with_quantization(options.quantization);
  const Tensor result = out->rank() == 3 ? out->view(views::expand_dims(out->info(), {0})) : *out;
  // A wrong shape is reported as the caller gave it.
  (result.shape() == shape ? result : *out).with_quantization(nullptr).require_output(dtype, shape);
  if (options.quantization && !same_quantization(options.quantization, result.info().quantization))
    fail(ErrorCode::DType, "out does not have the quantization that was asked for; make it with the same");
  return result;
}

Tensor part_of(const Tensor& nhwc, int64_t left, int64_t top, int64_t right, int64_t bottom) {
  return nhwc.view(views::region(nhwc.info(), {0, top, left, 0}, {1, bottom, right, nhwc.shape()[3]}));
}

void pad(const Tensor& nhwc, const Tensor& pixel) {
  if (nhwc.strides()[3] != 1 || nhwc.size() == 0) return assign(nhwc, pixel);
  // Copying a row is faster than repeating a short pixel.
  const Tensor row = Tensor::empty(nhwc.dtype(), {nhwc.shape()[2], nhwc.shape()[3]});
  assign(row, pixel);
  assign(nhwc, row);
}

// A colour that is given in the order of the result, in that of the source.
std::array<float, 3> in_source_order(std::string_view name, const PerChannel& color, const Source& source,
                                     Channels channels) {
  const bool is_reversed = source.is_bgr != (channels == Channels::Bgr);
  std::array<float, 3> values{};
  for (int channel = 0; channel < 3; ++channel)
    values[is_reversed ? 2 - channel : channel] =
        static_cast<float>(for_channel(name, color, channel, channels, 0));
  return values;
}

// Alpha is dropped, or blends with the background.
Source without_alpha(Source source, const PreprocessOptions& options) {
  if (!options.background && source.channels == 2) source.channels = 1;
  if (!options.background) return source;
  const uint32_t color = word_of(in_source_order("background", options.background, source, options.channels));
  if (source.channels % 2 != 0) return source;
  if (source.dtype != DType::UInt8)
    fail(ErrorCode::DType, "background needs uint8 pixels, got {}; use astype('uint8')", source.dtype);
  source.backdrop = color;
  return source;
}

// Refuses a crop that reaches outside, unless the options say what lies there.
bool overhangs(const Rect& crop, const Source& source, const PreprocessOptions& options) {
  constexpr double kMostPixels = 1 << 30;
  if (crop.lies_in(source.width, source.height)) return false;
  if (!options.fill && !options.border) {
    fail(ErrorCode::InvalidArgument,
         "crop of {} x {} pixels at ({}, {}) reaches outside the {} x {} image; give fill or border",
         crop.width, crop.height, crop.x, crop.y, source.width, source.height);
  }
  const double width = std::max<double>(crop.x + crop.width, source.width) - std::min(crop.x, 0.0);
  const double height = std::max<double>(crop.y + crop.height, source.height) - std::min(crop.y, 0.0);
  if (std::max(width, height) > kMaxSide || width * height > kMostPixels)
    fail(ErrorCode::Limit, "crop pads the image to {} x {} pixels, past the limit of {}", width, height,
         kMostPixels);
  return true;
}

// How the channels of the result come from those of a source.
struct Coloring {
  // Even a grey source has three channels to pick from once it is `surrounded` by a colour.
  Coloring(const Source& source, bool surrounded, const PreprocessOptions& options,
           const Quantization* quantization)
      : count(count_of(options.channels)),
        to_gray(source.has_colors() && options.channels == Channels::Gray) {
    for (int channel = 0; channel < std::ssize(rules()); ++channel) {
      rule_storage[channel] = rule_for(channel, options, quantization);
      fill[channel] = for_channel("fill", options.fill, channel, options.channels, 0);
      const bool is_reversed = source.is_bgr != (options.channels == Channels::Bgr);
      if (count == 3 && (source.has_colors() || surrounded))
        rule_storage[channel].source = is_reversed ? 2 - channel : channel;
    }
  }

  std::span<const ChannelRule> rules() const { return {rule_storage.data(), count}; }

  size_t count;
  bool to_gray;
  std::array<ChannelRule, 3> rule_storage;
  std::array<double, 3> fill{};
};

// Puts the fill through the same arithmetic as a pixel.
Tensor fill_pixel(Coloring coloring, DType dtype) {
  std::array<float, 3> fill{};
  for (int channel = 0; channel < 3; ++channel) {
    fill[channel] = static_cast<float>(coloring.fill[channel]);
    coloring.rule_storage[channel].source = channel;
  }
  const Shape shape{1, 1, 1, std::ssize(coloring.rules())};
  const Tensor given(TensorInfo::dense(DType::Float32, shape), Storage::borrow(fill.data(), sizeof(fill)));
  Tensor pixel = Tensor::empty(dtype, shape);
  resample(Source::batch(given), {.picture = {0, 0, 1, 1}, .rules = coloring.rules()}, pixel);
  return pixel;
}

// Crops and turns the source, or tells the resampling to. A crop of whole pixels is cut out before it is
// resized. Any other is a box in the whole picture, padded as far as the box reaches.
void select_crop(Source& source, const Transform& transform, const PreprocessOptions& options,
                 Resampling& resampling) {
  const bool is_whole = transform.crop.is_whole();
  const bool is_inside = transform.crop.lies_in(source.width, source.height);
  const Rect crop = transform.crop.turned(transform.quarter_turns, source.width, source.height);
  source.rotate_clockwise(transform.quarter_turns);
  PixelRegion window = crop.cover();
  if (!is_whole) {
    const int64_t left = std::min<int64_t>(window.x, 0);
    const int64_t top = std::min<int64_t>(window.y, 0);
    window = {left, top, std::max<int64_t>(window.x + window.width, source.width) - left,
              std::max<int64_t>(window.y + window.height, source.height) - top};
    resampling.box = {crop.x - static_cast<double>(left), crop.y - static_cast<double>(top), crop.width,
                      crop.height};
  }
  if (!is_inside) {
    resampling.surround = {window, options.border.value_or(Border::Constant),
                           in_source_order("fill", options.fill, source, options.channels)};
  } else if (is_whole) {
    source.crop(window);
  }
}

void paint_resized(Source source, const Transform& transform, const PreprocessOptions& options,
                   const Coloring& coloring, const Tensor& nhwc) {
  const PixelRegion& picture = transform.picture;
  const int64_t left = std::max<int64_t>(picture.x, 0);
  const int64_t top = std::max<int64_t>(picture.y, 0);
  const int64_t right = std::min<int64_t>(picture.x + picture.width, transform.width);
  const int64_t bottom = std::min<int64_t>(picture.y + picture.height, transform.height);
  std::optional<Tensor> padding;
  if (right - left < transform.width || bottom - top < transform.height)
    padding = fill_pixel(coloring, nhwc.dtype());

  Resampling resampling{options.filter,
                        {picture.x - left, picture.y - top, picture.width, picture.height},
                        coloring.rules(),
                        coloring.to_gray};
  select_crop(source, transform, options, resampling);
  resample(source, resampling, part_of(nhwc, left, top, right, bottom));

  if (!padding) return;
  pad(part_of(nhwc, 0, 0, transform.width, top), *padding);
  pad(part_of(nhwc, 0, top, left, bottom), *padding);
  pad(part_of(nhwc, right, top, transform.width, bottom), *padding);
  pad(part_of(nhwc, 0, bottom, transform.width, transform.height), *padding);
}

void paint(const Source& source, const Transform& transform, const PreprocessOptions& options,
           const Quantization* quantization, const Tensor& nhwc) {
  const Coloring coloring(source, overhangs(transform.crop, source, options), options, quantization);
  if (const std::optional<Homography>& warp = transform.warp) {
    const Border border = options.border.value_or(Border::Constant);
    return sample_warped(source, *warp,
                         {options.filter, border, coloring.fill, coloring.rules(), coloring.to_gray}, nhwc);
  }
  if (options.border && !options.framing.crop)
    fail(ErrorCode::InvalidArgument, "border is for a warp or a crop; padding takes fill");
  paint_resized(source, transform, options, coloring, nhwc);
}

}  // namespace

Shape preprocessed_shape(const Source& source, const PreprocessOptions& options) {
  return shape_of(transform_for(source.width, source.height, options.framing), options);
}

Preprocessed preprocess(const Source& source, const PreprocessOptions& options) {
  const Transform transform = transform_for(source.width, source.height, options.framing);
  Tensor result = result_for(shape_of(transform, options), options);

  const bool is_planar = options.layout == InputLayout::Nchw;
  const Quantization* quantization = result.info().quantization.get();
  if (quantization != nullptr && quantization->axis && *quantization->axis != (is_planar ? 1 : 3)) {
    fail(ErrorCode::Unsupported,
         "quantization must be for the whole tensor or along the channels, not axis {}", *quantization->axis);
  }
  const Tensor levels = result.with_quantization(nullptr);
  const Tensor nhwc = is_planar ? levels.view(views::move_axis(levels.info(), 1, 3)) : levels;
  const bool is_aliased = options.out && source.overlaps(nhwc);
  const Tensor canvas = is_aliased ? Tensor::empty(nhwc.dtype(), nhwc.shape()) : nhwc;
  paint(without_alpha(source, options), transform, options, quantization, canvas);
  if (is_aliased) assign(nhwc, canvas);
  return {options.out.value_or(std::move(result)), transform};
}

Tensor from_pixels(const Source& source) {
  PreprocessOptions options;
  options.layout = InputLayout::Nhwc;
  options.dtype = DType::UInt8;
  return reshape(preprocess(source, options).tensor, {source.height, source.width, 3});
}

}  // namespace tensorlane::vision
