#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tensorlane {

// In the order of kDTypes.
enum class DType : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Float8E4M3FN,
  Float8E5M2,
  Int4,
  UInt4,
  NF4,
  UInt2,
  UInt1,
  String,
};

enum class DTypeKind : uint8_t { Bool, Signed, Unsigned, Float, String };

// Ops compute on some dtypes. The others are for storage, casts and dequantization only.
enum class DTypeUse : uint8_t { Compute, Store };

struct DTypeTraits {
  std::string_view name;
  DTypeKind kind;
  uint8_t bits;
  DType carrier;  // The dtype of the typed array that shows these bits.
  DTypeUse use;
};

inline constexpr std::array<DTypeTraits, 21> kDTypes = {{
    {"bool", DTypeKind::Bool, 8, DType::UInt8, DTypeUse::Compute},
    {"int8", DTypeKind::Signed, 8, DType::Int8, DTypeUse::Compute},
    {"int16", DTypeKind::Signed, 16, DType::Int16, DTypeUse::Compute},
    {"int32", DTypeKind::Signed, 32, DType::Int32, DTypeUse::Compute},
    {"int64", DTypeKind::Signed, 64, DType::Int64, DTypeUse::Compute},
    {"uint8", DTypeKind::Unsigned, 8, DType::UInt8, DTypeUse::Compute},
    {"uint16", DTypeKind::Unsigned, 16, DType::UInt16, DTypeUse::Compute},
    {"uint32", DTypeKind::Unsigned, 32, DType::UInt32, DTypeUse::Compute},
    {"uint64", DTypeKind::Unsigned, 64, DType::UInt64, DTypeUse::Compute},
    {"float16", DTypeKind::Float, 16, DType::UInt16, DTypeUse::Compute},
    {"bfloat16", DTypeKind::Float, 16, DType::UInt16, DTypeUse::Compute},
    {"float32", DTypeKind::Float, 32, DType::Float32, DTypeUse::Compute},
    {"float64", DTypeKind::Float, 64, DType::Float64, DTypeUse::Compute},
    {"float8e4m3fn", DTypeKind::Float, 8, DType::UInt8, DTypeUse::Store},
    {"float8e5m2", DTypeKind::Float, 8, DType::UInt8, DTypeUse::Store},
    {"int4", DTypeKind::Signed, 4, DType::UInt8, DTypeUse::Store},
    {"uint4", DTypeKind::Unsigned, 4, DType::UInt8, DTypeUse::Store},
    {"nf4", DTypeKind::Float, 4, DType::UInt8, DTypeUse::Store},
    {"uint2", DTypeKind::Unsigned, 2, DType::UInt8, DTypeUse::Store},
    {"uint1", DTypeKind::Unsigned, 1, DType::UInt8, DTypeUse::Store},
    // An element is an offset and a length, 32 bits each, into the tensor's own storage.
    {"string", DTypeKind::String, 64, DType::String, DTypeUse::Store},
}};

constexpr const DTypeTraits& traits_of(DType dtype) { return kDTypes[static_cast<size_t>(dtype)]; }
constexpr std::string_view name_of(DType dtype) { return traits_of(dtype).name; }
constexpr int bits_of(DType dtype) { return traits_of(dtype).bits; }

// Bytes an element. Zero for packed dtypes, whose elements have no address.
constexpr int width_of(DType dtype) { return bits_of(dtype) / 8; }

// Bytes that `count` dense elements take.
constexpr int64_t bytes_for(DType dtype, int64_t count) { return (count * bits_of(dtype) + 7) / 8; }

constexpr bool is_float(DType dtype) { return traits_of(dtype).kind == DTypeKind::Float; }
constexpr bool is_signed(DType dtype) { return traits_of(dtype).kind == DTypeKind::Signed; }
constexpr bool is_unsigned(DType dtype) { return traits_of(dtype).kind == DTypeKind::Unsigned; }
constexpr bool is_integer(DType dtype) { return is_signed(dtype) || is_unsigned(dtype); }
constexpr bool is_packed(DType dtype) { return bits_of(dtype) < 8; }

constexpr bool is_computable(DType dtype) { return traits_of(dtype).use == DTypeUse::Compute; }

// The first computable dtype of this kind and size.
constexpr std::optional<DType> find_dtype(DTypeKind kind, int64_t bits) {
  for (size_t id = 0; id < kDTypes.size(); ++id) {
    const DTypeTraits& row = kDTypes[id];
    if (row.kind == kind && row.bits == bits && row.use == DTypeUse::Compute) return static_cast<DType>(id);
  }
  return std::nullopt;
}

// The range of an integer dtype, or of bool.
constexpr int64_t lowest_of(DType dtype) {
  return is_signed(dtype) ? static_cast<int64_t>(~uint64_t{0} << (bits_of(dtype) - 1)) : 0;
}
constexpr uint64_t highest_of(DType dtype) {
  if (dtype == DType::Bool) return 1;
  return ~uint64_t{0} >> (64 - bits_of(dtype) + (is_signed(dtype) ? 1 : 0));
}

// The dtype in which arithmetic on `dtype` runs: float32, float64, int32, int64 or uint64. It holds every
// value of `dtype` exactly.
constexpr DType arithmetic_dtype(DType dtype) {
  if (bits_of(dtype) == 64) return dtype;
  if (is_float(dtype)) return DType::Float32;
  return dtype == DType::UInt32 ? DType::Int64 : DType::Int32;
}

// The dtype of a quotient, mean or math function of `dtype`.
constexpr DType float_dtype(DType dtype) { return is_float(dtype) ? dtype : DType::Float32; }

// float32 if it holds every value of `dtype`, and otherwise float64.
constexpr DType holding_float(DType dtype) {
  return bits_of(dtype) < 32 || dtype == DType::Float32 ? DType::Float32 : DType::Float64;
}

// The dtype in which two computable dtypes meet. None for uint64 with a signed integer.
std::optional<DType> try_promote(DType a, DType b);
DType promote(DType a, DType b);

DType dtype_named(std::string_view name);

template <class T>
  requires std::is_arithmetic_v<T>
constexpr DType dtype_of() {
  constexpr DTypeKind kKind = std::is_same_v<T, bool>       ? DTypeKind::Bool
                              : std::is_floating_point_v<T> ? DTypeKind::Float
                              : std::is_signed_v<T>         ? DTypeKind::Signed
                                                            : DTypeKind::Unsigned;
  constexpr DType kFound = find_dtype(kKind, 8 * sizeof(T)).value();
  return kFound;
}

}  // namespace tensorlane
