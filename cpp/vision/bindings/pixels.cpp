#include "bindings/call.h"
#include "bindings/quantization.h"
#include "vision/bindings/pixel_source.h"
#include "vision/preprocess.h"
#include "vision/resize.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

PixelRegion read_region(const Value& region) {
  region.options({"x", "y", "width", "height"});
  return {region["x"].integer(), region["y"].integer(), region["width"].integer(),
          region["height"].integer()};
}

PerChannel read_per_channel(const Value& value) {
  return value.is_given() ? PerChannel(value.numbers()) : std::nullopt;
}

PreprocessOptions read_options(const Value& given, const Source& source) {
  given.options({"width", "height", "shortSide", "fit", "filter", "fill", "crop", "rotate", "channels",
                 "scale", "mean", "std", "layout", "dtype", "quantization", "out"});
  PreprocessOptions options;
  Framing& framing = options.framing;
  if (given["crop"].is_given()) framing.crop = read_region(given["crop"]);
  framing.rotate = given["rotate"].integer(0);
  framing.short_side = given["shortSide"].optional_integer();
  framing.width = given["width"].optional_integer();
  framing.height = given["height"].optional_integer();
  if (given["fit"].is_given()) framing.fit = given["fit"].choice<Fit>(kFitNames);
  options.filter = given["filter"].choice(kernels::kFilterNames, options.filter);
  options.channels = given["channels"].choice(kChannelsNames, options.channels);
  options.layout = given["layout"].choice(kInputLayoutNames, options.layout);
  options.fill = read_per_channel(given["fill"]);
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

Dims list_of(const PixelRegion& region) { return {region.x, region.y, region.width, region.height}; }

// Gives the tensor, then the crop, the degrees and the picture of its transform.
void bind_preprocess(Call& call) {
  PixelSource pixels(call.arg(0, "the source"));
  const Source& source = pixels.get();
  const PreprocessOptions options = read_options(call.arg(1, "options"), source);
  const auto [tensor, transform] = preprocess(source, options);
  call.give_list(4);
  call.give_unless(options.out, tensor);
  call.give(list_of(transform.crop));
  call.give(90.0 * transform.quarter_turns);
  call.give(list_of(transform.picture));
}

template <Direction To>
void bind_map_coordinates(Call& call) {
  const Transform transform{read_region(call.arg(1, "crop")),
                            static_cast<int>(call.arg(2, "rotate").integer() / 90),
                            read_region(call.arg(3, "picture"))};
  call.give(map_coordinates(call.arg(0, "the points or boxes").tensor(), transform, To));
}

void bind_from_pixels(Call& call) { call.give(from_pixels(PixelSource(call.arg(0, "the source")).get())); }

void bind_resize(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"width", "height", "filter", "layout"});
  const int64_t width = options["width"].integer();
  call.give(resize(t, width, options["height"].integer(),
                   options["filter"].choice(kernels::kFilterNames, Filter::Bilinear),
                   image_layout_in(options)));
}

void bind_resize_argmax(Call& call) {
  const Tensor t = call.arg(0, "the scores").tensor();
  const Value options = call.arg(1, "options").options({"width", "height", "layout"});
  const int64_t width = options["width"].integer();
  call.give(resize_argmax(t, width, options["height"].integer(), image_layout_in(options)));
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
