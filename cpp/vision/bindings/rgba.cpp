#include "vision/rgba.h"

#include <algorithm>
#include <vector>

#include "bindings/call.h"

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

void bind_to_image_data(Call& call) {
  const Tensor image = call.arg(0, "the image").tensor();
  const Value palette = call.arg(1, "options").options({"palette"})["palette"];
  const Tensor rgba = palette.is_given() ? paint_labels(image, read_palette(palette)) : to_rgba(image);
  const Record result = call.give_record();
  result["bytes"].give_array(rgba);
  result["height"].give_number(rgba.shape()[0]);
  result["width"].give_number(rgba.shape()[1]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(rgba) { expose<bind_to_image_data>("toImageData"); }

}  // namespace tensorlane::bindings
