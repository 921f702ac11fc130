#pragma once

// The header of NumPy's .npy format, whose text is a Python dict such as
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }

#include <string>
#include <string_view>

#include "io/file_elements.h"

namespace tensorlane::io {

// Parses the text, and never evaluates it. The format's size in bytes is at most kMaxCount.
StoredFormat parse_npy_header(std::string_view text);

// All that precedes the elements in a file of version 1.0, as NumPy itself writes it. The format must be one
// from encode_stored().
std::string npy_header(const StoredFormat& stored);

}  // namespace tensorlane::io
