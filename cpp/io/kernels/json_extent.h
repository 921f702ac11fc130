#pragma once

#include <cstdint>
#include <string_view>

namespace tensorlane::kernels {

struct JsonExtent {
  int depth = 0;
  int64_t values = 0;  // An empty array or object counts twice.
};

// How much a parser would build from this text, whether or not it is JSON. It stops once past `deepest`.
JsonExtent measure_json(std::string_view text, int deepest);

}  // namespace tensorlane::kernels
