#include "vision/instance_masks.h"

#include "vision/bindings/transform.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

// Gives the number of masks, or with a row that mask. All of them together may be more than the heap holds.
void bind_instance_masks(Call& call) {
  const Tensor coefficients = call.arg(0, "coefficients").tensor();
  const Tensor prototypes = call.arg(1, "prototypes").tensor();
  const Tensor boxes = call.arg(2, "boxes").tensor_or_numbers();
  const Value options = call.arg(3, "options").options({"transform", "retinaMasks"});
  const InstanceMasks masks(coefficients, prototypes, boxes,
                            {read_transform(options["transform"]), options["retinaMasks"].boolean(false)});
  const std::optional<int64_t> row = call.arg(4, "row").optional_integer();
  if (!row) return call.give_number(masks.size());
  const Tensor mask = masks.mask(*row);
  const PixelRegion region = masks.region(*row);
  const Record result = call.give_record();
  result["mask"].give(mask);
  result["x"].give_number(region.x);
  result["y"].give_number(region.y);
}

}  // namespace

EMSCRIPTEN_BINDINGS(instance_masks) { expose<bind_instance_masks>("instanceMasks"); }

}  // namespace tensorlane::bindings
