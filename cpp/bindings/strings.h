#pragma once

#include "bindings/call.h"

namespace tensorlane::bindings {

// A string tensor from JavaScript strings, which become UTF-8, and Uint8Arrays, which stay as they are.
Tensor read_strings(const std::vector<Value>& values, const Shape& shape);

// Gives an element as a string, or refuses it.
void give_text(Call& call, std::string_view text);

}  // namespace tensorlane::bindings
