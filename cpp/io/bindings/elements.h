#pragma once

#include <span>

#include "bindings/call.h"
#include "io/read_plan.h"

namespace tensorlane::bindings {

// The first argument. It is borrowed from the call, and so outlives the tensor that array() returns.
std::span<const std::byte> bytes_argument(const Call& call);

io::ElementFormat read_element_format(const Value& format);
io::Selection read_selection(const Value& options);

void give_format(Call& call, const io::ElementFormat& format);
void give_stored(Call& call, const io::StoredArray& array);
void give_header_place(Call& call, const io::HeaderPlace& place);

}  // namespace tensorlane::bindings
