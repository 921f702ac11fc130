#include "io/kernels/json_extent.h"

#include <algorithm>

namespace tensorlane::kernels {

JsonExtent measure_json(std::string_view text, int deepest) {
  JsonExtent extent;
  int depth = 0;
  for (size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    const char next = text[at];
    if (next == '"') {
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    } else if (next == '[' || next == '{') {
      extent.depth = std::max(extent.depth, ++depth);
      ++extent.values;
    } else if (next == ']' || next == '}') {
      depth = std::max(depth - 1, 0);
    } else if (next == ',') {
      ++extent.values;
    }
  }
  return extent;
}

}  // namespace tensorlane::kernels
