// The packed matrix product. For each slab of the depth, b's block is packed into panels three vectors wide,
// which stay in the second-level cache. A panel then stays in the first while a few dozen rows of a pass it,
// in tiles of nine accumulators. Operands are converted in small pieces on the way, so none is ever widened
// as a whole.
//
// A slab is summed in order, and so are the slabs' sums: a float's error is at most
// (kSlab + depth / kSlab) u times the sum of the products' magnitudes, where u is half an epsilon.

#include "kernels/matmul/product.h"
#include "kernels/matmul/staging.h"
#include "kernels/matmul/tiles.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Deals each dense row of `steps` out to the panels, reading memory in order.
[[gnu::noinline]] void deal_steps(Plane panels, size_t panel_count, Plane steps, size_t step_count) {
  for (size_t step = 0; step < step_count; ++step) {
    std::byte* to = panels.data + step * kStepBytes;
    const std::byte* from = steps.at(step, 0);
#pragma GCC unroll 1
    for (const std::byte* end = from + panel_count * kStepBytes; from != end; from += kStepBytes) {
      for (size_t v = 0; v < kPanelVectors; ++v) store(to + 16 * v, load<U8>(from + 16 * v));
      to += panels.row_stride;
    }
  }
}

class Gemm {
 public:
  Gemm(const Product& product, ScratchCutter& scratch)
      : product_(product),
        width_(width_of(sum_dtype(product.factor))),
        factors_per_step_(width_ / width_of(product.factor)),
        slab_(factors_per_step_ * (product.factor == DType::Int8 ? kByteSlab : kSlab)),
        panel_columns_(kStepBytes / width_),
        pitch_(round_up(product.block_columns, kGemmAlignment)),
        most_steps_(divide_up(std::min(product.depth, slab_), factors_per_step_)),
        has_slabs_(product.depth > slab_),
        // A spare cache line keeps the panels from all starting in the same set of the cache.
        panels_(cut_plane(scratch, pitch_ / panel_columns_, most_steps_ * panel_columns_ + 64 / width_)),
        sums_(cut_plane(scratch, has_slabs_ ? product.block_rows : kPiece, pitch_)),
        stage_(scratch, kPiece * std::max(most_steps_ * factors_per_step_, pitch_)) {}

  void run(const ProductBlock& block) const {
    for (size_t start = 0; start < product_.depth; start += slab_) {
      const size_t depth = std::min(slab_, product_.depth - start);
      pack(block.b.from(0, start), block.columns, depth);
      for (size_t row = 0; row < block.rows; row += kPiece) multiply(block, row, start, depth);
    }
  }

 private:
  Plane cut_plane(ScratchCutter& scratch, size_t rows, size_t columns) const {
    return dense_plane(scratch.take(rows * columns, width_), columns, width_);
  }

  bool fills_vectors(size_t columns) const { return columns * width_ % 16 == 0; }

  // Dense rows of steps: the operand's own, if it has them.
  [[gnu::noinline]] Plane steps_of(const MatrixFormat& format, const Plane& from, size_t rows,
                                   size_t depth) const {
    const size_t padded = round_up(depth, factors_per_step_);
    const bool is_ready = format.converter.is_identity() && from.column_stride == width_of(format.dtype);
    Plane steps = is_ready && padded == depth ? from : stage_.read(format, from, rows, depth, padded);
    if (padded > depth) {
      // Only steps of 32 bits have several factors.
      const uint32_t kept = UINT32_MAX >> ((padded - depth) * 32 / factors_per_step_);
#pragma GCC unroll 1
      for (size_t row = 0; row < rows; ++row) {
        std::byte* last = steps.at(row, padded - factors_per_step_);
        store(last, load<uint32_t>(last) & kept);
      }
    }
    steps.column_stride = static_cast<ptrdiff_t>(width_);
    return steps;
  }

