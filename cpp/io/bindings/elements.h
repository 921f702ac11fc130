#pragma once

#include <span>

#include "bindings/call.h"
#include "io/file_elements.h"

namespace tensorlane::bindings {

// The first argument. It is borrowed from the call, and so outlives the tensor that array() returns.
std::span<const std::byte> bytes_argument(const Call& call);

void give_format(Call& call, const io::ElementFormat& format);
void give_header_place(Call& call, const io::HeaderPlace& place);

}  // namespace tensorlane::bindings
