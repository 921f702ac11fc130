#include "bindings/call.h"
#include "regions/components.h"
#include "regions/contours.h"

namespace tensorlane::bindings {
namespace {

using namespace regions;

void bind_connected_components(Call& call) {
  const Tensor mask = call.arg(0, "the mask").tensor();
  const Value options = call.arg(1, "options").options({"connectivity"});
  const Components found = connected_components(mask, options["connectivity"].integer(8));
  const Record result = call.give_record();
  result["count"].give_number(found.count);
  result["labels"].give(found.labels);
  result["boxes"].give(found.boxes);
  result["areas"].give(found.areas);
  result["centroids"].give(found.centroids);
}

void bind_find_contours(Call& call) {
  const Tensor mask = call.arg(0, "the mask").tensor();
  const Contours contours(mask, call.arg(1, "options").options({"holes"})["holes"].boolean(false));
  call.give_list(contours.size());
  for (size_t i = 0; i < contours.size(); ++i) call.give(contours[i]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(regions) {
  expose<bind_connected_components>("connectedComponents");
  expose<bind_find_contours>("findContours");
}

}  // namespace tensorlane::bindings
