#include "bindings/call.h"
#include "bindings/quantization.h"
#include "vision/bindings/image_options.h"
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
  given.options({"width", "height", "shortSide", "fit", "filter", "fill", "crop", "rotate", "warp", "border",
                 "channels", "scale", "mean", "std", "layout", "dtype", "quantization", "out"});
  PreprocessOptions options;
  Framing& framing = options.framing;
  if (given["crop"].is_given()) framing.crop = read_region(given["crop"]);
  framing.rotate = given["rotate"].integer(0);
  framing.short_side = given["shortSide"].optional_integer();
  framing.width = given["width"].optional_integer();
  framing.height = given["height"].optional_integer();
  if (given["fit"].is_given()) framing.fit = given["fit"].choice<Fit>(kFitNames);
  if (given["warp"].is_given()) framing.warp = Homography::invertible(given["warp"].tensor_or_numbers());
  if (given["border"].is_given()) options.border = given["border"].choice<Border>(kernels::kBorderNames);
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

void give_region(Call& call, const PixelRegion& region) {
  const Record record = call.give_record();
  record["x"].give_number(region.x);
  record["y"].give_number(region.y);
  record["width"].give_number(region.width);
  record["height"].give_number(region.height);
}

void give_transform(Call& call, const Transform& transform) {
  const Record record = call.give_record();
  give_region(record["crop"], transform.crop);
  record["rotate"].give(90.0 * transform.quarter_turns);
  give_region(record["picture"], transform.picture);
  if (!transform.warp) return;
  record["warp"].give_list(3);
  for (size_t i = 0; i < 9; ++i) {
    if (i % 3 == 0) call.give_list(3);
    call.give(transform.warp->entries[i]);
  }
}

Transform read_transform(const Value& record) {
  Transform transform{read_region(record["crop"]), static_cast<int>(record["rotate"].integer() / 90),
                      read_region(record["picture"])};
  if (record["warp"].is_given()) transform.warp = Homography::of(record["warp"].tensor_or_numbers());
  return transform;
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
