#include "bindings/call.h"
#include "vision/bindings/image_options.h"
#include "vision/estimate_transform.h"
#include "vision/warp.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

Filter filter_in(const Value& options) {
  return options["filter"].choice(std::span(kernels::kFilterNames).first(3), Filter::Bilinear);
}

Border border_in(const Value& options) {
  return options["border"].choice(kernels::kBorderNames, Border::Constant);
}

void bind_warp(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Homography map = Homography::invertible(call.arg(1, "the matrix").tensor_or_numbers());
  const Value options =
      call.arg(2, "options").options({"width", "height", "filter", "border", "fill", "layout"});
  call.give(warp(t, map,
                 {options["width"].integer(), options["height"].integer(), fill_in(options),
                  filter_in(options), border_in(options), image_layout_in(options)}));
}

void bind_grid_sample(Call& call) {
  const Tensor t = call.arg(0, "the image").tensor();
  const Tensor grid = call.arg(1, "the grid").tensor_or_numbers();
  const Value options = call.arg(2, "options").options({"filter", "border", "alignCorners"});
  call.give(
      grid_sample(t, grid, filter_in(options), border_in(options), options["alignCorners"].boolean(false)));
}

void bind_estimate_transform(Call& call) {
  const Tensor from = call.arg(0, "from").tensor_or_numbers();
  const Tensor to = call.arg(1, "to").tensor_or_numbers();
  call.give(estimate_transform(from, to, call.arg(2, "kind").choice<TransformKind>(kTransformKindNames))
                .to_tensor());
}

void bind_rotation_matrix(Call& call) {
  const Value options = call.arg(0, "options").options({"x", "y", "degrees", "scale"});
  const Point centre{options["x"].number(), options["y"].number()};
  const double degrees = options["degrees"].number();
  call.give(Homography::rotation(centre, degrees, options["scale"].number(1)).to_tensor());
}

void bind_transform_points(Call& call) {
  const Tensor points = call.arg(0, "points").tensor_or_numbers();
  call.give(transform_points(points, Homography::of(call.arg(1, "the matrix").tensor_or_numbers())));
}

}  // namespace

EMSCRIPTEN_BINDINGS(warps) {
  expose<bind_warp>("warp");
  expose<bind_grid_sample>("gridSample");
  expose<bind_estimate_transform>("estimateTransform");
  expose<bind_rotation_matrix>("rotationMatrix");
  expose<bind_transform_points>("transformPoints");
}

}  // namespace tensorlane::bindings
