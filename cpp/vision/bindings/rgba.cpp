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

// Gives the bytes, and their shape.
void bind_to_image_data(Call& call) {
  const Tensor image = call.arg(0, "the image").tensor();
  const Value palette = call.arg(1, "options").options({"palette"})["palette"];
  const Tensor rgba = palette.is_given() ? paint_labels(image, read_palette(palette)) : to_rgba(image);
  call.give_list(2);
  call.give_array(rgba);
  call.give(rgba.shape());
}

}  // namespace

EMSCRIPTEN_BINDINGS(rgba) { expose<bind_to_image_data>("toImageData"); }

}  // namespace tensorlane::bindings
