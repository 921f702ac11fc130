#include "kernels/reduce/reduce.h"

#include <cstring>

#include "kernels/loops/lines.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

// The most lines that are folded side by side, and the most bytes that their totals take.
constexpr size_t kMostLines = 1024;
constexpr size_t kTotalsBytes = 4096;

// Both are this many times greater for lines of a single chain that are read in place. Those need little
// room, and longer rows of them prefetch better.
constexpr size_t kWidening = 4;

// Long rows are read this many at a time, which the processor's prefetcher can follow.
constexpr size_t kStreams = 8;

enum Operand : uint8_t { kValues, kTotals, kExtra };

// The decisions that hold for a whole call.
struct Reduction {
  Reduction(const ReduceTask& of, const Shape& shape, std::span<const Strided> operands)
      : task(of),
        plan(plan_loop(shape, operands)),
        kernels(fold_kernels(task.fold, task.dtype)),
        join(fold_kernels(joining(task.fold), task.dtype).across),
        value_width(operands[kValues].width),
        width(width_of(task.dtype)),
        is_centered(task.fold == Fold::SquaredDeviations),
        finds(plan.operands > kExtra && !is_centered),
        is_interleaved(!finds && has_interleaved_lines()),
        bundle(task.length <= kShortLine ? bundle_short_lines(plan, {value_width}, kGroup) : 1),
        is_across(is_interleaved || bundle > 1 ||
                  lay_lines_side_by_side(plan, task.stride, task.length <= kShortLine)),
        is_direct(bundle == 1 && task.converter.is_identity() &&
                  (is_across ? plan.columns().strides[kValues] : task.stride) == width) {}

  bool is_one_chain() const { return finds || task.length <= kShortLine; }
  size_t most_lines() const { return std::min(kMostLines, kTotalsBytes / width); }

  // A few long lines that take turns in memory, as the channels of an image do.
  bool has_interleaved_lines() const {
    const LoopAxis& columns = plan.columns();
    return task.length > kShortLine && columns.extent > 1 &&
           columns.extent <= static_cast<int64_t>(most_lines() / kGroup) && columns.strides[kValues] > 0 &&
           columns.strides[kValues] * columns.extent == task.stride;
  }

  TileSize tile() const {
    // Values that are staged, or read twice, must stay in the first-level cache.
    const size_t area = StagingBlock::kCapacity * (is_direct && !finds ? 4 : 1);
    auto lines = static_cast<int64_t>(area / task.length);
    const int64_t extent = plan.columns().extent;
    if (bundle > 1) {
      lines = static_cast<int64_t>(whole_bundles(std::min(most_lines(), area / task.length), bundle));
    } else if (is_across) {
      const size_t widest = most_lines() * (is_direct && is_one_chain() ? kWidening : 1);
      const auto most = static_cast<int64_t>(widest);
      const bool takes_whole_lines = plan.columns().strides[kValues] > std::abs(task.stride);
      lines = takes_whole_lines ? std::min(most, lines & -int64_t{kGroup}) : most;
      // Tiles of about equal width, so that none is a sliver.
      if (extent > lines) lines = ((extent - 1) / ((extent - 1) / lines + 1) + kGroup) & -int64_t{kGroup};
    }
    const int64_t columns = std::min(extent, lines);
    const auto rows = static_cast<int64_t>(area / (task.length * static_cast<size_t>(columns)));
    return {std::max<int64_t>(rows, rows_share_cache_lines(plan) ? kGroup : 1), columns};
  }

  const ReduceTask& task;
  LoopPlan plan;
  FoldKernels kernels;
  FoldKernel join;
  int value_width;
  int width;
  bool is_centered;
  bool finds;
  bool is_interleaved;
  size_t bundle;
  bool is_across;
  bool is_direct;  // The kernels can read the values where they are.
};

// One thread's blocks, and what it does with a run of lines.
class LineFolder {
 public:
  explicit LineFolder(const Reduction& reduction)
      : reduction_(reduction), task_(reduction.task), staging_(reduction.bundle) {
    if (!reduction.is_interleaved) return;
    // What fold_interleaved() reads past its narrow rows.
    std::memset(chains_[0], 0, 4 * kGroup * 8);
    std::memset(quarters_[0], 0, 5 * kGroup * 8);
  }

