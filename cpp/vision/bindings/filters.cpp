#include "vision/filters.h"

#include "bindings/call.h"
#include "bindings/tensor_info.h"
#include "vision/bindings/image_options.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

Border border_in(const Value& options) {
  return options["border"].choice(kernels::kBorderNames, Border::Reflect);
}

void bind_gaussian_blur(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"sigma", "size", "border", "layout"});
  const Value size = options["size"];
  call.give(gaussian_blur(t, options["sigma"].number(0),
                          size.is_given() ? std::optional(read_size(size)) : std::nullopt, border_in(options),
                          image_layout_in(options)));
}

void bind_box_blur(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"size", "border", "layout"});
  call.give(box_blur(t, read_size(options["size"]), border_in(options), image_layout_in(options)));
}

template <Tensor (*Filter)(const Tensor&, Size2d, std::optional<ImageLayout>)>
void bind_morphology(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Value options = call.arg(1, "options").options({"size", "layout"});
  call.give(Filter(t, read_size(options["size"]), image_layout_in(options)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(filters) {
  expose<bind_gaussian_blur>("gaussianBlur");
  expose<bind_box_blur>("boxBlur");
  expose<bind_morphology<dilate>>("dilate");
  expose<bind_morphology<erode>>("erode");
}

}  // namespace tensorlane::bindings