  // A panel holds, step by step, three vectors' worth of b's rows. Zeros complete a partial vector.
  void pack(const Plane& b, size_t rows, size_t depth) const {
    const size_t steps = divide_up(depth, factors_per_step_);
    if (!fills_vectors(rows)) std::memset(panels_.at(rows / panel_columns_, 0), 0, steps * kStepBytes);
    if (factors_per_step_ == 1 && is_column_major(b)) {
      for (size_t step = 0; step < steps; step += kPiece) {
        const size_t count = std::min(kPiece, steps - step);
        const Plane piece = steps_of(product_.b, b.from(0, step).transposed(), count, rows);
        const Plane panels = panels_.from(0, step * panel_columns_);
        const size_t whole = rows / panel_columns_;
        deal_steps(panels, whole, piece, count);
        fill_panel(panels.at(whole, 0), piece.from(0, whole * panel_columns_), count, rows % panel_columns_);
      }
      return;
    }
    for (size_t first = 0; first < rows; first += kPiece) {
      const size_t count = std::min(kPiece, rows - first);
      const Plane piece = steps_of(product_.b, b.from(first, 0), count, depth);
      for (size_t row = 0; row < count; row += panel_columns_) {
        fill_panel(panels_.at((first + row) / panel_columns_, 0), piece.from(row, 0).transposed(), steps,
                   std::min(panel_columns_, count - row));
      }
    }
  }

  void fill_panel(std::byte* panel, const Plane& from, size_t steps, size_t columns) const {
    if (columns > 0)
      copy_plane(dense_plane(panel, panel_columns_, width_), from, steps, columns, static_cast<int>(width_));
  }

  // Sums wait in scratch between slabs. The last slab's go straight to the result where whole vectors fit it.
  void multiply(const ProductBlock& block, size_t row, size_t start, size_t depth) const {
    const size_t rows = std::min(kPiece, block.rows - row);
    const Plane a = steps_of(product_.a, block.a.from(row, start), rows, depth);
    const Plane result = block.result.from(row, 0);
    const Plane sums = sums_.from(has_slabs_ ? row : 0, 0);
    const size_t whole = block.columns / panel_columns_;
    const size_t edge = whole * panel_columns_;
    const bool is_last = start + depth == product_.depth;
    size_t direct = 0;
    if (is_last && product_.result.converter.is_identity() && result.column_stride == sums.column_stride)
      direct = fills_vectors(block.columns) ? block.columns : edge;

    const auto run_panels = [&](size_t first, size_t count, size_t vectors) {
      const size_t column = first * panel_columns_;
      const TileTask task{a,
                          rows,
                          panels_.from(first, 0),
                          count,
                          divide_up(depth, factors_per_step_),
                          start == 0 ? Plane{} : sums.from(0, column),
                          (column < direct ? result : sums).from(0, column)};
      if (product_.factor == DType::Int8)
        return optional_tiles.bytes(task, vectors, product_.a.dtype, product_.b.dtype);
      tiles_for(product_.factor).multiply(task, vectors);
    };
    run_panels(0, whole, kPanelVectors);
    if (edge < block.columns) run_panels(whole, 1, divide_up((block.columns - edge) * width_, 16));
    if (is_last && direct < block.columns) {
      stage_.write(product_.result, result.from(0, direct), sums.at(0, direct), rows, block.columns - direct,
                   pitch_);
    }
  }

  const Product& product_;
  size_t width_;
  size_t factors_per_step_;
  size_t slab_;
  size_t panel_columns_;
  size_t pitch_;
  size_t most_steps_;
  bool has_slabs_;
  Plane panels_;
  Plane sums_;
  Stage stage_;
};

}  // namespace

size_t gemm_scratch_bytes(const Product& product) {
  ScratchCutter counter(nullptr);
  const Gemm measured(product, counter);
  return counter.used();
}

void gemm(const Product& product, const ProductBlock& block, std::byte* scratch) {
  ScratchCutter cutter(scratch);
  Gemm(product, cutter).run(block);
}

}  // namespace tensorlane::kernels
