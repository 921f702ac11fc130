#pragma once

// A transform as the plain record that JavaScript keeps.

#include "bindings/call.h"
#include "vision/framing.h"

namespace tensorlane::bindings {

vision::Rect read_rect(const Value& rect);
vision::Transform read_transform(const Value& record);
void give_transform(Call& call, const vision::Transform& transform);

}  // namespace tensorlane::bindings
