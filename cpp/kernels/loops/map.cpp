#include "kernels/loops/map.h"

#include <cstring>

#include "kernels/rearrange/copy.h"
#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

constexpr int64_t kArea = 2048;  // The elements of a usual tile.
// For a cheap kernel that needs no staging, starting a tile of that size would be a tenth of the work.
constexpr int64_t kStreamingArea = 16 * kArea;
constexpr int64_t kBlockBytes = 1 << 16;

// Shorter rows are joined into one run, since a call for each would cost more than staging them.
constexpr size_t kShortRow = 64;

size_t whole_groups(size_t count) { return (count + kGroup - 1) / kGroup; }

// One thread's blocks, and what it does with a tile.
class TileRunner {
 public:
  TileRunner(const MapTask& task, const LoopPlan& plan, std::span<const MapOperand> operands)
      : task_(task), plan_(plan), operands_(operands) {}

  void run(Pointers at, size_t rows, size_t columns) {
    if (rows > 1 && columns < kShortRow) return run_piece(at, rows, columns, true);
    const size_t body = columns / kGroup * kGroup;
    if (body > 0) run_piece(at, rows, body, false);
    if (body == columns) return;
    for (int k = 0; k < plan_.operands; ++k) at[k] = plane_of(plan_, k, at[k]).at(0, body);
    run_piece(at, rows, columns - body, true);
  }

 private:
  // What a block holds, so that a broadcast operand is staged once and not for every tile.
  struct Staged {
    const std::byte* from = nullptr;
    size_t rows = 0;
    size_t columns = 0;
    bool operator==(const Staged&) const = default;
  };

  // Runs the kernel once on all rows if `joined`, else on each row, which is then whole groups.
  void run_piece(const Pointers& at, size_t rows, size_t columns, bool joined) {
    const size_t groups = whole_groups(joined ? rows * columns : columns);
    MapRun run{at[0], {}, {}, groups, task_.context};
    std::array<ptrdiff_t, kMaxOperands> row_strides{};

    for (int k = 1; k < plan_.operands; ++k) {
      const Plane plane = plane_of(plan_, k, at[k]);
      const size_t width = operands_[k].kernel_width;
      const bool one_row = rows == 1 || plane.row_stride == 0;
      run.advance[k - 1] = kGroup * width;
      if (plane.column_stride == 0 && (one_row || !joined)) {
        run.in[k - 1] = stage_in(k, plane, one_row ? 1 : rows, kGroup);
        run.advance[k - 1] = 0;
        row_strides[k] = one_row ? 0 : static_cast<ptrdiff_t>(kGroup * width);
      } else if (is_direct(k, rows, columns, joined)) {
        run.in[k - 1] = at[k];
        row_strides[k] = plane.row_stride;
      } else {
        run.in[k - 1] = stage_in(k, plane, one_row && !joined ? 1 : rows, columns);
        row_strides[k] = one_row ? 0 : static_cast<ptrdiff_t>(columns * width);
      }
    }

    const Plane out = plane_of(plan_, 0, at[0]);
    const bool direct = is_direct(0, rows, columns, joined);
    if (!direct) run.out = blocks_[0];
    row_strides[0] = direct ? out.row_stride : static_cast<ptrdiff_t>(columns) * operands_[0].kernel_width;
    for (size_t left = joined ? 1 : rows;;) {
      task_.kernel(run);
      if (--left == 0) break;
      run.out += row_strides[0];
      for (int k = 1; k < plan_.operands; ++k) run.in[k - 1] += row_strides[k];
    }
    if (!direct) stage_out(out, rows, columns);
  }

  bool is_dense(int k, size_t rows, size_t columns) const {
    const int64_t width = operands_[k].memory.width;
    return plan_.columns().strides[k] == width &&
           (rows == 1 || plan_.rows().strides[k] == width * static_cast<int64_t>(columns));
  }

  bool is_direct(int k, size_t rows, size_t columns, bool joined) const {
    if (!operands_[k].converter.is_identity()) return false;
    return joined ? is_dense(k, rows, columns) && rows * columns % kGroup == 0 : is_dense(k, 1, columns);
  }

  const std::byte* stage_in(int k, const Plane& plane, size_t rows, size_t columns) {
    std::byte* block = blocks_[k];
    const Staged wanted{plane.data, rows, columns};
    if (std::exchange(staged_[k], wanted) == wanted) return block;

    const MapOperand& operand = operands_[k];
    const size_t count = rows * columns;
    if (count % kGroup != 0) {
      std::byte* last_group = block + count / kGroup * kGroup * operand.kernel_width;
      for (int i = 0; i < operand.kernel_width; ++i) simd::store(last_group + 16 * i, simd::U8{});
    }
    if (operand.converter.is_identity()) {
      copy_plane(dense_plane(block, k, columns), plane, rows, columns, operand.memory.width);
    } else if (is_dense(k, rows, columns)) {
      operand.converter(block, plane.data, count);
    } else {
      copy_plane(dense_plane(raw_, k, columns), plane, rows, columns, operand.memory.width);
      operand.converter(block, raw_, count);
    }
    return block;
  }

