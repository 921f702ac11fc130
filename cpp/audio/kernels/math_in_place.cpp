#include "audio/kernels/math_in_place.h"

#include <cstring>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

void apply_in_place(Op op, DType dtype, void* values, size_t count, double second) {
  using namespace simd;
  const size_t width = width_of(dtype);
  const MapKernel kernel = traits_of(op).kernel_for(dtype);
  const U8 repeated =
      width == 8 ? as<U8>(splat<F64>(second)) : as<U8>(splat<F32>(static_cast<float>(second)));
  U8 operand[kGroup / 2];
  for (U8& vector : operand) vector = repeated;
  const auto run = [&](std::byte* data, size_t groups) {
    kernel({data, {data, reinterpret_cast<std::byte*>(operand)}, {kGroup * width}, groups, nullptr});
  };
  auto* bytes = static_cast<std::byte*>(values);
  run(bytes, count / kGroup);
  if (const size_t tail = count % kGroup * width; tail > 0) {
    alignas(16) std::byte last[kGroup * 8] = {};
    std::memcpy(last, bytes + count * width - tail, tail);
    run(last, 1);
    std::memcpy(bytes + count * width - tail, last, tail);
  }
}

}  // namespace tensorlane::kernels
