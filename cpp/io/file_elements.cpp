#include "io/file_elements.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/utf8.h"
#include "core/views.h"
#include "io/kernels/encodings.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/strings.h"

namespace tensorlane::io {
namespace {

Tensor bytes_of(const Tensor& row_major) {
  TensorInfo info = TensorInfo::dense(DType::UInt8, {row_major.info().byte_size()});
  info.offset = row_major.bytes() - row_major.storage().data();
  return {std::move(info), row_major.storage()};
}

template <class Unit>
std::basic_string_view<Unit> without_padding(const std::byte* item, int64_t length) {
  std::basic_string_view text(reinterpret_cast<const Unit*>(item), static_cast<size_t>(length));
  while (text.ends_with(Unit{0})) text.remove_suffix(1);
  return text;
}

Tensor decode_strings(const Tensor& bytes, const Shape& shape, const ElementFormat& format) {
  const Tensor items = format.is_utf32 ? clone(bytes) : bytes;
  if (format.is_utf32 && format.is_big_endian) kernels::swap_bytes(byte_span(items), format.unit_bytes());
  std::byte* item = items.bytes();
  std::vector<std::string_view> texts(static_cast<size_t>(checked_count(shape)));
  for (std::string_view& text : texts) {
    if (format.is_utf32) {
      // In place: no code point is longer in UTF-8, so the writing never overtakes the reading.
      auto* utf8 = reinterpret_cast<char*>(item);
      const auto size = utf32_to_utf8(utf8, without_padding<char32_t>(item, format.string_length));
      if (!size) fail(ErrorCode::Format, "string {} is not well-formed Unicode", &text - texts.data());
      text = {utf8, *size};
    } else {
      text = without_padding<char>(item, format.string_length);
    }
    item += format.item_bytes();
  }
  return from_strings(texts, shape);
}

FileElements encode_strings(const Tensor& t) {
  const std::vector<std::string_view> texts = strings_of(t);
  bool is_text = true;
  size_t most_bytes = 1;
  size_t most_points = 1;
  for (const std::string_view& text : texts) {
    if (text.ends_with('\0')) {
      fail(ErrorCode::InvalidArgument,
           "string {} ends in a zero byte, which NumPy would drop; save it as uint8", &text - texts.data());
    }
    const std::optional<size_t> points = utf8_to_utf32(nullptr, text);
    is_text = is_text && points;
    most_bytes = std::max(most_bytes, text.size());
    most_points = std::max(most_points, points.value_or(0));
  }
  const ElementFormat format{.dtype = DType::String,
                             .shape = t.shape(),
                             .is_utf32 = is_text,
                             .string_length = static_cast<int64_t>(is_text ? most_points : most_bytes)};
  const Tensor items = zeros({t.size(), format.item_bytes()}, DType::UInt8);
  std::byte* item = items.bytes();
  for (const std::string_view text : texts) {
    if (is_text) {
      utf8_to_utf32(reinterpret_cast<char32_t*>(item), text);
    } else {
      text.copy(reinterpret_cast<char*>(item), text.size());
    }
    item += format.item_bytes();
  }
  return {format, bytes_of(items)};
}

}  // namespace

Tensor byte_tensor(std::string_view text) {
  Tensor bytes = Tensor::empty(DType::UInt8, {std::ssize(text)});
  text.copy(bytes.storage().as<char>(), text.size());
  return bytes;
}

std::string quoted(std::string_view text) {
  constexpr size_t kMostBytes = 100;
  if (text.size() <= kMostBytes) return format("'{}'", {text});
  size_t end = kMostBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a character.
  return format("'{}...'", {text.substr(0, end)});
}

uint64_t little_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
  return value;
}

Tensor decode_file_elements(const Tensor& bytes, const ElementFormat& format) {
  // Column-major elements are the row-major ones of the reversed shape.
  Shape shape = format.shape;
  const auto reverse = [&](Dims& dims) { std::reverse(dims.begin(), dims.begin() + format.reversed_axes); };
  reverse(shape);
  const bool is_string = format.dtype == DType::String;
  Tensor t = is_string ? decode_strings(bytes, shape, format)
                       : view_bytes(bytes, is_packed(format.dtype) ? DType::UInt8 : format.dtype, shape);
  if (format.reversed_axes > 1) {
    TensorInfo transposed = t.info();
    reverse(transposed.shape);
    reverse(transposed.strides);
    t = clone(t.view(std::move(transposed)));
  }
  if (is_packed(format.dtype)) return astype(t, format.dtype, {.overflow = Overflow::Wrap});

  // These may write to `bytes`, so they follow every allocation: a call that found no room is run again.
  const int width = width_of(format.dtype);
  if (format.is_big_endian && !is_string && width > 1) kernels::swap_bytes(byte_span(t), width);
  if (format.dtype == DType::Bool) kernels::normalize_bools(byte_span(t));
  return t;
}

FileElements prepare_file_elements(const Tensor& t) {
  t.require_unquantized();
  if (t.dtype() == DType::String) return encode_strings(t);
  return {{.dtype = t.dtype(), .shape = t.shape()}, t};
}

FileElements encode_file_elements(const Tensor& t) {
  FileElements elements = prepare_file_elements(t);
  elements.bytes = bytes_of(contiguous(elements.bytes));
  return elements;
}

Tensor next_file_piece(const Tensor& elements, int64_t done, int64_t bytes) {
  TensorInfo info =
      views::expand_dims(views::squeeze(elements.info()), elements.size() == 1 ? Dims{0} : Dims{});
  for (;;) {
    const int64_t row_bytes = info.byte_size() / info.shape[0];
    const int64_t row = done / row_bytes;
    if (row_bytes <= bytes)
      return bytes_of(contiguous(elements.view(views::slice(info, 0, {row, row + bytes / row_bytes}))));
    info = views::select(info, 0, row);
    done %= row_bytes;
  }
}

}  // namespace tensorlane::io
