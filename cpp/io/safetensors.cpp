#include "io/safetensors.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/utf8.h"
#include "core/views.h"
#include "io/kernels/json_extent.h"
#include "ops/create.h"
#include "ops/gather.h"
#include "ops/sort.h"

namespace tensorlane::io {
namespace {

constexpr size_t kLengthBytes = 8;

struct NamedDType {
  std::string_view name;
  DType dtype;
};

constexpr NamedDType kNames[] = {
    {"BOOL", DType::Bool},          {"I8", DType::Int8},
    {"I16", DType::Int16},          {"I32", DType::Int32},
    {"I64", DType::Int64},          {"U8", DType::UInt8},
    {"U16", DType::UInt16},         {"U32", DType::UInt32},
    {"U64", DType::UInt64},         {"F16", DType::Float16},
    {"BF16", DType::BFloat16},      {"F32", DType::Float32},
    {"F64", DType::Float64},        {"F8_E4M3", DType::Float8E4M3FN},
    {"F8_E5M2", DType::Float8E5M2},
};

// The format's names tell their width, also for the dtypes that we lack.
std::optional<double> bits_in(std::string_view name) {
  if (name == "BOOL") return 8;
  const size_t letters = name.starts_with("BF") ? 2 : name.find_first_of("CFIU") == 0 ? 1 : name.size();
  std::optional<double> bits;
  for (const char digit : name.substr(letters)) {
    if (digit < '0' || digit > '9') break;
    bits = bits.value_or(0) * 10 + (digit - '0');
  }
  return bits;
}

std::string size_fault(const SafetensorEntry& entry, std::optional<double> bits) {
  if (entry.end < entry.start)
    return format("its data_offsets [{}, {}] run backwards", {entry.start, entry.end});
  const double span = entry.end - entry.start;
  const double needed = bits ? *bits / 8 * entry.elements : span;
  return needed == span
             ? ""
             : format("its dtype and shape take {} bytes, but its data_offsets span {}", {needed, span});
}

}  // namespace

HeaderPlace locate_safetensors_header(std::string_view head, int64_t size) {
  if (head.size() <= kLengthBytes) return {format("it is cut short at {} bytes", {head.size()})};
  const size_t first = head.find_first_not_of(" \t\n\r", kLengthBytes);
  if (first != std::string_view::npos && head[first] != '{')
    return {"it has no JSON header after its first 8 bytes"};
  const uint64_t length = little_endian(head.substr(0, kLengthBytes));
  const uint64_t room = size - kLengthBytes;
  if (length <= room) return {"", kLengthBytes, static_cast<int64_t>(kLengthBytes + length)};
  std::string cause =
      format("its header claims {} bytes, and {} follow", {static_cast<double>(length), room});
  if (length <= UINT32_MAX) fail(ErrorCode::Format, "the file is cut short: {}", cause);
  return {std::move(cause)};
}

void screen_safetensors_header(std::string_view json, int64_t most_entries) {
  // A tensor is an object with a shape and two offsets.
  constexpr kernels::JsonBounds kBounds{.depth = 32, .containers = 3, .commas = 16};
  if (!is_utf8(json)) fail(ErrorCode::Format, "the header is not UTF-8");
  const kernels::JsonExtent extent = kernels::measure_json(json, kBounds);
  if (extent.depth > kBounds.depth)
    fail(ErrorCode::Limit, "the header is nested past the limit of {} levels", kBounds.depth);
  // One entry may be the notes.
  if (extent.entries > most_entries + 1) {
    fail(ErrorCode::Limit,
         "the header has {} tensors and other values, more than the limit of {} entries; raise maxEntries if "
         "you trust the file",
         extent.entries, most_entries);
  }
}

std::optional<SafetensorsFault> find_safetensors_fault(std::span<const std::string_view> dtypes,
                                                       const Tensor& entries, int64_t data_bytes) {
  const std::span rows(reinterpret_cast<const SafetensorEntry*>(entries.data<double>()),
                       static_cast<size_t>(entries.shape()[0]));
  for (size_t row = 0; row < rows.size(); ++row) {
    std::string cause = size_fault(rows[row], bits_in(dtypes[static_cast<size_t>(rows[row].dtype)]));
    if (!cause.empty()) return SafetensorsFault{row, std::move(cause)};
  }

  const auto column = [&](size_t offset) {
    return entries.view(views::select(entries.info(), 1, static_cast<int64_t>(offset / sizeof(double))));
  };
  // Empty tensors share their start with a neighbour, and go before it.
  const Tensor by_end = argsort(column(offsetof(SafetensorEntry, end)), 0, false);
  const Tensor order =
      take(by_end, argsort(take(column(offsetof(SafetensorEntry, start)), by_end, 0), 0, false), 0);
  double covered = 0;
  for (const size_t row : std::span(order.data<int32_t>(), rows.size())) {
    const double start = rows[row].start;
    if (start != covered) {
      return SafetensorsFault{
          row, format("it {}: it starts at offset {}, not {}",
                      {start < covered ? "overlaps the one before" : "leaves a gap", start, covered})};
    }
    covered = rows[row].end;
  }
  if (covered == static_cast<double>(data_bytes)) return std::nullopt;
  const char* fault =
      covered > static_cast<double>(data_bytes) ? "is cut short" : "has bytes that no tensor claims";
  return SafetensorsFault{std::nullopt,
                          format("the file {}: its tensors take {} bytes, and {} follow the header",
                                 {fault, covered, data_bytes})};
}

StoredArray stored_safetensor(std::string_view dtype, std::span<const int64_t> shape) {
  const bool is_complex = dtype == "C64";
  const auto* found = std::ranges::find(kNames, is_complex ? "F32" : dtype, &NamedDType::name);
  if (found == std::end(kNames))
    fail(ErrorCode::DType, "its dtype {} has no counterpart here", io::quoted(dtype));
  if (shape.size() > kMaxRank)
    fail(ErrorCode::Shape, "its rank is {}, and the highest is {}", shape.size(), kMaxRank);
  checked_count(Shape(shape));
  return {{.dtype = found->dtype, .shape = Shape(shape)}, is_complex ? "'<c8'" : ""};
}

std::string_view safetensors_name(DType dtype) {
  const auto* found = std::ranges::find(kNames, dtype, &NamedDType::dtype);
  if (found == std::end(kNames)) fail(ErrorCode::DType, "safetensors has no dtype {}", dtype);
  return found->name;
}

Tensor safetensors_header(std::string_view json) {
  const uint64_t length = (uint64_t{json.size()} + 7) / 8 * 8;
  Tensor header = full({static_cast<int64_t>(kLengthBytes + length)}, uint8_t{' '}, DType::UInt8);
  std::memcpy(header.bytes(), &length, kLengthBytes);
  json.copy(header.storage().as<char>() + kLengthBytes, json.size());
  return header;
}

}  // namespace tensorlane::io
