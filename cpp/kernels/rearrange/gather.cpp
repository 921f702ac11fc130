#include "kernels/rearrange/gather.h"

#include "kernels/convert/convert.h"
#include "kernels/loops/with_width.h"
#include "kernels/rearrange/copy.h"
#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class T>
void move_elements(Plane to, Plane from, Plane offsets, size_t rows, size_t columns) {
  // A lookup in one table, the commonest kind, needs no strides.
  constexpr size_t kAtOnce = 8;
  const bool is_lookup =
      to.column_stride == sizeof(T) && from.column_stride == 0 && offsets.column_stride == sizeof(ptrdiff_t);
  const size_t in_groups = is_lookup ? columns / kAtOnce * kAtOnce : 0;
#pragma GCC unroll 1
  for (size_t row = 0; row < rows; ++row) {
    std::byte* target = to.at(row, 0);
    const std::byte* source = from.at(row, 0);
    const std::byte* table = offsets.at(row, 0);
#pragma GCC unroll 1
    for (size_t i = 0; i < in_groups; i += kAtOnce) {
      const auto* own = opaque(reinterpret_cast<const ptrdiff_t*>(table) + i);
      std::byte* group = opaque(target + i * sizeof(T));
      for (size_t k = 0; k < kAtOnce; ++k) store(group + k * sizeof(T), load<T>(source + own[k]));
    }
#pragma GCC unroll 1
    for (auto i = static_cast<ptrdiff_t>(in_groups); i < static_cast<ptrdiff_t>(columns); ++i) {
      const auto offset = load<ptrdiff_t>(table + i * offsets.column_stride);
      store(target + i * to.column_stride, load<T>(source + i * from.column_stride + offset));
    }
  }
}

// Dense rows with one offset each, in pieces of which a row's last may overlap the one before.
template <class Piece>
void gather_rows(Plane to, Plane from, Plane offsets, size_t rows, size_t bytes) {
  const size_t last = bytes - sizeof(Piece);
  for (size_t row = 0; row < rows; ++row) {
    std::byte* target = to.at(row, 0);
    const std::byte* source = from.at(row, 0) + load<ptrdiff_t>(offsets.at(row, 0));
    store(target, load<Piece>(source));
    if constexpr (sizeof(Piece) == sizeof(U8)) {
      for (size_t at = sizeof(U8); at < last; at += sizeof(U8)) store(target + at, load<U8>(source + at));
    }
    store(target + last, load<Piece>(source + last));
  }
}

void gather_plane(Plane to, Plane from, Plane offsets, size_t rows, size_t columns, int width) {
  if (offsets.column_stride == 0 && to.column_stride == width && from.column_stride == width && columns > 1) {
    const size_t bytes = columns * width;
    constexpr std::array kByLength = {gather_rows<uint16_t>, gather_rows<uint32_t>, gather_rows<uint64_t>,
                                      gather_rows<U8>};
    if (bytes > 8 || !std::has_single_bit(bytes))
      return kByLength[std::bit_width(std::min(bytes, sizeof(U8))) - 2](to, from, offsets, rows, bytes);
    // Such a row, as an RGBA pixel is, moves as one element.
    width = static_cast<int>(bytes);
    columns = 1;
  }
  if (columns < 8 && rows > columns) {
    to = to.transposed();
    from = from.transposed();
    offsets = offsets.transposed();
    std::swap(rows, columns);
  }
  with_width(width, []<class T>(T) { return &move_elements<T>; })(to, from, offsets, rows, columns);
}

// A bit for each of the bytes from `at` on, sixteen at most, that is not zero.
TL_INLINE uint32_t true_bits(const uint8_t* mask, size_t at, size_t size) {
  if (size - at >= sizeof(U8)) return bitmask(load<U8>(mask + at) != 0);
  U8 tail{};
  std::memcpy(&tail, mask + at, size - at);
  return bitmask(tail != 0);
}

// Whole vectors of indices, in place. Returns whether all were in range.
[[gnu::noinline]] bool scale_indices(ptrdiff_t* indices, size_t count, ptrdiff_t extent, ptrdiff_t stride) {
  using V = Vec<ptrdiff_t>;
  Bits<V> highest{};
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += kLanes<V>) {
    const V index = load<V>(indices + i);
    const auto position = as<Bits<V>>(index + (as<V>(index < 0) & extent));
    highest = max(highest, position);
    store(indices + i, position * as<Bits<V>>(splat<V>(stride)));
  }
  return !any(highest >= as<Bits<V>>(splat<V>(extent)));
}

}  // namespace

