#include "vision/rgba.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "bindings/call.h"
#include "core/views.h"
#include "vision/bindings/image_options.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

// In a list, opaque colours may stand beside translucent ones.
Tensor read_palette(const Value& palette) {
  if (palette.is(Tag::Tensor)) return palette.tensor();
  constexpr std::string_view kExpected = "a list of [r, g, b] or [r, g, b, a], or such a tensor";
  if (!palette.is(Tag::List)) palette.refuse(kExpected);
  const std::vector<Value> entries = palette.list();
  Tensor colors = Tensor::empty(DType::Float64, {std::ssize(entries), 4});
  auto* next = colors.data<double>();
  for (const Value& entry : entries) {
    std::vector<double> color =
        entry.is(Tag::List) || entry.is(Tag::Array) ? entry.numbers() : std::vector<double>();
    if (color.size() == 3) color.push_back(255);
    if (color.size() != 4) palette.refuse(kExpected);
    next = std::ranges::copy(color, next).out;
  }
  return colors;
}

// `tables` has the colours of all but the first of these. They come from JavaScript, because static data
// would be part of the core.
constexpr std::array<std::string_view, 4> kColormapNames = {"gray", "viridis", "turbo", "inferno"};

Tensor shade_by(const Tensor& image, const Value& options, const Value& tables) {
  constexpr size_t kTableBytes = 3 * 256;
  Shading shading;
  if (const Value range = options["range"]; range.is_given()) {
    const std::vector<double> ends = range.numbers();
    if (ends.size() != 2 || !std::isfinite(ends[0]) || !std::isfinite(ends[1]) || ends[0] == ends[1])
      range.refuse("two different finite numbers");
    shading.range = {ends[0], ends[1]};
  }
  const auto colormap = options["colormap"].choice<size_t>(kColormapNames, 0);
  if (colormap == 0) return shade(image, shading);
  const Tensor colors = tables.array();
  shading.colormap = {colors.data<uint8_t>() + (colormap - 1) * kTableBytes, kTableBytes};
  return shade(image, shading);
}

Tensor paint(Tensor image, const Value& options, const Value& tables) {
  if (const std::optional<ImageLayout> layout = image_layout_in(options)) {
    image.require_computable();
    const bool has_batch_axis = layout == ImageLayout::Nhwc || layout == ImageLayout::Nchw;
    if (image.rank() == 4 && image.shape()[0] == 1 && !has_batch_axis)
      image = image.view(views::select(image.info(), 0, 0));
    image = image.view(ImageAxes::of(image.shape(), layout).as_nhwc(image.info()));
  }
  const bool is_shaded = options["range"].is_given() || options["colormap"].is_given();
  if (!options["palette"].is_given()) return is_shaded ? shade_by(image, options, tables) : to_rgba(image);
  if (is_shaded) options["palette"].refuse("left out with range or colormap");
  return paint_labels(image, read_palette(options["palette"]));
}

void bind_to_image_data(Call& call) {
  const Tensor image = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"palette", "range", "colormap", "layout"});
  const Tensor rgba = paint(image, options, call.arg(2, "colormap"));
  const Record result = call.give_record();
  result["bytes"].give_array(rgba);
  result["height"].give_number(rgba.shape()[0]);
  result["width"].give_number(rgba.shape()[1]);
}

// Gives nothing if the two are different pictures.
void bind_straight_colors(Call& call) {
  const Tensor drawn = call.arg(0, "the canvas").array();
  const Tensor stored = call.arg(1, "the frame").array();
  const std::optional<Tensor> rgba = straight_colors(drawn, stored, call.arg(2, "its format").boolean(false));
  rgba ? call.give_array(*rgba) : call.give_undefined();
}

}  // namespace

EMSCRIPTEN_BINDINGS(rgba) {
  expose<bind_to_image_data>("toImageData");
  expose<bind_straight_colors>("readPixels");
}

}  // namespace tensorlane::bindings
