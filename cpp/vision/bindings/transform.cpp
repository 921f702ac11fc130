#include "vision/bindings/transform.h"

#include <cmath>

namespace tensorlane::bindings {
namespace {

using namespace vision;

void give_rect(Call& call, const Rect& rect) {
  const Record record = call.give_record();
  record["x"].give(rect.x);
  record["y"].give(rect.y);
  record["width"].give(rect.width);
  record["height"].give(rect.height);
}

// A user may have made or stored the record.
Rect read_placed(const Value& given) {
  const Rect rect = read_rect(given);
  const auto fits = [](double value) { return std::abs(value) <= kMaxSide; };
  if (!fits(rect.x) || !fits(rect.y) || !fits(rect.width) || !fits(rect.height) || rect.width <= 0 ||
      rect.height <= 0)
    given.refuse("that of a transform");
  return rect;
}

}  // namespace

Rect read_rect(const Value& rect) {
  rect.options({"x", "y", "width", "height"});
  return {rect["x"].number(), rect["y"].number(), rect["width"].number(), rect["height"].number()};
}

Transform read_transform(const Value& record) {
  if (!record.is(Tag::Record)) record.refuse("that of preprocess()");
  Transform transform{read_placed(record["crop"]), static_cast<int>(record["rotate"].integer() / 90 & 3),
                      read_placed(record["picture"]).cover(),
                      checked_side("width", record["target"]["width"].integer()),
                      checked_side("height", record["target"]["height"].integer())};
  if (record["warp"].is_given()) transform.warp = Homography::of(record["warp"].tensor_or_numbers());
  return transform;
}

void give_transform(Call& call, const Transform& transform) {
  const Record record = call.give_record();
  give_rect(record["crop"], transform.crop);
  record["rotate"].give(90.0 * transform.quarter_turns);
  give_rect(record["picture"], Rect::of(transform.picture));
  const Record target = record["target"].give_record();
  target["width"].give_number(transform.width);
  target["height"].give_number(transform.height);
  if (!transform.warp) return;
  record["warp"].give_list(3);
  for (size_t i = 0; i < 9; ++i) {
    if (i % 3 == 0) call.give_list(3);
    call.give(transform.warp->entries[i]);
  }
}

}  // namespace tensorlane::bindings
