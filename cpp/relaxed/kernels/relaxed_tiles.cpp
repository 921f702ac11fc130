#include "relaxed/kernels/relaxed_tiles.h"

#include "relaxed/kernels/byte_tiles.h"
#include "relaxed/kernels/instructions.h"

namespace tensorlane::kernels::relaxed {
namespace {

constinit DType dtype_of_a = DType::Int8;

void multiply_relaxed_bytes(const TileTask& task, size_t vectors, DType a, DType b) {
  multiply_bytes<add_quads>(task, vectors, a, b, dtype_of_a);
}

}  // namespace

void use_relaxed_tiles() {
  optional_tiles.float32 = &kTiles<simd::F32, multiply_add>;
  optional_tiles.float64 = &kTiles<simd::F64, multiply_add>;
  // A dot product that is exact on 7 bits only would be needed twice, and int16 is then faster.
  if (const std::optional<DType> exact = exact_dtype_of_a<add_quads>()) {
    dtype_of_a = *exact;
    optional_tiles.bytes = multiply_relaxed_bytes;
  }
}

}  // namespace tensorlane::kernels::relaxed
