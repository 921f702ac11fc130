#include "io/safetensors.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/views.h"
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

void check_safetensor(const SafetensorEntry& entry) {
  const auto [start, end] = entry.range;
  if (end < start) fail(ErrorCode::Format, "its data_offsets [{}, {}] run backwards", start, end);
  const std::optional<double> bits = bits_in(entry.dtype);
  if (!bits) return;
  double needed = *bits / 8;
  for (const int64_t extent : entry.shape) needed *= static_cast<double>(extent);
  if (needed != static_cast<double>(end - start))
    fail(ErrorCode::Format, "its dtype and shape take {} bytes, but its data_offsets span {}", needed,
         end - start);
}

ElementFormat safetensor_format(const SafetensorEntry& entry) {
  const auto* found = std::ranges::find(kNames, entry.dtype, &NamedDType::name);
  if (found == std::end(kNames))
    fail(ErrorCode::DType, "its dtype {} has no counterpart here", io::quoted(entry.dtype));
  if (entry.shape.size() > kMaxRank)
    fail(ErrorCode::Shape, "its rank is {}, and the highest is {}", entry.shape.size(), kMaxRank);
  return {.dtype = found->dtype, .shape = Shape(entry.shape)};
}

std::optional<CoverageFault> find_coverage_fault(const Tensor& ranges, int64_t data_bytes) {
  const auto column = [&](int which) { return ranges.view(views::select(ranges.info(), 1, which)); };
  // Empty tensors share their start with a neighbour, and go before it.
  const Tensor by_end = argsort(column(1), 0, false);
  const Tensor order = take(by_end, argsort(take(column(0), by_end, 0), 0, false), 0);
  double covered = 0;
  for (const size_t row : std::span(order.data<int32_t>(), static_cast<size_t>(order.size()))) {
    const double* range = ranges.data<double>() + 2 * row;
    if (range[0] != covered) {
      return CoverageFault{
          row, format("it {}: it starts at offset {}, not {}",
                      {range[0] < covered ? "overlaps the one before" : "leaves a gap", range[0], covered})};
    }
    covered = range[1];
  }
  if (covered == static_cast<double>(data_bytes)) return std::nullopt;
  const char* fault =
      covered > static_cast<double>(data_bytes) ? "is cut short" : "has bytes that no tensor claims";
  return CoverageFault{std::nullopt,
                       format("the file {}: its tensors take {} bytes, and {} follow the header",
                              {fault, covered, data_bytes})};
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
