#pragma once

// From an array in a file, and the part of it that is wanted, to the bytes that hold that part.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index_spec.h"
#include "io/file_elements.h"
#include "io/kernels/gather_bytes.h"

namespace tensorlane::io {

struct StoredArray {
  ElementFormat format;
  // NumPy's descr as a Python literal, if the items are not just those of `format`.
  std::string descr;
};

struct Selection {
  std::optional<Slice> rows = {};
  std::vector<std::string_view> field = {};  // A name for each level of records.
  bool takes_pairs = false;
  // What void items hold. `dtype` must fit any items, and `void_dtype` is passed over for others.
  std::optional<DType> dtype = {};
  std::optional<DType> void_dtype = {};
  // Describes records as their bytes, where a read would refuse them.
  bool is_for_info = false;
};

// `count` ranges of `length` bytes, each `step` after the last.
struct Spans {
  int64_t start = 0;
  int64_t length = 0;
  int64_t step = 0;
  int64_t count = 1;
};

// Positions count from the array's first byte.
struct ReadPlan {
  ElementFormat format;  // Of the wanted bytes, once they are gathered.
  kernels::BytePattern wanted;
  Spans spans = {};  // What to read. Short gaps are read too, since a request costs more.
  std::optional<std::vector<std::string>> fields = {};
};

// Zero-width strings take no room in a file, so its size is no bound on their number.
void check_empty_strings(const Shape& shape);

// A refusal names the option that would avoid it.
ReadPlan plan_read(const StoredArray& array, const Selection& selection);

}  // namespace tensorlane::io
