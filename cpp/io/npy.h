#pragma once

// NumPy's .npy: a magic number, a version, the length of a header, that header, and the elements. The header
// is a Python dict such as
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }

#include <string>
#include <string_view>

#include "io/read_plan.h"

namespace tensorlane::io {

// From the first 12 bytes or more of a file of `size`.
HeaderPlace locate_npy_header(std::string_view head, int64_t size);

// `header` is a file up to the end that locate_npy_header() gave. Its text is parsed, and never evaluated.
// Refuses a file in which another number of bytes follows than the array takes.
StoredArray parse_npy_header(std::string_view header, int64_t bytes_after);

// All that precedes the elements in a file of version 1.0, as NumPy itself writes it. The format must be one
// from encode_file_elements().
std::string npy_header(const ElementFormat& elements);

}  // namespace tensorlane::io
