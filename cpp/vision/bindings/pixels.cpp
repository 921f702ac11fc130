#include "bindings/call.h"
#include "bindings/quantization.h"
#include "vision/bindings/image_options.h"
#include "vision/bindings/pixel_source.h"
#include "vision/bindings/transform.h"
#include "vision/preprocess.h"
#include "vision/resize.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

PerChannel read_per_channel(const Value& value) {
  return value.is_given() ? PerChannel(value.numbers()) : std::nullopt;
}

Framing read_framing(const Value& given) {
  Framing framing;
  if (given["crop"].is_given()) framing.crop = read_rect(given["crop"]);
  framing.rotate = given["rotate"].integer(0);
  framing.short_side = given["shortSide"].optional_integer();
  framing.long_side = given["longSide"].optional_integer();
  framing.width = given["width"].optional_integer();
  framing.height = given["height"].optional_integer();
  if (given["fit"].is_given()) framing.fit = given["fit"].choice<Fit>(kFitNames);
  framing.multiple_of = given["multipleOf"].optional_integer();
  if (const Value size = given["cropOrPad"].options({"width", "height"}); size.is_given()) {
    if (!size["width"].is_given() || !size["height"].is_given()) size.refuse("{ width, height }");
    framing.crop_or_pad = {size["width"].integer(), size["height"].integer()};
  }
  if (given["align"].is_given()) framing.align = given["align"].choice<Align>(kAlignNames);
  if (given["warp"].is_given()) framing.warp = Homography::invertible(given["warp"].tensor_or_numbers());
  return framing;
}

PreprocessOptions read_options(const Value& given, const Source& source) {
  given.options({"width",     "height", "shortSide", "longSide",     "fit",        "multipleOf",
                 "cropOrPad", "align",  "filter",    "fill",         "background", "crop",
                 "rotate",    "warp",   "border",    "channels",     "scale",      "mean",
                 "std",       "layout", "dtype",     "quantization", "out"});
  PreprocessOptions options;
  options.framing = read_framing(given);
  if (given["border"].is_given()) options.border = given["border"].choice<Border>(kernels::kBorderNames);
  options.filter = given["filter"].choice(kernels::kFilterNames, options.filter);
  options.channels = given["channels"].choice(kChannelsNames, options.channels);
  options.layout = given["layout"].choice(kInputLayoutNames, options.layout);
  options.fill = read_per_channel(given["fill"]);
  options.background = read_per_channel(given["background"]);
  if (given["scale"].is_given()) options.scale = given["scale"].number();
  options.mean = read_per_channel(given["mean"]);
  options.std = read_per_channel(given["std"]);
  options.out = given["out"].optional_target();
  options.dtype = given["dtype"].dtype(options.out ? options.out->dtype() : DType::Float32);
  if (given["quantization"].is_given()) {
    options.quantization =
        read_quantization(given["quantization"], *options.dtype, preprocessed_shape(source, options));
  }
  return options;
}

void bind_preprocess(Call& call) {
  PixelSource pixels(call.arg(0, "the source"));
  const Source& source = pixels.get();
  const PreprocessOptions options = read_options(call.arg(1, "options"), source);
  const auto [tensor, transform] = preprocess(source, options);
  const Record result = call.give_record();
  result["made"].give_unless(options.out, tensor);
  give_transform(result["placement"], transform);
}

template <Direction To>
void bind_map_coordinates(Call& call) {
  const Transform transform = read_transform(call.arg(1, "the transform"));
  call.give(map_coordinates(call.arg(0, "the points or boxes").tensor_or_numbers(), transform, To));
}

void bind_from_pixels(Call& call) { call.give(from_pixels(PixelSource(call.arg(0, "the source")).get())); }

ResizeOptions read_resize(const Value& options) {
  return {options["width"].integer(), options["height"].integer(),
          options["filter"].choice(kernels::kFilterNames, Filter::Bilinear), image_layout_in(options),
          options["alignCorners"].boolean(false)};
}

void bind_resize(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options =
      call.arg(1, "options").options({"width", "height", "filter", "layout", "alignCorners", "out"});
  const std::optional<Tensor> out = options["out"].optional_target();
  call.give_unless(out, resize(t, read_resize(options), out));
}

void bind_resize_argmax(Call& call) {
  const Tensor t = call.arg(0, "the scores").tensor();
  call.give(resize_argmax(
      t, read_resize(call.arg(1, "options").options({"width", "height", "layout", "alignCorners"}))));
}

}  // namespace

EMSCRIPTEN_BINDINGS(pixels) {
  expose<bind_preprocess>("preprocess");
  expose<bind_map_coordinates<Direction::ToSource>>("toSource");
  expose<bind_map_coordinates<Direction::ToTarget>>("toTarget");
  expose<bind_from_pixels>("fromPixels");
  expose<bind_resize>("resize");
  expose<bind_resize_argmax>("resizeArgmax");
}

}  // namespace tensorlane::bindings