TL_SMALL int64_t indices_to_offsets(ptrdiff_t* offsets, const std::byte* indices, DType dtype, size_t count,
                                    int64_t extent, ptrdiff_t stride) {
  size_t first = 0;
  // An index that saturates is then out of range too.
  if (extent < PTRDIFF_MAX && count >= kGroup) {
    constexpr size_t kCached = 2048;
    const Converter convert(dtype, dtype_of<ptrdiff_t>(), {.overflow = Overflow::Saturate});
    for (size_t length = 0; count - first >= kGroup; first += length) {
      length = std::min(kCached, (count - first) & -kGroup);
      convert(offsets + first, indices + first * width_of(dtype), length);
      if (!scale_indices(offsets + first, length, static_cast<ptrdiff_t>(extent), stride)) break;
    }
  }
  // What is left over, or has a misfit to be found.
  const Converter widen(dtype, DType::Int64, {.overflow = Overflow::Saturate});
  std::array<int64_t, 512> block;
  for (; first < count; first += block.size()) {
    const size_t length = std::min(block.size(), count - first);
    widen(block.data(), indices + first * width_of(dtype), length);
    for (size_t i = 0; i < length; ++i) {
      const int64_t position = block[i] + (block[i] < 0 ? extent : 0);
      if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(extent))
        return static_cast<int64_t>(first) + static_cast<int64_t>(i);
      offsets[first + i] = static_cast<ptrdiff_t>(position * stride);
    }
  }
  return -1;
}

void positions_to_offsets(ptrdiff_t* positions, size_t count, const Shape& shape, const Dims& strides,
                          int width) {
  const int last = shape.rank() - 1;
  const auto row_length = static_cast<size_t>(shape[last]);
  const auto step = static_cast<size_t>(strides[last] * width);
  size_t row_start = 0;
  size_t row_offset = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto position = static_cast<size_t>(positions[i]);
    // Only a position in a new row costs divisions.
    if (position - row_start >= row_length) {
      size_t rest = position / row_length;
      row_start = rest * row_length;
      row_offset = 0;
#pragma GCC unroll 1
      for (int axis = last - 1; axis >= 0; --axis) {
        const auto extent = static_cast<size_t>(shape[axis]);
        row_offset += rest % extent * static_cast<size_t>(strides[axis] * width);
        rest /= extent;
      }
    }
    positions[i] = static_cast<ptrdiff_t>(row_offset + (position - row_start) * step);
  }
}

void gather(const Shape& shape, const Strided& to, const Strided& from, const Strided& offsets) {
  if (std::ranges::find(shape, 0) != shape.end()) return;
  LoopPlan plan = plan_loop(shape, std::array{to, from, offsets});
  lengthen_rows(plan);
  constexpr int64_t kTileElements = 4096;
  const int64_t columns = std::min(plan.columns().extent, kTileElements);
  const TileSize size{std::min(plan.rows().extent, kTileElements / columns), columns};
  parallel_for(count_tiles(plan, size), grain_for(2 * size.rows * size.columns),
               [&](int64_t begin, int64_t end, int /*thread*/) {
                 for (TileWalker tile(plan, size, begin); begin < end; ++begin, tile.next()) {
                   const Pointers& at = tile.pointers();
                   gather_plane(plane_of(plan, 0, at[0]), plane_of(plan, 1, at[1]), plane_of(plan, 2, at[2]),
                                tile.rows(), tile.columns(), to.width);
                 }
               });
}

size_t count_true(const uint8_t* mask, size_t size) {
  size_t count = 0;
  for (size_t at = 0; at < size; at += sizeof(U8)) count += std::popcount(true_bits(mask, at, size));
  return count;
}

void list_true(int32_t* positions, const uint8_t* mask, size_t size, int32_t first) {
  for (size_t at = 0; at < size; at += sizeof(U8)) {
    for (uint32_t bits = true_bits(mask, at, size); bits != 0; bits &= bits - 1) {
      *positions++ = first + static_cast<int32_t>(at) + std::countr_zero(bits);
    }
  }
}

void unravel(int32_t* indices, const int32_t* positions, size_t count, const Shape& shape) {
  const int last = shape.rank() - 1;
  const auto row_length = static_cast<int32_t>(shape[last]);
  std::array<int32_t, kMaxRank> row{};
  int32_t row_start = 0;
  for (size_t i = 0; i < count; ++i) {
    // Only a position in a new row costs divisions.
    if (positions[i] - row_start >= row_length) {
      int32_t rest = positions[i] / row_length;
      row_start = rest * row_length;
      for (int axis = last - 1; axis >= 0; --axis) {
        row[axis] = rest % static_cast<int32_t>(shape[axis]);
        rest /= static_cast<int32_t>(shape[axis]);
      }
    }
    row[last] = positions[i] - row_start;
    for (int axis = 0; axis < kMaxRank && axis <= last; ++axis) *indices++ = row[axis];
  }
}

}  // namespace tensorlane::kernels