  void fold(const Pointers& at, size_t lines) {
    const int width = reduction_.width;
    const auto in_memory = [&](Operand k) { return plane_of(reduction_.plan, k, at[k]); };
    const size_t blocks = blocks_in(task_.length);
    const auto line_bytes = static_cast<ptrdiff_t>(blocks) * width;
    const auto copy_out = [&](Operand k, std::byte* entries, int entry_width) {
      copy_plane({at[k], in_memory(k).column_stride, entry_width}, {entries, line_bytes, width}, lines,
                 blocks, entry_width);
    };
    const bool is_padded = reduction_.is_across && lines < kGroup;
    const bool writes_direct =
        task_.keeps_totals && in_memory(kTotals).column_stride == line_bytes && !is_padded;
    std::byte* totals = writes_direct ? at[kTotals] : totals_;
    const bool finds_direct =
        width == sizeof(int32_t) && in_memory(kExtra).column_stride == line_bytes && !is_padded;
    positions_ = finds_direct ? at[kExtra] : extra_;

    if (reduction_.is_centered) {
      if (is_padded) std::fill_n(extra_, kGroup * width, std::byte{});
      const Plane centers{at[kExtra], 0, in_memory(kExtra).column_stride};
      const Plane repeated{extra_, static_cast<ptrdiff_t>(lines) * width, width};
      copy_plane(repeated, centers, reduction_.is_interleaved ? kGroup : 1, lines, width);
    }
    const Plane values{at[kValues], task_.stride, in_memory(kValues).column_stride};
    if (!reduction_.is_across) {
      fold_along(values.transposed(), lines, totals);
    } else if (reduction_.is_interleaved) {
      fold_interleaved(values, lines, totals);
    } else if (reduction_.is_one_chain()) {
      extend_chain(values, task_.length, lines, totals, 0);
    } else {
      fold_in_chains(values, lines, totals);
    }
    if (task_.keeps_totals && !writes_direct) copy_out(kTotals, totals_, width);
    if (reduction_.finds && !finds_direct) copy_out(kExtra, extra_, sizeof(int32_t));
  }

 private:
  FoldRun prepare(const Plane& values, size_t rows, size_t columns, std::byte* totals) {
    FoldRun run{values.data, values.row_stride, rows, std::max(columns, kGroup), totals, extra_, positions_};
    if (!reduction_.is_direct || columns < kGroup) {
      run.values = staging_.read(values, rows, columns, run.columns, reduction_.value_width, task_.converter);
      run.row_stride = static_cast<ptrdiff_t>(run.columns) * reduction_.width;
    }
    return run;
  }

  void fold_along(const Plane& values, size_t lines, std::byte* totals) {
    const FoldRun run = prepare(values, lines, task_.length, totals);
    reduction_.kernels.along(run);
    if (reduction_.finds) reduction_.kernels.find_along(run);
  }

  void extend_chain(const Plane& values, size_t rows, size_t lines, std::byte* totals, size_t rows_before) {
    size_t step = StagingBlock::kCapacity / std::max(lines, kGroup);
    // In equal shares, since a last pass of few streams would be slow.
    if (reduction_.is_direct && step < kStreams && rows > 0)
      step = divide_up(rows, divide_up(rows, kStreams));
    for (size_t row = 0; row < rows; row += step) {
      FoldRun run = prepare(values.from(row, 0), std::min(step, rows - row), lines, totals);
      run.rows_before = rows_before + row;
      (reduction_.finds ? reduction_.kernels.find_across : reduction_.kernels.across)(run);
    }
  }

