#pragma once

// Options that several image ops have.

#include <optional>
#include <vector>

#include "bindings/value.h"
#include "vision/image_axes.h"

namespace tensorlane::bindings {

std::optional<vision::ImageLayout> image_layout_in(const Value& options);

// One value of any kind, or several numbers. By default 0.
std::vector<Scalar> fill_in(const Value& options);

}  // namespace tensorlane::bindings
