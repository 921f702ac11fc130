#pragma once

// NumPy's .npy: a magic number, a version, the length of a header, that header, and the elements. The header
// is a Python dict such as
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }

#include <string>
#include <string_view>

#include "io/file_elements.h"

namespace tensorlane::io {

// From the first 12 bytes or more of a file of `size`.
HeaderPlace locate_npy_header(std::string_view head, int64_t size);

// Refuses a file in which another number of bytes follows the header than its format takes.
void require_npy_elements(const ElementFormat& format, int64_t bytes);

// Parses the text, and never evaluates it. The format's size in bytes is at most kMaxCount.
ElementFormat parse_npy_header(std::string_view text);

// All that precedes the elements in a file of version 1.0, as NumPy itself writes it. The format must be one
// from encode_file_elements().
std::string npy_header(const ElementFormat& elements);

}  // namespace tensorlane::io
