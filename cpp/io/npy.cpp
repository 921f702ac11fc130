#include "io/npy.h"

#include "core/error.h"

namespace tensorlane::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMagic = "\x93NUMPY";

// NumPy's letter for each DTypeKind but String.
constexpr std::string_view kKindLetters = "biuf";

// Zero-width strings take no room in a file, so its size is no bound on their number.
constexpr int64_t kMostZeroWidthStrings = 1 << 24;

bool numpy_has(DType dtype) { return is_computable(dtype) && dtype != DType::BFloat16; }

char kind_letter(DType dtype) { return kKindLetters[static_cast<size_t>(traits_of(dtype).kind)]; }

// Reads the few Python literals that a header has.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool is_at_end() {
    while (at_ < text_.size() && " \t\r\n"sv.find(text_[at_]) != std::string_view::npos) ++at_;
    return at_ == text_.size();
  }

  bool accept(std::string_view token) {
    if (is_at_end() || !text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(format("'{}'", {token}));
  }

  std::string_view string() {
    accept("u");  // Python 2 marks Unicode strings.
    if (!accept("'") && !accept("\"")) refuse("a string");
    const size_t end = text_.find(text_[at_ - 1], at_);
    if (end == std::string_view::npos) refuse("a string");
    const size_t start = std::exchange(at_, end + 1);
    return text_.substr(start, end - start);
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) refuse("True or False");
    return false;
  }

  std::optional<int64_t> natural() {
    std::optional<int64_t> value;
    is_at_end();
    for (; at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; ++at_) {
      value = value.value_or(0) * 10 + (text_[at_] - '0');
      if (*value > kMaxCount) refuse("a number below 2^53");
    }
    return value;
  }

  Shape shape() {
    Shape shape;
    expect("(");
    while (!accept(")")) {
      const std::optional<int64_t> extent = natural();
      if (!extent) refuse("an extent");
      shape.push_back(*extent);
      accept("L");  // Python 2 marks long integers.
      if (shape.rank() > 1 && accept(")")) break;
      expect(",");
    }
    return shape;
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    fail(ErrorCode::Format, "the header is damaged: expected {} at character {}", expected, at_);
  }

 private:
  std::string_view text_;
  size_t at_ = 0;
};

[[noreturn]] void refuse_descr(std::string_view descr, char kind) {
  const char* reason = "has no counterpart here; convert it with astype() before saving";
  if (kind == 'O') reason = "is object, which is never unpickled; save numbers or strings instead";
  if (kind == 'c') reason = "is complex; save its real and imaginary parts instead";
  if (kind == 'M' || kind == 'm') reason = "is a datetime or timedelta; save it as int64 instead";
  if (kind == 'V')
    reason = "is void, which is how NumPy saves bfloat16 and float8; use safetensors for those";
  fail(ErrorCode::DType, "dtype '{}' {}", descr.substr(0, 32), reason);
}

// A descr is a byte order, a kind and a size, as in '<f4'. Only the kind is always there.
void read_descr(std::string_view descr, ElementFormat& format) {
  format.is_big_endian = descr.starts_with('>');
  std::string_view type = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (type.empty()) refuse_descr(descr, ' ');
  if (type == "?") type = "b1";
  const char kind = type[0];
  Scanner rest(type.substr(1));
  const std::optional<int64_t> size = rest.natural();
  if (!size || !rest.is_at_end()) refuse_descr(descr, kind);
  if (kind == 'U' || kind == 'S') {
    format.dtype = DType::String;
    format.is_utf32 = kind == 'U';
    format.string_length = *size;
    return;
  }
  for (size_t id = 0; id < kDTypes.size(); ++id) {
    format.dtype = static_cast<DType>(id);
    if (numpy_has(format.dtype) && kind_letter(format.dtype) == kind && width_of(format.dtype) == *size)
      return;
  }
  refuse_descr(descr, kind);
}

void check_size(const ElementFormat& format) {
  auto bytes = static_cast<double>(std::max<int64_t>(format.item_bytes(), 1));
  for (const int64_t extent : format.shape) bytes *= static_cast<double>(std::max<int64_t>(extent, 1));
  if (bytes > kMaxCount) {
    fail(ErrorCode::Format, "the header claims {} of shape {}, which no file can hold", format.dtype,
         format.shape);
  }
  if (format.item_bytes() == 0 && checked_count(format.shape) > kMostZeroWidthStrings) {
    fail(ErrorCode::Limit, "shape {} is past the limit of {} zero-width strings", format.shape,
         kMostZeroWidthStrings);
  }
}

std::string descr_of(const ElementFormat& elements) {
  if (elements.dtype == DType::String)
    return format(elements.is_utf32 ? "<U{}" : "|S{}", {elements.string_length});
  if (!numpy_has(elements.dtype)) {
    fail(ErrorCode::DType, "NumPy has no dtype {}; convert it with astype('float32')", elements.dtype);
  }
  const char kind = kind_letter(elements.dtype);
  const int width = width_of(elements.dtype);
  return format(width == 1 ? "|{}{}" : "<{}{}", {std::string_view(&kind, 1), width});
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
  const int start = major == 1 ? 10 : 12;
  const auto length = static_cast<int64_t>(little_endian(head.substr(8, start - 8)));
  if (start + length > size)
    fail(ErrorCode::Format, "the file is cut short: its header claims {} bytes, and {} follow", length,
         size - start);
  return {"", start, start + length};
}

void require_npy_elements(const ElementFormat& format, int64_t bytes) {
  const int64_t needed = checked_count(format.shape) * format.item_bytes();
  if (bytes == needed) return;
  fail(
      ErrorCode::Format, "{}: {} {} takes {} bytes, and {} follow the header",
      bytes < needed ? "the file is cut short" : "the header is wrong, or several arrays were saved in a row",
      format.dtype, format.shape, needed, bytes);
}

ElementFormat parse_npy_header(std::string_view text) {
  Scanner scanner(text);
  std::optional<std::string_view> descr;
  std::optional<bool> is_column_major;
  std::optional<Shape> shape;
  scanner.expect("{");
  while (!scanner.accept("}")) {
    const std::string_view key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      if (scanner.accept("[")) fail(ErrorCode::DType, "the dtype is structured; save each field as an array");
      descr = scanner.string();
    } else if (key == "fortran_order") {
      is_column_major = scanner.boolean();
    } else if (key == "shape") {
      shape = scanner.shape();
    } else {
      fail(ErrorCode::Format, "the header has an unknown key '{}'", key.substr(0, 32));
    }
    if (scanner.accept("}")) break;
    scanner.expect(",");
  }
  if (!scanner.is_at_end()) scanner.refuse("only padding");
  if (!descr || !is_column_major || !shape) {
    fail(ErrorCode::Format, "the header lacks one of 'descr', 'fortran_order' and 'shape'");
  }
  ElementFormat elements{.shape = *shape, .is_column_major = *is_column_major};
  read_descr(*descr, elements);
  check_size(elements);
  return elements;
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
