#include "kernels/matmul/tiles.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class V>
TL_INLINE V add_product(V sum, V a, V b) {
  return sum + a * b;
}
TL_INLINE U32 add_pairs(U32 sum, U32 a, U32 b) { return sum + as<U32>(dot_pairs(as<I16>(a), as<I16>(b))); }

}  // namespace

const Tiles& plain_tiles_for(DType factor) {
  switch (factor) {
    case DType::Float32:
      return kTiles<F32, add_product>;
    case DType::Int16:
      return kTiles<U32, add_pairs>;
    case DType::Float64:
      return kTiles<F64, add_product>;
    case DType::Int32:
      return kTiles<U32, add_product>;
    case DType::Int64:
    case DType::UInt64:
      return kTiles<U64, add_product>;
    default:
      __builtin_trap();
  }
}

const Tiles& tiles_for(DType factor) {
  const Tiles* optional = factor == DType::Float32 ? optional_tiles.float32 : optional_tiles.float64;
  return is_float(factor) && optional != nullptr ? *optional : plain_tiles_for(factor);
}

}  // namespace tensorlane::kernels
