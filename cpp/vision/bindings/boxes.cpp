#include "vision/boxes.h"

#include "bindings/call.h"
#include "vision/assignment.h"

namespace tensorlane::bindings {
namespace {

using namespace vision;

void bind_convert_boxes(Call& call) {
  const Tensor boxes = call.arg(0, "boxes").tensor();
  const auto from = call.arg(1, "from").choice<BoxFormat>(kernels::kBoxFormatNames);
  call.give(convert_boxes(boxes, from, call.arg(2, "to").choice<BoxFormat>(kernels::kBoxFormatNames)));
}

void bind_box_iou(Call& call) {
  const Tensor a = call.arg(0, "the first boxes").tensor();
  call.give(box_iou(a, call.arg(1, "the second boxes").tensor()));
}

void bind_nms(Call& call) {
  const Tensor boxes = call.arg(0, "boxes").tensor();
  const Tensor scores = call.arg(1, "scores").tensor();
  const Value given = call.arg(2, "options").options({"iouThreshold", "scoreThreshold", "classes", "limit"});
  NmsOptions options{.iou_threshold = given["iouThreshold"].number(), .limit = given["limit"].limit()};
  if (given["scoreThreshold"].is_given()) options.score_threshold = given["scoreThreshold"].number();
  if (given["classes"].is_given()) options.classes = given["classes"].tensor();
  call.give(nms(boxes, scores, options));
}

void bind_linear_sum_assignment(Call& call) {
  const Tensor cost = call.arg(0, "cost").tensor_or_numbers();
  const Value options = call.arg(1, "options").options({"maximize"});
  const Assignment pairs = linear_sum_assignment(cost, options["maximize"].boolean(false));
  const Record result = call.give_record();
  result["rows"].give(pairs.rows);
  result["columns"].give(pairs.columns);
}

}  // namespace

EMSCRIPTEN_BINDINGS(boxes) {
  expose<bind_convert_boxes>("convertBoxes");
  expose<bind_box_iou>("boxIou");
  expose<bind_nms>("nms");
  expose<bind_linear_sum_assignment>("linearSumAssignment");
}

}  // namespace tensorlane::bindings
