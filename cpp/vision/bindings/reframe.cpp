#include "vision/reframe.h"

#include "bindings/call.h"
#include "vision/bindings/image_options.h"

namespace tensorlane::bindings {
namespace {

void bind_crop_or_pad(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"width", "height", "fill", "layout"});
  const int64_t width = options["width"].integer();
  const int64_t height = options["height"].integer();
  call.give(vision::crop_or_pad(t, width, height, fill_in(options), image_layout_in(options)));
}

void bind_rot90(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const int64_t turns = call.arg(1, "turns").integer(1);
  call.give(vision::rot90(t, turns, image_layout_in(call.arg(2, "options").options({"layout"}))));
}

}  // namespace

EMSCRIPTEN_BINDINGS(reframe) {
  expose<bind_crop_or_pad>("cropOrPad");
  expose<bind_rot90>("rot90");
}

}  // namespace tensorlane::bindings
