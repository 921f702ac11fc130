#include "bindings/value.h"

#include <cmath>

#include "bindings/lent_layout.h"
#include "core/error.h"
#include "kernels/simd/simd.h"
#include "ops/copy.h"

namespace tensorlane::bindings {
namespace {

bool is_safe_integer(double value) { return value == std::trunc(value) && std::abs(value) <= kMaxCount; }

std::string_view text_at(const Slot* payload) {
  return {reinterpret_cast<const char*>(payload + 1), static_cast<size_t>(payload[0])};
}

TL_SMALL std::string quoted_list(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list += format(list.empty() ? "'{}'" : ", '{}'", {name});
  return list;
}

}  // namespace

std::byte* bytes_of(CellRecord& cell) {
  if (cell.address == 0) return reinterpret_cast<std::byte*>(&cell + 1);
  return reinterpret_cast<std::byte*>(static_cast<uintptr_t>(cell.address));
}

bool Value::boolean(bool fallback) const {
  if (!is_given()) return fallback;
  if (!is(Tag::Boolean)) refuse("true or false");
  return payload()[0] != 0;
}

double Value::number() const {
  if (is(Tag::Tensor) && layout().size() == 1) return numbers()[0];
  if (!is(Tag::Number)) refuse("a number");
  return payload()[0];
}

int64_t Value::integer() const {
  const double value = is(Tag::Number) || is(Tag::BigInt) ? scalar().real() : NAN;
  if (!is_safe_integer(value))
    refuse(std::abs(value) > kMaxCount ? "an integer of less than 2^53" : "an integer");
  return static_cast<int64_t>(value);
}

std::optional<int64_t> Value::optional_integer() const {
  return is_given() ? std::optional(integer()) : std::nullopt;
}

std::optional<int64_t> Value::limit() const {
  return is(Tag::Number) && number() == INFINITY ? std::nullopt : optional_integer();
}

Scalar Value::scalar() const {
  if (is(Tag::Number)) return payload()[0];
  if (is(Tag::Boolean)) return payload()[0] != 0;
  if (!is(Tag::BigInt)) refuse("a number, a bigint or a boolean");
  const double high = payload()[0];
  if (high < -0x1p31 || high >= 0x1p32) {
    // Past 64 bits only the magnitude matters, but it must not round back into the range of int64.
    const double value = high * 0x1p32 + payload()[1];
    return value == -0x1p63 ? std::nextafter(value, -INFINITY) : value;
  }
  const uint64_t bits =
      static_cast<uint64_t>(static_cast<int64_t>(high)) << 32 | static_cast<uint64_t>(payload()[1]);
  return high < 0 ? Scalar(static_cast<int64_t>(bits)) : Scalar(bits);
}

std::string_view Value::string() const {
  if (!is(Tag::String)) refuse("a string");
  return text_at(payload());
}

DType Value::dtype() const {
  if (!is(Tag::String)) refuse("the name of a dtype, such as 'float32'");
  return dtype_named(string());
}

TL_SMALL size_t Value::position_in(std::span<const std::string_view> names) const {
  const auto found = is(Tag::String) ? std::ranges::find(names, string()) : names.end();
  if (found == names.end()) refuse("one of " + quoted_list(names));
  return static_cast<size_t>(found - names.begin());
}

[[gnu::noinline]] TL_SMALL std::vector<double> Value::numbers() const {
  if (tag_ == Tag::Numbers) return {payload() + 1, end()};
  if (is(Tag::Array) || is(Tag::Tensor)) {
    const Tensor values = contiguous_as(borrow(), DType::Float64);
    if (values.size() > 1 && std::ranges::max(values.shape()) != values.size()) refuse("one row of numbers");
    return {values.data<double>(), values.data<double>() + values.size()};
  }
  if (!is(Tag::List) && !is(Tag::Number)) refuse("a number or an array of numbers");
  std::vector<double> values;
  for (const Value& entry : is(Tag::List) ? list() : std::vector{*this}) {
    if (!entry.is(Tag::Number) && !entry.is(Tag::BigInt)) refuse("made of numbers");
    values.push_back(entry.scalar().real());
  }
  return values;
}

[[gnu::noinline]] TL_SMALL std::vector<int64_t> Value::integers() const {
  // A tensor where a shape or axes belong is a slip, such as zeros(t) for zeros(t.shape).
  if (is(Tag::Tensor)) refuse("a number or an array of numbers");
  std::vector<int64_t> values;
  for (const double value : numbers()) {
    if (!is_safe_integer(value)) refuse(is(Tag::Number) ? "an integer" : "made of integers");
    values.push_back(static_cast<int64_t>(value));
  }
  return values;
}

Dims Value::dims() const {
  // A short list of whole numbers, as nearly every call has, is read without allocating.
  Dims dims;
  if (tag_ == Tag::Numbers && count() <= kMaxRank) {
#pragma GCC unroll 1
    for (const Slot value : std::span(payload() + 1, count())) {
      if (!is_safe_integer(value)) return Dims(integers());
      dims.push_back(static_cast<int64_t>(value));
    }
    return dims;
  }
  return is(Tag::Number) ? Dims{integer()} : Dims(integers());
}

std::optional<Dims> Value::optional_dims() const { return is_given() ? std::optional(dims()) : std::nullopt; }

Shape Value::shape() const {
  if (!is(Tag::List) && !is(Tag::Array)) refuse("an array of lengths, such as [2, 3]");
  const Shape shape = dims();
  checked_count(shape);
  return shape;
}

CellRecord& Value::cell() const {
  return *reinterpret_cast<CellRecord*>(slots_ + static_cast<ptrdiff_t>(payload()[0]));
}

Storage Value::storage() const {
  if (place_ > 0) {
    Slot* storages = payload() + 2 + layout_slots().size();
    const size_t each = static_cast<size_t>(end() - storages) / count();
    return Storage::borrow(storages + (place_ - 1) * each, each * sizeof(Slot));
  }
  CellRecord& record = cell();
  return Storage::borrow(bytes_of(record), static_cast<size_t>(record.bytes));
}

Tensor Value::borrow() const {
  const std::span<const Slot> slots = layout_slots();
  return {is_lent(slots) ? read_lent_layout(slots) : read_layout(slots.data()), storage()};
}

Tensor Value::tensor() const {
  if (!is(Tag::Tensor))
    refuse(is(Tag::List) || is(Tag::Array) ? "a tensor, which tensor() makes" : "a tensor");
  return borrow();
}

Tensor Value::target() const {
  Tensor t = tensor();
  cell().is_written = 1;
  return t;
}

TL_SMALL std::optional<Tensor> Value::optional_target() const {
  return is_given() ? std::optional(target()) : std::nullopt;
}

Tensor Value::array() const {
  if (!is(Tag::Array)) refuse("a typed array or an ArrayBuffer");
  return borrow();
}

Tensor Value::owned_array() const {
  const Tensor values = array();
  return cell().is_temporary != 0 ? values : clone(values);
}

TL_SMALL Shape Value::nesting() const {
  if (is(Tag::Array)) return array().shape();
  if (!is(Tag::List)) return {};
  Shape shape = first().nesting();
  shape.insert(0, static_cast<int64_t>(payload()[0]));
  return shape;
}

TL_SMALL void Value::copy_numbers(const Shape& shape, int axis, double*& to) const {
  const bool is_last = axis == shape.rank() - 1;
  const Shape own = nesting();
  if (own.rank() != shape.rank() - axis || own[0] != shape[axis]) {
    fail(ErrorCode::Shape, "{} must be arrays of one length, such as shape {}, but one is {}", name_, shape,
         describe());
  }
  if (is_last) {
    to = std::ranges::copy(numbers(), to).out;
  } else {
    for (const Value& entry : list()) entry.copy_numbers(shape, axis + 1, to);
  }
}

bool Value::copy_packed(std::span<const int64_t> shape, bool takes_booleans, double*& to) const {
  if (!is(Tag::List) || static_cast<int64_t>(count()) != shape[0]) return false;
  const bool is_last = shape.size() == 1;
  const bool is_row = tag_ == Tag::Numbers || (tag_ == Tag::Booleans && takes_booleans);
  if (is_last ? !is_row : is_packed_list()) return false;
  Slot* const stop = end();
  if (is_last) {
    double* next = to;
#pragma GCC unroll 1
    for (const Slot* at = payload() + 1; at < stop; ++at) *next++ = *at;
    to = next;
    return true;
  }
  for (Slot* at = payload() + 1; at < stop;) {
    const Value entry(at, name_);
    if (!entry.copy_packed(shape.subspan(1), takes_booleans, to)) return false;
    at = entry.end();
  }
  return true;
}

TL_SMALL std::optional<Tensor> Value::many_numbers(bool takes_booleans) const {
  constexpr Slot kFewSlots = 24;
  if (!is(Tag::List) || slots_[1] <= kFewSlots) return std::nullopt;
  const Shape shape = nesting();
  // The first entries of ragged arrays may imply far more values than there are.
  double size = 1;
  for (const int64_t extent : shape) size *= static_cast<double>(extent);
  if (size > slots_[1]) return std::nullopt;
  if (tag_ == Tag::Numbers)
    return Tensor(TensorInfo::dense(DType::Float64, shape),
                  Storage::borrow(payload() + 1, count() * sizeof(Slot)));
  Tensor t = Tensor::empty(DType::Float64, shape);
  auto* next = t.data<double>();
  if (!copy_packed({shape.begin(), shape.end()}, takes_booleans, next)) return std::nullopt;
  return t;
}

TL_SMALL Tensor Value::tensor_or_numbers() const {
  if (is(Tag::Tensor) || is(Tag::Array)) return borrow();
  if (std::optional<Tensor> many = many_numbers(false)) return std::move(*many);
  if (!is(Tag::List)) refuse("a tensor or nested arrays of numbers");
  Tensor t = Tensor::empty(DType::Float64, nesting());
  auto* next = t.data<double>();
  copy_numbers(t.shape(), 0, next);
  return t;
}

[[gnu::noinline]] TL_SMALL TensorInfo Value::layout() const {
  return is(Tag::Layout) ? read_layout(payload()) : tensor().info();
}

Value Value::packed_entry(size_t position) const {
  if (is_alike_list()) {
    Value entry(slots_, name_, Tag::Tensor);
    entry.place_ = position + 1;
    return entry;
  }
  // It has no header, so its slots start where that would be.
  return {payload() + 1 + position - kHeaderSlots, name_, tag_ == Tag::Numbers ? Tag::Number : Tag::Boolean};
}

[[gnu::noinline]] Value Value::first() const {
  if (is_packed_list()) return packed_entry(0);
  return {is(Tag::List) && count() > 0 ? payload() + 1 : nullptr, name_};
}

std::vector<Value> Value::list() const {
  if (!is(Tag::List)) refuse("an array");
  std::vector<Value> entries(count(), first());
#pragma GCC unroll 1
  for (size_t i = 1; i < entries.size(); ++i)
    entries[i] = is_packed_list() ? packed_entry(i) : Value(entries[i - 1].end(), name_);
  return entries;
}

Value Value::options(std::span<const std::string_view> keys) const {
  if (!is_given()) return *this;
  if (!is(Tag::Record)) refuse("an object");
  for (Value key(payload() + 1, name_); key.slots_ < end(); key.slots_ = Value(key.end(), name_).end()) {
    if (std::ranges::find(keys, key.string()) == keys.end()) {
      fail(ErrorCode::InvalidArgument, "unknown key {} in {}; the keys are {}", key.describe(), name_,
           quoted_list(keys));
    }
  }
  return *this;
}

Value Value::operator[](std::string_view key) const {
  if (!is(Tag::Record)) return {nullptr, key};
  for (Slot* at = payload() + 1; at < end();) {
    const Value entry_key(at, name_);
    const Value entry(entry_key.end(), key);
    if (entry_key.string() == key) return entry;
    at = entry.end();
  }
  return {nullptr, key};
}

TL_SMALL std::string Value::describe() const {
  constexpr size_t kMostEntries = 10;
  constexpr size_t kMostBytes = 60;
  switch (tag()) {
    case Tag::Undefined:
      return "undefined";
    case Tag::Null:
      return "null";
    case Tag::String:
      return format(string().size() > kMostBytes ? "'{}...'" : "'{}'", {string().substr(0, kMostBytes)});
    case Tag::List: {
      if (payload()[0] > kMostEntries) return format("an array of {}", {payload()[0]});
      std::string entries;
      for (const Value& entry : list()) entries += (entries.empty() ? "" : ", ") + entry.describe();
      return format("[{}]", {entries});
    }
    case Tag::Record:
      return "an object";
    case Tag::Layout:
      return "a TensorInfo";
    case Tag::Tensor:
      return format("a tensor of {} {}", {layout().dtype, layout().shape});
    case Tag::Array:
      return format("a typed array of {} {}", {array().size(), array().dtype()});
    case Tag::Other:
      return std::string(text_at(payload()));
    default:
      return format(is(Tag::BigInt) ? "{}n" : "{}", {scalar().printable()});
  }
}

TL_SMALL void Value::refuse(std::string_view expected) const {
  fail(ErrorCode::InvalidArgument, "{} must be {}, got {}", name_, expected, describe());
}

}  // namespace tensorlane::bindings
