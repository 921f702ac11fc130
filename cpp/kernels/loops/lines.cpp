#include "kernels/loops/lines.h"

#include <cstdlib>
#include <cstring>

#include "kernels/reduce/fold.h"
#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

Plane dense_plane(std::byte* data, size_t pitch, int width) {
  return {data, static_cast<ptrdiff_t>(pitch) * width, width};
}

bool is_dense(const Plane& plane, size_t rows, size_t columns, int width) {
  return (columns == 1 || plane.column_stride == width) &&
         (rows == 1 || plane.row_stride == static_cast<ptrdiff_t>(columns) * width);
}

// Lines of two or three 32-bit elements, such as points and colours, are transposed as if they had four. Each
// then runs over into the next, so the last is left out. `lines` must be dense. Returns how many were moved.
template <bool IntoBlock>
size_t transpose_tiny_lines(Plane block, Plane lines, size_t length, size_t count, int width) {
  using simd::U32;
  if (width != 4 || (length != 2 && length != 3) || !is_dense(lines.transposed(), count, length, width))
    return 0;
  const size_t moved = (count - 1) / 4 * 4;
  const size_t third_row = length - 1;  // Or the second again.
  for (size_t first = 0; first < moved; first += 4) {
    U32 square[4];
    for (size_t i = 0; i < 4; ++i)
      square[i] =
          simd::load<U32>(IntoBlock ? lines.at(0, first + i) : block.at(std::min(i, third_row), first));
    simd::transpose(square);
    if constexpr (IntoBlock) {
      simd::store(block.at(third_row, first), square[2]);
      for (size_t i = 0; i < 2; ++i) simd::store(block.at(i, first), square[i]);
    } else {
      for (size_t i = 0; i < 4; ++i) simd::store(lines.at(0, first + i), square[i]);
    }
  }
  return moved;
}

[[gnu::noinline]] void copy_bundles(const Plane& to, const Plane& from, size_t rows, size_t columns,
                                    size_t bundle, int width) {
  const auto bundles_in = [bundle](const Plane& plane, size_t row) {
    return Plane{plane.at(row, 0), plane.column_stride * static_cast<ptrdiff_t>(bundle), 1};
  };
  const size_t bytes = bundle * width;
  const size_t count = columns / bundle;
  // A whole vector runs over into the next bundles of a dense row, which are written afterwards.
  const bool may_run_over = bytes < 16 && to.column_stride == width && from.column_stride >= width;
  const size_t as_vectors = may_run_over ? count - std::min(count, 15 / bytes) : 0;
  for (size_t row = 0; row < rows; ++row) {
    const Plane target = bundles_in(to, row);
    const Plane source = bundles_in(from, row);
#pragma GCC unroll 4
    for (size_t i = 0; i < as_vectors; ++i)
      simd::store(target.at(i, 0), simd::load<simd::U8>(source.at(i, 0)));
    copy_plane(target.from(as_vectors, 0), source.from(as_vectors, 0), count - as_vectors, bytes, 1);
  }
}

// A block has a fixed cost that fewer short lines would not repay.
constexpr int64_t kLeastShortLines = 64;

// Each row of a tile goes through the staging block on its own.
TileSize plan_line_tiles(LoopPlan& plan, size_t length, ptrdiff_t line_stride, size_t bundle) {
  const bool is_short = length <= kShortLine;
  const size_t lines = std::min(kMostBlockLines, StagingBlock::kCapacity / (is_short ? length : 1) & -kGroup);
  if (bundle > 1)
    return {1, std::min(plan.columns().extent, static_cast<int64_t>(whole_bundles(lines, bundle)))};
  if (!lay_lines_side_by_side(plan, line_stride, is_short, is_short ? kLeastShortLines : int64_t{kGroup}) &&
      plan.columns().strides[0] >= std::abs(line_stride)) {
    return {1, 1};
  }
  const bool shares = rows_share_cache_lines(plan) && plan.rows().extent > 1;
  return {shares ? kLeastShortLines : 1,
          std::min(plan.columns().extent, shares ? kLeastShortLines : static_cast<int64_t>(lines))};
}

}  // namespace

bool lay_lines_side_by_side(LoopPlan& plan, ptrdiff_t line_stride, bool is_short, int64_t least_lines) {
  const auto fills_lanes = [&](int axis) {
    return plan.axes[axis].extent >= least_lines && plan.axes[axis].strides[0] != 0;
  };
  // The axes are in the order of their strides. Take the first that will do, or else the longest.
  int best = 0;
  for (int axis = 1; axis < plan.rank && !fills_lanes(best); ++axis) {
    if (fills_lanes(axis) || plan.axes[axis].extent > plan.axes[best].extent) best = axis;
  }
  if (!is_short && !(fills_lanes(best) && plan.axes[best].strides[0] < std::abs(line_stride))) return false;
  for (; best > 0; --best) std::swap(plan.axes[best], plan.axes[best - 1]);
  return true;
}

