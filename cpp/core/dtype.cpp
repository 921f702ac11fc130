#include "core/dtype.h"

#include <string>

#include "core/error.h"

namespace tensorlane {

std::optional<DType> try_promote(DType a, DType b) {
  if (a == b || b == DType::Bool) return a;
  if (a == DType::Bool) return b;
  if (is_float(a) != is_float(b)) return is_float(a) ? a : b;
  const DType wider = bits_of(a) > bits_of(b) ? a : b;
  if (is_float(a)) return bits_of(a) == bits_of(b) ? DType::Float32 : wider;
  if (is_signed(a) == is_signed(b) || (is_signed(wider) && bits_of(a) != bits_of(b))) return wider;
  return find_dtype(DTypeKind::Signed, int64_t{2} * bits_of(wider));
}

DType promote(DType a, DType b) {
  if (const std::optional<DType> common = try_promote(a, b)) return *common;
  fail(ErrorCode::DType, "no dtype holds both {} and {}; convert one with astype()", a, b);
}

DType dtype_named(std::string_view name) {
  for (size_t id = 0; id < kDTypes.size(); ++id) {
    if (kDTypes[id].name == name) return static_cast<DType>(id);
  }
  std::string known;
  for (const DTypeTraits& traits : kDTypes) known += format(known.empty() ? "{}" : ", {}", {traits.name});
  fail(ErrorCode::DType, "unknown dtype '{}'; the dtypes are {}", name, known);
}

}  // namespace tensorlane
