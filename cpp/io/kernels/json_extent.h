#pragma once

#include <cstdint>
#include <string_view>

namespace tensorlane::kernels {

// The most that a header's JSON is expected to have.
struct JsonBounds {
  int depth;
  // In each member of the outermost object:
  int64_t containers;
  int64_t commas;
};

struct JsonExtent {
  int depth = 0;
  // The members of the outermost object, and one more for each container or comma that one has too many.
  int64_t entries = 1;
};

// How much a parser would build from this text, whether or not it is JSON. It stops once it is too deep.
JsonExtent measure_json(std::string_view text, const JsonBounds& bounds);

}  // namespace tensorlane::kernels
