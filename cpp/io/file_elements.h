#pragma once

// Elements as files store them. Bytes travel as uint8 tensors of rank 1.

#include <span>
#include <string>
#include <string_view>

#include "core/tensor.h"

namespace tensorlane::io {

struct ElementFormat {
  DType dtype = DType::Float32;
  Shape shape = {};
  int reversed_axes = 0;  // So many of the first axes are in column-major order.
  bool is_big_endian = false;

  // A string fills `string_length` units, padded with zeros. A unit is a byte, or else a UTF-32 code point.
  bool is_utf32 = false;
  int64_t string_length = 0;

  // A packed dtype has a byte for each element.
  int64_t item_bytes() const {
    return dtype == DType::String ? string_length * unit_bytes() : bytes_for(dtype, 1);
  }
  int unit_bytes() const { return is_utf32 ? 4 : 1; }
};

struct FileElements {
  ElementFormat format;
  Tensor bytes;
};

// Where a file's header lies, or else why the file is of some other format.
struct HeaderPlace {
  std::string foreign_cause;
  int64_t start = 0;
  int64_t end = 0;
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A copy, as uint8.
Tensor byte_tensor(std::string_view text);

// Text from a file, in quotes, and cut to a length that suits a message.
std::string quoted(std::string_view text);

// An unsigned number of up to 8 bytes.
uint64_t little_endian(std::string_view bytes);

// The bytes of a row-major tensor.
inline std::span<std::byte> byte_span(const Tensor& t) {
  return {t.bytes(), static_cast<size_t>(t.info().byte_size())};
}

// A row-major tensor. It takes over `bytes`, which must be aligned, and changes them in place where that
// saves a copy.
Tensor decode_file_elements(const Tensor& bytes, const ElementFormat& format);

// Row-major and little-endian, and a view of `t` where that is how it lies already. Strings become UTF-32
// if all are text, and otherwise stay bytes.
FileElements encode_file_elements(const Tensor& t);

// As encode_file_elements(), but a view of numbers is not copied: `bytes` is then `t` itself.
FileElements prepare_file_elements(const Tensor& t);

// The next bytes of prepared elements, about `bytes` of them. `done` is the size of all earlier pieces.
Tensor next_file_piece(const Tensor& elements, int64_t done, int64_t bytes);

}  // namespace tensorlane::io
