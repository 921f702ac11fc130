#include "relaxed/kernels/relaxed_tiles.h"

#include "relaxed/kernels/byte_tiles.h"
#include "relaxed/kernels/instructions.h"

namespace tensorlane::kernels::relaxed {
namespace {

using namespace simd;

// Bytes take two relaxed dot products where int16 takes two plain ones. That pays on ARM, where a plain one
// and its addition are four instructions and a relaxed one is one. On most of x86 they are two and three. ARM
// reads the eighth bit as a sign. No result depends on this guess.
bool bytes_are_faster() {
  const volatile uint32_t all_bits = UINT32_MAX;  // Or else the build would try to work out the answer.
  return as<I32>(add_quads(U32{}, splat<U32>(all_bits), splat<U32>(1)))[0] < 0;
}

}  // namespace

void use_relaxed_tiles() {
  optional_tiles.float32 = &kTiles<F32, multiply_add>;
  optional_tiles.float64 = &kTiles<F64, multiply_add>;
  if (bytes_are_faster()) optional_tiles.bytes = multiply_bytes<add_quads>;
}

}  // namespace tensorlane::kernels::relaxed
