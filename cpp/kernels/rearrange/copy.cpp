#include "kernels/rearrange/copy.h"

#include "kernels/loops/with_width.h"
#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// `bytes` is at least the size of Piece. The last piece may overlap the one before, which saves a tail loop.
template <class Piece>
TL_INLINE void copy_pieces(std::byte* to, const std::byte* from, size_t bytes) {
  const size_t last = bytes - sizeof(Piece);
  for (size_t at = 0; at < last; at += sizeof(Piece)) store(to + at, load<Piece>(from + at));
  store(to + last, load<Piece>(from + last));
}

template <class Piece>
void copy_rows_by(Plane to, Plane from, size_t rows, size_t bytes) {
  for (size_t row = 0; row < rows; ++row) copy_pieces<Piece>(to.at(row, 0), from.at(row, 0), bytes);
}

void copy_dense_rows(Plane to, Plane from, size_t rows, size_t bytes) {
  // In wasm, memcpy is a call into the engine, which pays only for long runs.
  if (bytes >= 1024) {
    for (size_t row = 0; row < rows; ++row) std::memcpy(to.at(row, 0), from.at(row, 0), bytes);
  } else if (bytes >= 16) {
    copy_rows_by<U8>(to, from, rows, bytes);
  } else if (bytes >= 8) {
    copy_rows_by<uint64_t>(to, from, rows, bytes);
  } else if (bytes >= 4) {
    copy_rows_by<uint32_t>(to, from, rows, bytes);
  } else if (bytes >= 2) {
    copy_rows_by<uint16_t>(to, from, rows, bytes);
  } else {
    copy_rows_by<uint8_t>(to, from, rows, bytes);
  }
}

template <class T>
[[gnu::noinline]] void copy_elements(Plane to, Plane from, size_t rows, size_t columns) {
  if (columns < 8 && rows > columns)
    return copy_elements<T>(to.transposed(), from.transposed(), columns, rows);
  for (size_t row = 0; row < rows; ++row) {
    std::byte* target = to.at(row, 0);
    const std::byte* source = from.at(row, 0);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(columns); ++i) {
      store(target + i * to.column_stride, load<T>(source + i * from.column_stride));
    }
  }
}

// Past this, a fill copies its own start: the engine moves whole cache lines without reading them first.
constexpr size_t kFillPiece = 8192;

// Each dense row of the target repeats one element.
template <class T>
void fill_rows(Plane to, Plane from, size_t rows, size_t columns) {
  const size_t bytes = columns * sizeof(T);
  size_t row = 0;
  if (bytes >= 16) {
    for (; row < rows; ++row) {
      const auto value = splat<Vec<T>>(load<T>(from.at(row, 0)));
      std::byte* target = to.at(row, 0);
      const size_t head = std::min(bytes, kFillPiece);
#pragma GCC unroll 4
      for (size_t at = 0; at < head - 16; at += 16) store(target + at, value);
      store(target + head - 16, value);
      for (size_t at = head; at < bytes; at += head)
        std::memcpy(target + at, target, std::min(head, bytes - at));
    }
  } else if (to.row_stride == static_cast<ptrdiff_t>(bytes)) {
    // A whole vector runs over into the next rows, which are written afterwards.
    const size_t safe_rows = rows - std::min(rows, 15 / bytes);
#pragma GCC unroll 4
    for (; row < safe_rows; ++row) store(to.at(row, 0), splat<Vec<T>>(load<T>(from.at(row, 0))));
  }
  if (row < rows) copy_elements<T>(to.from(row, 0), from.from(row, 0), rows - row, columns);
}

// The source is dense down its columns, and the target along its rows. Blocks at the far edges overlap their
// neighbours.
template <class T>
void transpose_blocks(Plane to, Plane from, size_t rows, size_t columns) {
  constexpr size_t kSide = kLanes<Vec<T>>;
  for (size_t next_column = 0; next_column < columns; next_column += kSide) {
    const size_t column = std::min(next_column, columns - kSide);
    for (size_t next_row = 0; next_row < rows; next_row += kSide) {
      const size_t row = std::min(next_row, rows - kSide);
      const std::byte* source = from.at(row, column);
      std::byte* target = to.at(row, column);
      Vec<T> block[kSide];
#pragma GCC unroll 16
      for (ptrdiff_t i = 0; i < ptrdiff_t{kSide}; ++i)
        block[i] = load<Vec<T>>(source + i * from.column_stride);
      transpose(block);
#pragma GCC unroll 16
      for (ptrdiff_t i = 0; i < ptrdiff_t{kSide}; ++i) store(target + i * to.row_stride, block[i]);
    }
  }
}

