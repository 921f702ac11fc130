#pragma once

// NumPy's description of an item: a string such as '<f4', or for a structured array a list of fields, each
// (name, descr) or (name, descr, shape). Fields follow one another, and those without a name are padding.

#include <string>
#include <vector>

#include "io/file_elements.h"
#include "io/python_literal.h"

namespace tensorlane::io {

struct ItemType {
  // Void and Time are bytes whose dtype the caller must name. No tensor holds a Foreign one.
  enum class Kind : uint8_t { Plain, Complex, Void, Time, Foreign, Record };

  Kind kind = Kind::Plain;
  // Its shape is that of a field which is an array. Of a complex number it describes each half.
  ElementFormat elements = {};
  int64_t bytes = 0;  // Of one element of that shape.
  std::string spelling = {};
  std::vector<ItemType> fields = {};

  // As a field of a record.
  std::string name = {};
  int64_t offset = 0;
};

// Refuses objects, and whatever has no known size.
ItemType parse_descr(LiteralScanner& scanner);

// The bytes of `shape` items of this size. Refuses more than kMaxCount, with empty extents counted as one.
int64_t checked_bytes(int64_t item_bytes, const Shape& shape);

// Refuses a dtype that NumPy lacks.
std::string descr_of(const ElementFormat& elements);

[[noreturn]] void refuse_foreign(std::string_view spelling);

}  // namespace tensorlane::io
