#include "kernels/rearrange/scatter.h"

#include "kernels/convert/convert.h"
#include "kernels/elementwise/elementwise_table.h"
#include "kernels/loops/with_width.h"
#include "kernels/rearrange/copy.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using simd::load;
using simd::store;

// One row of a tile. Strides are in bytes.
struct Run {
  std::byte* to;
  const std::byte* from;
  const std::byte* offsets;
  ptrdiff_t to_stride;
  ptrdiff_t from_stride;
  ptrdiff_t offset_stride;
  size_t count;
};

template <class Step>
TL_INLINE void for_each_pair(Run run, Step step) {
#pragma GCC unroll 1
  for (; run.count > 0; --run.count) {
    step(run.to + load<ptrdiff_t>(run.offsets), run.from);
    run.to += run.to_stride;
    run.from += run.from_stride;
    run.offsets += run.offset_stride;
  }
}

using RunKernel = void (*)(const Run& run, Combine combine, DType dtype);

// Integers come as unsigned words, which wrap. Flipping the sign bit puts signed ones in order.
template <class T>
TL_INLINE T combined(T old, T value, Combine combine, T sign_bit) {
  if (combine == Combine::Add) return old + value;
  if (combine == Combine::Mul) return static_cast<T>(1U * old * value);
  if constexpr (std::is_integral_v<T>) {
    return ((value ^ sign_bit) < (old ^ sign_bit)) == (combine == Combine::Min) ? value : old;
  } else {
    const auto a = simd::splat<simd::Vec<T>>(old);
    const auto b = simd::splat<simd::Vec<T>>(value);
    return (combine == Combine::Min ? simd::minimum(a, b) : simd::maximum(a, b))[0];
  }
}

template <class T>
void replace_run(const Run& run, Combine /*combine*/, DType /*dtype*/) {
  for_each_pair(run, [](std::byte* to, const std::byte* from) { store(to, load<T>(from)); });
}

// Built for size, since the compiler would otherwise copy the loop for each way to combine.
template <class T>
TL_SMALL void combine_run(const Run& run, Combine combine, DType dtype) {
  const auto sign_bit = static_cast<T>(lowest_of(dtype));
  for_each_pair(run, [=](std::byte* to, const std::byte* from) __attribute__((always_inline)) {
    store(to, combined(load<T>(to), load<T>(from), combine, sign_bit));
  });
}

// Each step is done in float32 and rounded, as any other op on 16-bit floats.
TL_SMALL void combine_halves(const Run& run, Combine combine, DType dtype) {
  const Converter widen(dtype, DType::Float32);
  const Converter narrow(DType::Float32, dtype);
  std::array<uint16_t, kGroup> bits{};
  std::array<float, kGroup> values;
  for_each_pair(run, [&](std::byte* to, const std::byte* from) {
    bits[0] = load<uint16_t>(to);
    bits[1] = load<uint16_t>(from);
    widen(values.data(), bits.data(), kGroup);
    values[0] = combined(values[0], values[1], combine, 0.0F);
    narrow(bits.data(), values.data(), kGroup);
    store(to, bits[0]);
  });
}

RunKernel kernel_for(DType dtype, Combine combine) {
  if (combine == Combine::Replace)
    return with_width(width_of(dtype), []<class T>(T) { return &replace_run<T>; });
  if (!is_float(dtype)) return with_width(width_of(dtype), []<class T>(T) { return &combine_run<T>; });
  if (bits_of(dtype) == 16) return combine_halves;
  return dtype == DType::Float32 ? combine_run<float> : combine_run<double>;
}

// Does the whole groups of a dense run that has one offset, where a copy or the op table can, and leaves the
// rest.
void take_whole_groups(Run& run, Combine combine, DType dtype) {
  constexpr std::array kOps = {Op::Add, Op::Mul, Op::Minimum, Op::Maximum};
  const auto group_bytes = static_cast<size_t>(run.to_stride) * kGroup;
  const size_t groups = run.count / kGroup;
  std::byte* const to = run.to + load<ptrdiff_t>(run.offsets);
  if (combine == Combine::Replace) {
    std::memcpy(to, run.from, groups * group_bytes);
  } else {
    if (dtype != arithmetic_dtype(dtype)) return;
    const MapKernel kernel = traits_of(kOps[static_cast<size_t>(combine)]).kernel_for(dtype);
    kernel({to, {to, run.from}, {group_bytes, group_bytes}, groups, nullptr});
  }
  run.to += groups * group_bytes;
  run.from += groups * group_bytes;
  run.count %= kGroup;
}

}  // namespace

TL_SMALL void scatter(const Shape& shape, const Strided& to, const Strided& from, const Strided& offsets,
                      DType dtype, Combine combine) {
  if (std::ranges::find(shape, 0) != shape.end()) return;
  // The sum of bools is whether any is true.
  if (dtype == DType::Bool && combine == Combine::Add) combine = Combine::Max;
  const RunKernel kernel = kernel_for(dtype, combine);
  // The plan follows its first operand.
  const LoopPlan plan = plan_loop(shape, std::array{offsets, to, from});
  const TileSize size{plan.rows().extent, plan.columns().extent};
  TileWalker tile(plan, size, 0);
  for (int64_t left = count_tiles(plan, size); left > 0; --left, tile.next()) {
    const Plane table = plane_of(plan, 0, tile.pointers()[0]);
    const Plane target = plane_of(plan, 1, tile.pointers()[1]);
    const Plane source = plane_of(plan, 2, tile.pointers()[2]);
    const bool has_dense_rows = table.column_stride == 0 && target.column_stride == to.width &&
                                source.column_stride == to.width && tile.columns() >= kGroup;
    for (size_t row = 0; row < tile.rows(); ++row) {
      Run run{target.at(row, 0),    source.at(row, 0),   table.at(row, 0), target.column_stride,
              source.column_stride, table.column_stride, tile.columns()};
      if (has_dense_rows) take_whole_groups(run, combine, dtype);
      kernel(run, combine, dtype);
    }
  }
}

}  // namespace tensorlane::kernels