size_t bundle_short_lines(LoopPlan& plan, std::initializer_list<int> widths, int64_t least_lines) {
  const int64_t bundle = plan.columns().extent;
  LoopAxis merged{bundle * plan.rows().extent, plan.columns().strides};
  if (bundle >= least_lines || merged.extent < kLeastShortLines) return 1;
  for (int k = 0; k < plan.operands; ++k) {
    const int64_t between_bundles = plan.rows().strides[k];
    if (k < std::ssize(widths)) {
      if (merged.strides[k] != widths.begin()[k]) return 1;
      merged.strides[k] = between_bundles / bundle;
    }
    if (merged.strides[k] * bundle != between_bundles) return 1;
  }
  plan.axes[0] = merged;
  plan.axes[1] = {1, {}};
  return static_cast<size_t>(bundle);
}

std::byte* StagingBlock::read(const Plane& from, size_t rows, size_t columns, size_t pitch, int width,
                              const Converter& converter) {
  const std::byte* source = from.data;
  if (converter.is_identity() || pitch != columns || !is_dense(from, rows, columns, width)) {
    std::byte* gathered = converter.is_identity() ? block_ : raw_;
    if (pitch != columns) std::memset(gathered, 0, rows * pitch * width);
    const Plane block = dense_plane(gathered, pitch, width);
    if (bundle_ > 1) {
      copy_bundles(block, from, rows, columns, bundle_, width);
    } else {
      const size_t moved = transpose_tiny_lines<true>(block, from, rows, columns, width);
      copy_plane(block.from(0, moved), from.from(0, moved), rows, columns - moved, width);
    }
    source = gathered;
  }
  if (!converter.is_identity()) converter(block_, source, rows * pitch);
  return block_;
}

void StagingBlock::write(const Plane& to, size_t rows, size_t columns, size_t pitch, int width,
                         const Converter& converter) {
  if (pitch == columns && is_dense(to, rows, columns, width))
    return converter(to.data, block_, rows * columns);
  if (!converter.is_identity()) converter(raw_, block_, rows * pitch);
  const Plane block = dense_plane(converter.is_identity() ? block_ : raw_, pitch, width);
  if (bundle_ > 1) return copy_bundles(to, block, rows, columns, bundle_, width);
  const size_t moved = transpose_tiny_lines<false>(block, to, rows, columns, width);
  copy_plane(to.from(0, moved), block.from(0, moved), rows, columns - moved, width);
}

TL_SMALL void map_lines(const LineTask& task, const Shape& shape, int axis, const Strided& from,
                        DType from_dtype, const Strided& to, DType to_dtype) {
  const auto length = static_cast<size_t>(shape[axis]);
  const auto from_stride = static_cast<ptrdiff_t>(from.strides[axis] * from.width);
  const auto to_stride = static_cast<ptrdiff_t>(to.strides[axis] * to.width);
  Shape positions = shape;
  positions[axis] = 1;
  LoopPlan plan = plan_loop(positions, std::array{from, to});

  const size_t bundle =
      length <= kShortLine ? bundle_short_lines(plan, {from.width, to.width}, kLeastShortLines) : 1;
  const TileSize size = plan_line_tiles(plan, length, from_stride, bundle);

  const Converter converter_in(from_dtype, task.dtype);
  const Converter converter_out(task.dtype, to_dtype);
  const auto run = [&](int64_t begin, int64_t end, int /*thread*/) {
    StagingBlock staging(bundle);
    std::byte carries[kMostBlockLines * 8];
    const auto map_side_by_side = [&](const Plane& source, const Plane& target, size_t lines) {
      const size_t pitch = (lines + task.column_multiple - 1) & -task.column_multiple;
      for (size_t row = 0, rows = 0; row < length; row += rows) {
        rows = std::min(StagingBlock::kCapacity / pitch, length - row);
        std::byte* values = staging.read(source.from(row, 0), rows, lines, pitch, from.width, converter_in);
        task.kernel({values, rows, pitch, carries, row == 0});
        staging.write(target.from(row, 0), rows, lines, pitch, to.width, converter_out);
      }
    };
    for (TileWalker tile(plan, size, begin); begin < end; ++begin, tile.next()) {
      const Plane sources = plane_of(plan, 0, tile.pointers()[0]);
      const Plane targets = plane_of(plan, 1, tile.pointers()[1]);
      for (size_t row = 0; row < tile.rows(); ++row) {
        map_side_by_side({sources.at(row, 0), from_stride, sources.column_stride},
                         {targets.at(row, 0), to_stride, targets.column_stride}, tile.columns());
      }
    }
  };
  const int64_t tile_lines = std::min(size.rows, plan.rows().extent) * size.columns;
  parallel_for(count_tiles(plan, size), grain_for(task.cost * tile_lines * shape[axis]), run);
}

}  // namespace tensorlane::kernels
