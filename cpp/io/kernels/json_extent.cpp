#include "io/kernels/json_extent.h"

#include <algorithm>

namespace tensorlane::kernels {

JsonExtent measure_json(std::string_view text, const JsonBounds& bounds) {
  JsonExtent extent;
  int depth = 0;
  JsonBounds left = bounds;
  for (size_t at = 0; at < text.size() && depth <= bounds.depth; ++at) {
    const char next = text[at];
    if (next == '"') {
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    } else if (next == '[' || next == '{') {
      extent.depth = std::max(extent.depth, ++depth);
      if (depth > 1 && --left.containers < 0) ++extent.entries;
    } else if (next == ']' || next == '}') {
      depth = std::max(depth - 1, 0);
    } else if (next == ',') {
      if (depth == 1) left = bounds;
      if (depth == 1 || --left.commas < 0) ++extent.entries;
    }
  }
  return extent;
}

}  // namespace tensorlane::kernels
