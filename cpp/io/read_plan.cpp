#include "io/read_plan.h"

#include "core/error.h"
#include "io/npy_descr.h"

namespace tensorlane::io {
namespace {

using Kind = ItemType::Kind;
using kernels::BytePattern;

constexpr int64_t kLongestGapToRead = 1 << 14;

ItemType item_of(const StoredArray& array) {
  if (array.descr.empty()) {
    ItemType item{.elements = array.format, .bytes = array.format.item_bytes()};
    item.elements.shape = {};
    return item;
  }
  LiteralScanner scanner(array.descr);
  return parse_descr(scanner);
}

std::string some_names(const ItemType& record) {
  constexpr size_t kMost = 8;
  std::string names;
  for (size_t i = 0; i < std::min(record.fields.size(), kMost); ++i)
    names += format(i == 0 ? "{}" : ", {}", {io::quoted(record.fields[i].name)});
  return record.fields.size() > kMost ? names + ", ..." : names;
}

const ItemType& field_of(const ItemType& item, std::string_view name) {
  if (item.kind != Kind::Record)
    fail(ErrorCode::InvalidArgument, "there is no field {}: the dtype is not structured", io::quoted(name));
  const auto found = std::ranges::find(item.fields, name, &ItemType::name);
  if (found == item.fields.end())
    fail(ErrorCode::InvalidArgument, "there is no field {}, only {}", io::quoted(name), some_names(item));
  return *found;
}

// Adds row-major axes, inside those that the pattern has.
void add_axes(BytePattern& pattern, const Shape& shape, int64_t item_bytes) {
  const Dims strides = row_major_strides(shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    pattern.counts.push_back(shape[axis]);
    pattern.steps.push_back(strides[axis] * item_bytes);
  }
}

// The same bytes with the fewest loops and the longest runs.
BytePattern simplified(const BytePattern& pattern) {
  BytePattern merged{.start = pattern.start, .run = pattern.run};
  if (pattern.size() == 0) return {};
  for (int axis = pattern.counts.rank() - 1; axis >= 0; --axis) {
    const int64_t count = pattern.counts[axis];
    const int64_t step = pattern.steps[axis];
    if (count == 1) continue;
    if (merged.counts.empty() && step == merged.run) {
      merged.run *= count;
    } else if (!merged.counts.empty() && step == merged.counts[0] * merged.steps[0]) {
      merged.counts[0] *= count;
    } else {
      merged.counts.insert(0, count);
      merged.steps.insert(0, step);
    }
  }
  return merged;
}

DType named_dtype(const ItemType& item, const Selection& selection) {
  const bool is_time = item.kind == Kind::Time;
  const std::optional<DType> dtype = selection.dtype || is_time ? selection.dtype : selection.void_dtype;
  // ml_dtypes gives each narrow integer a byte of its own.
  if (dtype && *dtype != DType::String && (is_integer(*dtype) || !is_packed(*dtype)) &&
      bytes_for(*dtype, 1) == item.bytes && (!is_time || dtype == DType::Int64))
    return *dtype;
  const std::string spelling = io::quoted(item.spelling);
  if (is_time)
    fail(ErrorCode::DType, "dtype {} is a datetime or timedelta; pass { dtype: 'int64' }", spelling);
  if (dtype)
    fail(ErrorCode::DType, "dtype {} is void of {} bits, which cannot be {}", spelling, 8 * item.bytes,
         *dtype);
  fail(ErrorCode::DType, "dtype {} is void; {}", spelling,
       item.bytes == 2   ? "if it holds bfloat16, pass { dtype: 'bfloat16' }"
       : item.bytes == 1 ? "say what it holds with { dtype: 'float8e4m3fn' }, 'int4', 'uint4' or 'uint2'"
                         : "say what it holds with { dtype }");
}

// The format of one item, whose shape is that of a pair or of a record's bytes.
ElementFormat format_of(const ItemType& item, const Selection& selection) {
  ElementFormat elements = item.elements;
  elements.shape = {};
  switch (item.kind) {
    case Kind::Foreign:
      refuse_foreign(item.spelling);
    case Kind::Record:
      if (selection.is_for_info) return {.dtype = DType::UInt8, .shape = {item.bytes}};
      fail(ErrorCode::DType, "the dtype is structured; choose one of {} with { field }", some_names(item));
    case Kind::Void:
    case Kind::Time:
      elements.dtype = named_dtype(item, selection);
      break;
    case Kind::Complex:
      if (!selection.takes_pairs)
        fail(ErrorCode::DType,
             "the dtype is complex (c8, c16 or C64); pass { complex: 'pairs' } for a last axis of 2");
      elements.shape = {2};
      break;
    case Kind::Plain:
      break;
  }
  if (selection.dtype && selection.dtype != elements.dtype) {
    fail(ErrorCode::DType, "it holds {}, and dtype only names what a void array holds; convert with astype()",
         elements.dtype);
  }
  return elements;
}

Spans spans_of(const BytePattern& wanted) {
  if (wanted.counts.empty() || wanted.steps[0] - wanted.reach(1) <= kLongestGapToRead)
    return {wanted.start, wanted.reach(0)};
  return {wanted.start, wanted.reach(1), wanted.steps[0], wanted.counts[0]};
}

}  // namespace

void check_empty_strings(const Shape& shape) {
  constexpr int64_t kMost = 1 << 24;
  if (checked_count(shape) > kMost)
    fail(ErrorCode::Limit, "shape {} is past the limit of {} zero-width strings", shape, kMost);
}

ReadPlan plan_read(const StoredArray& array, const Selection& selection) {
  const ItemType whole = item_of(array);
  const int reversed_axes = array.format.reversed_axes;
  Shape shape = array.format.shape;
  std::reverse(shape.begin(), shape.begin() + reversed_axes);
  BytePattern wanted;
  add_axes(wanted, shape, whole.bytes);
  if (selection.rows) {
    if (shape.empty()) fail(ErrorCode::Shape, "start and stop count rows, and shape [] has none");
    const int axis = std::max(reversed_axes - 1, 0);
    const Progression rows = resolve_slice(*selection.rows, shape[axis]);
    wanted.start = rows.first * wanted.steps[axis];
    wanted.counts[axis] = rows.count;
  }
  const bool is_every_row = wanted.counts == shape;

  const ItemType* item = &whole;
  for (const std::string_view name : selection.field) {
    item = &field_of(*item, name);
    wanted.start += item->offset;
    add_axes(wanted, item->elements.shape, item->bytes);
  }
  wanted.run = item->bytes;

  ReadPlan plan{.format = format_of(*item, selection), .wanted = simplified(wanted)};
  for (const int64_t extent : plan.format.shape) wanted.counts.push_back(extent);
  std::reverse(wanted.counts.begin(), wanted.counts.begin() + reversed_axes);
  plan.format.shape = wanted.counts;
  plan.format.reversed_axes = reversed_axes;
  checked_count(plan.format.shape);
  if (item->bytes == 0) check_empty_strings(plan.format.shape);
  plan.spans = spans_of(plan.wanted);
  // A checksum can be verified only over all the bytes.
  if (is_every_row && plan.spans.count == 1) plan.spans = {0, whole.bytes * checked_count(shape)};
  if (item->kind == Kind::Record) {
    plan.fields.emplace();
    for (const ItemType& field : item->fields) plan.fields->push_back(field.name);
  }
  return plan;
}

}  // namespace tensorlane::io
