#include "io/npy.h"

#include "core/error.h"
#include "core/utf8.h"
#include "io/npy_descr.h"

namespace tensorlane::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMagic = "\x93NUMPY";

int text_start(uint64_t major_version) { return major_version == 1 ? 10 : 12; }

std::string header_text(std::string_view header) {
  const uint64_t major = little_endian(header.substr(kMagic.size(), 1));
  const std::string_view text = header.substr(text_start(major));
  if (major < 3) return latin1_to_utf8(text);
  if (!is_utf8(text)) fail(ErrorCode::Format, "the header is not UTF-8");
  return std::string(text);
}

void require_bytes(const ItemType& item, const Shape& shape, int64_t bytes) {
  const int64_t needed = item.bytes * checked_count(shape);
  if (bytes == needed) return;
  fail(
      ErrorCode::Format, "{}: {} {} takes {} bytes, and {} follow the header",
      bytes < needed ? "the file is cut short" : "the header is wrong, or several arrays were saved in a row",
      item.kind == ItemType::Kind::Plain ? name_of(item.elements.dtype) : "shape", shape, needed, bytes);
}

}  // namespace

HeaderPlace locate_npy_header(std::string_view head, int64_t size) {
  if (head.empty() || !kMagic.starts_with(head.substr(0, kMagic.size())))
    return {"it does not start with the magic number"};
  if (head.size() < 12) fail(ErrorCode::Format, "the file is cut short: it has only {} bytes", size);
  const uint64_t major = little_endian(head.substr(6, 1));
  const uint64_t minor = little_endian(head.substr(7, 1));
  if (major < 1 || major > 3 || minor != 0)
    fail(ErrorCode::Format, ".npy version {}.{} is unknown; the versions are 1.0, 2.0 and 3.0", major, minor);
  const int start = text_start(major);
  const auto length = static_cast<int64_t>(little_endian(head.substr(8, start - 8)));
  if (start + length > size)
    fail(ErrorCode::Format, "the file is cut short: its header claims {} bytes, and {} follow", length,
         size - start);
  return {"", start, start + length};
}

StoredArray parse_npy_header(std::string_view header, int64_t bytes_after) {
  const std::string text = header_text(header);
  LiteralScanner scanner(text);
  std::optional<ItemType> item;
  std::string_view descr;
  std::optional<bool> is_column_major;
  std::optional<Shape> shape;
  scanner.expect("{");
  for (size_t count = 0; scanner.has_item("}", count); ++count) {
    const std::string key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      descr = scanner.rest();
      item = parse_descr(scanner);
      descr.remove_suffix(scanner.rest().size());
    } else if (key == "fortran_order") {
      is_column_major = scanner.boolean();
    } else if (key == "shape") {
      shape = scanner.shape();
    } else {
      fail(ErrorCode::Format, "the header has an unknown key {}", io::quoted(key));
    }
  }
  if (!scanner.is_at_end()) scanner.refuse("only padding");
  if (!item || !is_column_major || !shape) {
    fail(ErrorCode::Format, "the header lacks one of 'descr', 'fortran_order' and 'shape'");
  }
  // As in NumPy, only a field may be an array.
  if (item->kind == ItemType::Kind::Foreign || checked_count(item->elements.shape) != 1)
    refuse_foreign(item->spelling);
  StoredArray array{item->elements, std::string(item->kind == ItemType::Kind::Plain ? "" : descr)};
  array.format.shape = *shape;
  array.format.reversed_axes = *is_column_major ? shape->rank() : 0;
  checked_bytes(item->bytes, *shape);
  if (array.descr.empty() && item->bytes == 0) check_empty_strings(*shape);
  require_bytes(*item, *shape, bytes_after);
  return array;
}

std::string npy_header(const ElementFormat& elements) {
  constexpr std::string_view kVersion = "\x01\x00"sv;
  constexpr size_t kTextStart = kMagic.size() + kVersion.size() + 2;
  constexpr size_t kAlignment = 64;
  // NumPy leaves room for the first extent to grow to this many digits, so that arrays can be appended.
  constexpr size_t kGrowthDigits = 21;

  std::string extents;
  for (const int64_t extent : elements.shape) extents += format(extents.empty() ? "{}" : ", {}", {extent});
  if (elements.shape.rank() == 1) extents += ',';
  std::string text =
      format("{'descr': '{}', 'fortran_order': False, 'shape': ({}), }", {descr_of(elements), extents});
  if (!extents.empty()) text.append(kGrowthDigits - extents.find(','), ' ');
  text.append(kAlignment - (kTextStart + text.size() + 1) % kAlignment, ' ') += '\n';

  std::string header(kMagic);
  header += kVersion;
  header += static_cast<char>(text.size());
  header += static_cast<char>(text.size() >> 8);
  return header += text;
}

}  // namespace tensorlane::io
