#pragma once

#include "bindings/call.h"
#include "core/layout.h"

namespace tensorlane::bindings {

// One number for both sides, or { width, height }.
Size2d read_size(const Value& value);

// `spec`, whose dtype and shape are settled, with the other fields that `options` holds. Null clears a field.
TensorInfo describe_with(LayoutSpec spec, const Value& options);

// Gives `t` as the new state of a handle: see changeInPlace() in js/src/runtime/in-place.ts.
void give_changed(Call& call, const Tensor& before, const Tensor& after);

}  // namespace tensorlane::bindings