  void stage_out(const Plane& out, size_t rows, size_t columns) {
    const MapOperand& operand = operands_[0];
    std::byte* result = blocks_[0];
    if (!operand.converter.is_identity()) {
      if (is_dense(0, rows, columns)) return operand.converter(out.data, result, rows * columns);
      operand.converter(raw_, result, rows * columns);
      result = raw_;
    }
    copy_plane(out, dense_plane(result, 0, columns), rows, columns, operand.memory.width);
  }

  Plane dense_plane(std::byte* data, int k, size_t columns) const {
    const ptrdiff_t width = operands_[k].memory.width;
    return {data, static_cast<ptrdiff_t>(columns) * width, width};
  }

  const MapTask& task_;
  const LoopPlan& plan_;
  std::span<const MapOperand> operands_;
  std::array<Staged, kMaxOperands> staged_;
  // The spare bytes keep the blocks from sharing cache sets.
  alignas(16) std::byte blocks_[kMaxOperands][kBlockBytes + 576];
  alignas(16) std::byte raw_[kBlockBytes];
};

// Whether long rows go to the kernel as they are, so that no more than a group of each is staged.
bool streams(const LoopPlan& plan, std::span<const MapOperand> operands) {
  for (int k = 0; k < plan.operands; ++k) {
    const int64_t stride = plan.columns().strides[k];
    const bool is_direct = stride == operands[k].memory.width && operands[k].converter.is_identity();
    if (!is_direct && stride != 0) return false;
  }
  return plan.columns().extent >= int64_t{kShortRow};
}

// A tile stays in the first-level cache, unless it lies across a transposed operand. Then it is sixteen rows
// high, to use that operand's cache lines whole, and as wide as the blocks allow, so that the others stream.
TileSize map_tile(const LoopPlan& plan, bool transposed, int widest, int64_t area) {
  constexpr int64_t kGroupSize = kGroup;
  const int64_t least_rows = transposed ? std::min(plan.rows().extent, kGroupSize) : 1;
  // A row just short of a power of two keeps the staged rows out of each other's cache sets.
  const int64_t most_columns = least_rows == kGroupSize ? kBlockBytes / widest / kGroupSize - kGroupSize
                                                        : area / least_rows / kGroupSize * kGroupSize;
  const int64_t columns = std::min(plan.columns().extent, most_columns);
  if (plan.rows().extent == 1) return {1, columns};
  // Joined rows should make whole groups.
  const int64_t rows = std::max(least_rows, area / columns);
  return {columns < int64_t{kShortRow} ? rows / kGroupSize * kGroupSize : rows, columns};
}

}  // namespace

void map(const MapTask& task, const Shape& shape, std::span<const MapOperand> operands) {
  if (std::ranges::find(shape, 0) != shape.end()) return;
  std::array<Strided, kMaxOperands> memory;
  int widest = 4;
  for (size_t k = 0; k < operands.size(); ++k) {
    memory[k] = operands[k].memory;
    widest = std::max({widest, memory[k].width, operands[k].kernel_width});
  }
  LoopPlan plan = plan_loop(shape, std::span(memory).first(operands.size()));
  const bool transposed = pair_transposed_axis(plan);
  lengthen_rows(plan);
  const int64_t area = streams(plan, operands) ? std::max(kArea, kStreamingArea / task.cost) : kArea;
  const TileSize size = map_tile(plan, transposed, widest, area);
  const int64_t tile_cost = std::min(size.rows, plan.rows().extent) * size.columns * task.cost;
  parallel_for(count_tiles(plan, size), grain_for(tile_cost),
               [&](int64_t begin, int64_t end, int /*thread*/) {
                 TileRunner runner(task, plan, operands);
                 for (TileWalker tile(plan, size, begin);; tile.next()) {
                   runner.run(tile.pointers(), tile.rows(), tile.columns());
                   if (++begin == end) break;
                 }
               });
}

void convert_kernel(const MapRun& run) {
  const auto& convert = *static_cast<const Converter*>(run.context);
  if (run.advance[0] != 0) return convert(run.out, run.in[0], run.groups * kGroup);
  const size_t group_bytes = kGroup * width_of(convert.target());
  for (size_t group = 0; group < run.groups; ++group)
    convert(run.out + group * group_bytes, run.in[0], kGroup);
}

}  // namespace tensorlane::kernels
