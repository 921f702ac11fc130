#include "io/npy_descr.h"

#include "core/error.h"

namespace tensorlane::io {
namespace {

using Kind = ItemType::Kind;

// NumPy's letter for each DTypeKind but String.
constexpr std::string_view kKindLetters = "biuf";

// Each kind and size, then its other spellings. C's long and pointers have 64 bits, as on Linux and macOS.
constexpr std::string_view kSpellings =
    ";b1 ? bool bool_ ;i1 b int8 byte ;u1 B uint8 ubyte ;i2 h int16 short ;u2 H uint16 ushort "
    ";i4 i int32 intc ;u4 I uint32 uintc ;i8 l q n p int64 int int_ intp long longlong "
    ";u8 L Q N P uint64 uint uintp ulong ulonglong ;f2 e float16 half ;f4 f float32 single "
    ";f8 d float64 float double ;c8 F complex64 csingle ;c16 D complex128 complex cdouble "
    ";S1 c ;S0 S bytes bytes_ ;U0 U str str_ unicode ";

// As in NumPy's own walks.
constexpr int kMostDepth = 32;

bool numpy_has(DType dtype) { return is_computable(dtype) && dtype != DType::BFloat16; }

std::string_view usual_spelling(std::string_view type) {
  const size_t found = kSpellings.find(format(" {} ", {type}));
  if (found == std::string_view::npos || type.find(' ') != std::string_view::npos) return type;
  const size_t start = kSpellings.rfind(';', found) + 1;
  return kSpellings.substr(start, kSpellings.find(' ', start) - start);
}

std::optional<DType> dtype_for(char kind, int64_t bytes) {
  // ml_dtypes has this spelling for one of its types, and saves the others as void.
  if (kind == 'f' && bytes == 1) return DType::Float8E5M2;
  for (size_t id = 0; id < kDTypes.size(); ++id) {
    const auto dtype = static_cast<DType>(id);
    if (numpy_has(dtype) && width_of(dtype) == bytes &&
        kKindLetters[static_cast<size_t>(traits_of(dtype).kind)] == kind)
      return dtype;
  }
  return std::nullopt;
}

// A byte order, a kind and a size, as in '<f4'.
ItemType parse_scalar(std::string_view spelling) {
  ItemType item{.spelling = std::string(spelling)};
  item.elements.is_big_endian = spelling.starts_with('>');
  std::string_view type = usual_spelling(spelling.substr(spelling.find_first_of("<>|=") == 0 ? 1 : 0));
  if (type.starts_with("datetime64") || type.starts_with("timedelta64")) type = "M8";
  if (type.empty()) refuse_foreign(spelling);
  const char kind = type[0];
  if (kind == 'O' || type.starts_with("object")) {
    fail(ErrorCode::DType, "dtype {} is object, which is never unpickled; save numbers or strings instead",
         io::quoted(spelling));
  }
  LiteralScanner rest(type.substr(1));
  rest.accept("+");
  const std::optional<int64_t> size = rest.natural();
  const bool is_time = (kind == 'M' || kind == 'm') && size == 8;
  if (!size || !(rest.is_at_end() || (is_time && rest.accept("[")))) refuse_foreign(spelling);
  item.bytes = *size;
  if (kind == 'U' || kind == 'S' || kind == 'a') {
    item.elements.dtype = DType::String;
    item.elements.is_utf32 = kind == 'U';
    item.elements.string_length = *size;
    item.bytes = item.elements.item_bytes();
    return item;
  }
  const bool is_complex = kind == 'c' && (*size == 8 || *size == 16);
  const std::optional<DType> dtype = is_complex ? dtype_for('f', *size / 2) : dtype_for(kind, *size);
  item.elements.dtype = dtype.value_or(DType::UInt8);
  if (is_complex) item.kind = Kind::Complex;
  if (!dtype) item.kind = is_time ? Kind::Time : kind == 'V' ? Kind::Void : Kind::Foreign;
  return item;
}

void repeat(ItemType& item, Shape shape) {
  for (const int64_t extent : item.elements.shape) shape.push_back(extent);
  item.elements.shape = shape;
}

void add_field(ItemType& record, ItemType field, std::string name) {
  field.offset = record.bytes;
  record.bytes = checked_bytes(record.bytes + checked_bytes(field.bytes, field.elements.shape), {});
  if (name.empty() && field.kind == Kind::Void) return;
  field.name = std::move(name);
  record.fields.push_back(std::move(field));
}

// A type may follow a count or a shape, as in '3f4'. Several with commas between are the fields f0, f1, ...
ItemType parse_string(std::string_view text) {
  ItemType record{.kind = Kind::Record};
  do {
    LiteralScanner scanner(text);
    const std::optional<int64_t> count = scanner.natural();
    const Shape shape = count ? Shape{*count} : scanner.rest().starts_with('(') ? scanner.shape() : Shape{};
    const size_t comma = scanner.rest().find(',');
    ItemType item = parse_scalar(scanner.rest().substr(0, comma));
    repeat(item, shape);
    const bool is_last = comma == std::string_view::npos;
    if (is_last && record.fields.empty()) return item;
    add_field(record, std::move(item), format("f{}", {record.fields.size()}));
    text = is_last ? "" : scanner.rest().substr(comma + 1);
  } while (!text.empty());
  return record;
}

ItemType parse(LiteralScanner& scanner, int depth);

// The end of a tuple: a descr, and perhaps its shape.
ItemType parse_shaped(LiteralScanner& scanner, int depth) {
  ItemType item = parse(scanner, depth + 1);
  if (!scanner.has_item(")", 1)) return item;
  const std::optional<int64_t> count = scanner.natural();
  // After a string without a length, a number is that length.
  if (count && item.elements.dtype == DType::String && item.bytes == 0) {
    item.elements.string_length = *count;
    item.bytes = item.elements.item_bytes();
  } else {
    repeat(item, count ? Shape{*count} : scanner.shape());
  }
  if (scanner.has_item(")", 1)) scanner.refuse("')'");
  return item;
}

// A name, or (title, name).
std::string parse_name(LiteralScanner& scanner) {
  if (!scanner.accept("(")) return scanner.string();
  std::string name;
  for (size_t count = 0; scanner.has_item(")", count); ++count) name = scanner.string();
  return name;
}

ItemType parse(LiteralScanner& scanner, int depth) {
  if (depth > kMostDepth)
    fail(ErrorCode::Limit, "the header is nested past the limit of {} levels", kMostDepth);
  if (scanner.accept("(")) return parse_shaped(scanner, depth);
  if (!scanner.accept("[")) return parse_string(scanner.string());
  ItemType record{.kind = Kind::Record};
  for (size_t count = 0; scanner.has_item("]", count); ++count) {
    scanner.expect("(");
    std::string name = parse_name(scanner);
    scanner.expect(",");
    add_field(record, parse_shaped(scanner, depth), std::move(name));
  }
  return record;
}

}  // namespace

ItemType parse_descr(LiteralScanner& scanner) { return parse(scanner, 0); }

int64_t checked_bytes(int64_t item_bytes, const Shape& shape) {
  auto bound = static_cast<double>(std::max<int64_t>(item_bytes, 1));
  for (const int64_t extent : shape) bound *= static_cast<double>(std::max<int64_t>(extent, 1));
  if (bound > kMaxCount) {
    fail(ErrorCode::Format, "the header claims items of {} bytes in shape {}, which no file can hold",
         item_bytes, shape);
  }
  return item_bytes * checked_count(shape);
}

std::string descr_of(const ElementFormat& elements) {
  if (elements.dtype == DType::String)
    return format(elements.is_utf32 ? "<U{}" : "|S{}", {elements.string_length});
  if (!numpy_has(elements.dtype)) {
    fail(ErrorCode::DType, "NumPy has no dtype {}; convert it with astype('float32')", elements.dtype);
  }
  const int width = width_of(elements.dtype);
  return format(width == 1 ? "|{}{}" : "<{}{}",
                {kKindLetters.substr(static_cast<size_t>(traits_of(elements.dtype).kind), 1), width});
}

void refuse_foreign(std::string_view spelling) {
  fail(ErrorCode::DType, "dtype {} has no counterpart here; convert it with astype() before saving",
       io::quoted(spelling));
}

}  // namespace tensorlane::io