  // The chains of the `along` kernel, and its way of joining them.
  void fold_in_chains(const Plane& values, size_t lines, std::byte* totals) {
    const size_t length = task_.length;
    const auto leftovers_of = [&](size_t chain) -> size_t {
      return chain + length % kGroup >= kGroup ? 1 : 0;
    };
    for (size_t chain = 0; chain < kGroup; ++chain)
      extend_chain(values.from(length - kGroup + chain, 0), leftovers_of(chain), lines, chains_[chain], 0);
    // All chains advance together, so that each stream of memory runs on from one chain to the next.
    const size_t links = length / kGroup;
    const size_t step = std::max(StagingBlock::kCapacity / std::max(lines, kGroup), kStreams);
    for (size_t link = 0; link < links; link += step) {
      for (size_t chain = 0; chain < kGroup; ++chain) {
        const Plane rows{values.at(link * kGroup + chain, 0), values.row_stride * ptrdiff_t{kGroup},
                         values.column_stride};
        extend_chain(rows, std::min(step, links - link), lines, chains_[chain], leftovers_of(chain) + link);
      }
    }
    for (size_t quarter = 0; quarter < 4; ++quarter)
      join_four(chains_[quarter], 4 * kTotalsBytes, lines, quarters_[quarter]);
    join_four(quarters_[0], kTotalsBytes, lines, totals);
  }

  // A group of rows is then one long row, which has a link for every chain of every line.
  void fold_interleaved(const Plane& values, size_t lines, std::byte* totals) {
    const size_t leftovers = task_.length % kGroup;
    const size_t row_bytes = lines * reduction_.width;
    const size_t columns = kGroup * lines;
    const auto groups_from = [&](size_t row) {
      return Plane{values.at(row, 0), values.row_stride * ptrdiff_t{kGroup}, values.column_stride};
    };
    std::byte* chains = chains_[0];
    if (leftovers > 0) {
      extend_chain(groups_from(task_.length - kGroup), 1, columns, chains, 0);
      // The other chains get no leftover, and a fold of no rows is the identity.
      reduction_.join({chains, 0, 0, columns, chains_[1]});
      std::memcpy(chains, chains_[1], (kGroup - leftovers) * row_bytes);
    }
    extend_chain(groups_from(0), task_.length / kGroup, columns, chains, leftovers > 0 ? 1 : 0);
    // Rows shorter than a group run on into those that follow, and the extra totals are dropped.
    join_four(chains, 4 * row_bytes, 4 * lines, quarters_[0]);
    join_four(quarters_[0], row_bytes, lines, totals);
  }

  void join_four(const std::byte* rows, size_t row_bytes, size_t columns, std::byte* totals) const {
    reduction_.join({rows, static_cast<ptrdiff_t>(row_bytes), 4, std::max(columns, kGroup), totals});
  }

  const Reduction& reduction_;
  const ReduceTask& task_;
  std::byte* positions_ = nullptr;
  StagingBlock staging_;
  alignas(16) std::byte totals_[kWidening * kTotalsBytes];
  alignas(16) std::byte extra_[kWidening * kTotalsBytes];
  alignas(16) std::byte chains_[kGroup][kTotalsBytes];
  alignas(16) std::byte quarters_[4][kTotalsBytes];
};

}  // namespace

bool takes_whole(int64_t length) {
  const auto remainder = static_cast<size_t>(length % int64_t{kLongestLine});
  return length <= int64_t{StagingBlock::kCapacity} && (remainder == 0 || remainder > kShortLine);
}

void reduce_lines(const ReduceTask& task, const Shape& shape, std::span<const Strided> operands) {
  const Reduction reduction(task, shape, operands);
  const LoopPlan& plan = reduction.plan;
  const TileSize size = reduction.tile();
  const int64_t tile_lines = std::min(size.rows, plan.rows().extent) * size.columns;
  const int64_t tile_cost = tile_lines * static_cast<int64_t>(task.length) / (reduction.is_direct ? 2 : 1);
  parallel_for(count_tiles(plan, size), grain_for(tile_cost),
               [&](int64_t begin, int64_t end, int /*thread*/) {
                 LineFolder folder(reduction);
                 for (TileWalker tile(plan, size, begin); begin < end; ++begin, tile.next()) {
                   Pointers at = tile.pointers();
                   for (size_t left = tile.rows(); left > 0; --left) {
                     folder.fold(at, tile.columns());
                     for (int k = 0; k < plan.operands; ++k) at[k] += plan.rows().strides[k];
                   }
                 }
               });
}

}  // namespace tensorlane::kernels