// Builds a vector from `Count` others by byte tables. Byte b of the result is byte position(b) of their run.
template <int Count>
struct ByteGather {
  template <class Position>
  void aim(Position position) {
    for (int b = 0; b < 16; ++b) {
      const int at = position(b);
      for (int i = 0; i < Count; ++i) tables[i][b] = at / 16 == i ? at % 16 : 0x80;
    }
  }
  TL_INLINE U8 operator()(const std::byte* first, ptrdiff_t distance) const {
    U8 result = swizzle(load<U8>(first), tables[0]);
    for (int i = 1; i < Count; ++i) result |= swizzle(load<U8>(first + i * distance), tables[i]);
    return result;
  }
  U8 tables[Count];
};

// Dense rows from every `Step`-th element, forwards or backwards. Returns the columns done.
template <int Step>
size_t gather_stepped(Plane to, Plane from, size_t rows, size_t columns, int width) {
  const size_t lanes = 16 / width;
  // Backwards, the loads end with the first element wanted.
  const int lead = from.column_stride < 0 ? 16 * Step - width : 0;
  ByteGather<Step> gather;
  const int shift = std::countr_zero(static_cast<unsigned>(width));
  gather.aim(
      [&](int b) { return lead + (b >> shift) * static_cast<int>(from.column_stride) + (b & (width - 1)); });
  // The loads cover the gap after the last element too, so another element must follow.
  const size_t done = (columns - (Step > 1 ? 1 : 0)) / lanes * lanes;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < done; column += lanes) {
      store(to.at(row, column), gather(from.at(row, column) - lead, 16));
    }
  }
  return done;
}

// Pixels of `Channels` from as many dense planes. Returns the rows done.
template <int Channels>
size_t interleave(Plane to, Plane from, size_t rows, int width) {
  const size_t lanes = 16 / width;
  const int shift = std::countr_zero(static_cast<unsigned>(width));
  const size_t done = rows / lanes * lanes;
  for (int part = 0; part < Channels; ++part) {
    ByteGather<Channels> gather;
    gather.aim([&](int b) {
      const int element = (16 * part + b) >> shift;
      return element % Channels * 16 + element / Channels * width + (b & (width - 1));
    });
    for (size_t row = 0; row < done; row += lanes) {
      store(to.at(row, 0) + 16 * part, gather(from.at(row, 0), from.column_stride));
    }
  }
  return done;
}

// Vector `Part` of those that hold each lane of `v` `Times` over.
template <int Times, int Part, class V, int... Lanes>
TL_INLINE V repeat_lanes(V v, std::integer_sequence<int, Lanes...> /*lanes*/) {
  return __builtin_shufflevector(v, v, ((Part * kLanes<V> + Lanes) / Times)...);
}

// Dense pixels with a channel for each of `Parts`, all of which repeat one element of a dense source. Returns
// the rows done.
template <class T, int... Parts>
size_t repeat_each(Plane to, Plane from, size_t rows) {
  constexpr int kChannels = sizeof...(Parts);
  constexpr auto kEachLane = std::make_integer_sequence<int, kLanes<Vec<T>>>{};
  const size_t vectors = rows / kEachLane.size();
  for (size_t i = 0; i < vectors; ++i) {
    const auto elements = load<Vec<T>>(from.data + 16 * i);
    (store(to.data + 16 * (i * kChannels + Parts), repeat_lanes<kChannels, Parts>(elements, kEachLane)), ...);
  }
  return vectors * kEachLane.size();
}

// Below this many elements, building byte tables costs more than it saves.
constexpr size_t kLeastForTables = 128;

template <class T>
void copy_plane_of(Plane to, Plane from, size_t rows, size_t columns) {
  constexpr ptrdiff_t kWidth = sizeof(T);
  constexpr size_t kSide = kLanes<Vec<T>>;
  size_t row = 0;
  size_t column = 0;
  if (to.column_stride == kWidth) {
    if (from.column_stride == kWidth) return copy_dense_rows(to, from, rows, columns * kWidth);
    const bool transposed = from.row_stride == kWidth;
    const bool fills_pixels = transposed && to.row_stride == static_cast<ptrdiff_t>(columns) * kWidth;
    if (from.column_stride == 0) {
      if (fills_pixels && columns == 2) row = repeat_each<T, 0, 1>(to, from, rows);
      if (fills_pixels && columns == 3) row = repeat_each<T, 0, 1, 2>(to, from, rows);
      return fill_rows<T>(to.from(row, 0), from.from(row, 0), rows - row, columns);
    }
    if (transposed && rows >= kSide && columns >= kSide) return transpose_blocks<T>(to, from, rows, columns);

    // Tables beat plain loads only while a vector draws on fewer vectors than it has lanes.
    const size_t step = std::abs(from.column_stride) / kWidth;
    if (rows * columns < kLeastForTables) {
      // Left to the element loop.
    } else if (fills_pixels && columns < kSide) {
      if (columns == 2) row = interleave<2>(to, from, rows, kWidth);
      if (columns == 3) row = interleave<3>(to, from, rows, kWidth);
      if (columns == 4) row = interleave<4>(to, from, rows, kWidth);
    } else if (step < kSide) {
      if (step == 1) column = gather_stepped<1>(to, from, rows, columns, kWidth);
      if (step == 2) column = gather_stepped<2>(to, from, rows, columns, kWidth);
      if (step == 3) column = gather_stepped<3>(to, from, rows, columns, kWidth);
      if (step == 4) column = gather_stepped<4>(to, from, rows, columns, kWidth);
    }
  }
  if (row < rows && column < columns) {
    copy_elements<T>(to.from(row, column), from.from(row, column), rows - row, columns - column);
  }
}

constexpr int64_t kTileBytes = 1 << 16;
constexpr int64_t kSquareRows = 128;

// Rows that are about a multiple of 1 KiB apart share a few cache sets, and evict each other.
bool crowds_cache(int64_t row_stride) { return row_stride > 512 && (row_stride + 24) % 1024 <= 48; }

// A transposed tile is about square, unless the source must come from main memory, which gives long runs
// much faster than short ones.
int64_t transposed_rows(const LoopPlan& plan, int width) {
  constexpr int64_t kCachedBytes = 32 << 20;
  const bool is_far = plan.rows().extent * plan.columns().extent * width > kCachedBytes;
  const bool is_tall = is_far && !crowds_cache(plan.rows().strides[0]);
  return std::min(plan.rows().extent, is_tall ? kTileBytes / 64 : kSquareRows);
}

TileSize copy_tile(const LoopPlan& plan, bool transposed, int width) {
  const int64_t area = kTileBytes / width;
  const int64_t least_rows = transposed ? transposed_rows(plan, width) : 1;
  const int64_t columns = std::min(plan.columns().extent, area / least_rows);
  // Short rows are walked more than once, so their tile must fit the first-level cache.
  return {std::max(least_rows, area / 4 / columns), columns};
}

// A transposition writes a few bytes to each row in turn. Where that would fetch every cache line several
// times, it goes to a block with harmless strides, and from there a row at a time.
[[gnu::noinline]] void copy_through_block(const Plane& to, const Plane& from, size_t rows, size_t columns,
                                          int width) {
  constexpr ptrdiff_t kSkew = 64;
  alignas(16) std::byte block[kTileBytes + kSquareRows * kSkew];
  const Plane staged{block, static_cast<ptrdiff_t>(columns) * width + kSkew, width};
  copy_plane(staged, from, rows, columns, width);
  copy_plane(to, staged, rows, columns, width);
}

}  // namespace

void copy_plane(const Plane& to, const Plane& from, size_t rows, size_t columns, int width) {
  // The vector paths want the target dense along its rows.
  if (columns == 1 ? rows > 1 : to.column_stride != width && to.row_stride == width && rows > 1) {
    return copy_plane(to.transposed(), from.transposed(), columns, rows, width);
  }
  with_width(width, [&]<class T>(T) { copy_plane_of<T>(to, from, rows, columns); });
}

void copy_strided(const Shape& shape, const Strided& to, const Strided& from) {
  if (std::ranges::find(shape, 0) != shape.end()) return;
  const std::array operands = {to, from};
  LoopPlan plan = plan_loop(shape, operands);
  const bool transposed = pair_transposed_axis(plan);
  lengthen_rows(plan);
  const TileSize size = copy_tile(plan, transposed, to.width);
  const bool is_crowded =
      transposed && size.rows > 8 && size.rows <= kSquareRows && crowds_cache(plan.rows().strides[0]);
  const auto copy = is_crowded ? copy_through_block : copy_plane;
  const int64_t tile_bytes = std::min(size.rows, plan.rows().extent) * size.columns * to.width;
  parallel_for(count_tiles(plan, size), grain_for(tile_bytes / 4),
               [&](int64_t begin, int64_t end, int /*thread*/) {
                 for (TileWalker tile(plan, size, begin); begin < end; ++begin, tile.next()) {
                   copy(plane_of(plan, 0, tile.pointers()[0]), plane_of(plan, 1, tile.pointers()[1]),
                        tile.rows(), tile.columns(), to.width);
                 }
               });
}

}  // namespace tensorlane::kernels
