#include "ops/matmul.h"

#include "core/error.h"
#include "kernels/matmul/product.h"
#include "kernels/matmul/staging.h"
#include "kernels/matmul/tiles.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/map.h"

namespace tensorlane {
namespace {

using kernels::Converter;
using kernels::divide_up;
using kernels::Plane;

bool is_byte_integer(DType dtype) { return is_integer(dtype) && bits_of(dtype) == 8; }

// The extents of a product.
struct Extents {
  Extents(const Shape& a, const Shape& b) {
    if (a.empty() || b.empty()) {
      fail(ErrorCode::Shape, "shapes {} and {} need an axis each; to scale by a number, use mul()", a, b);
    }
    depth = a.back();
    const int64_t b_depth = b[std::max(b.rank() - 2, 0)];
    if (depth != b_depth)
      fail(ErrorCode::Shape, "shapes {} and {} do not align ({} != {})", a, b, depth, b_depth);
    if (depth > INT32_MAX)
      fail(ErrorCode::Limit, "shapes {} and {} are too deep: the limit is 2^31 - 1", a, b);
    for (int from_end = std::max(a.rank(), b.rank()); from_end > 2; --from_end) {
      const int64_t in_a = from_end <= a.rank() ? a[a.rank() - from_end] : 1;
      const int64_t in_b = from_end <= b.rank() ? b[b.rank() - from_end] : 1;
      if (in_a != in_b && in_a != 1 && in_b != 1) {
        fail(ErrorCode::Shape, "the batch axes of shapes {} and {} do not broadcast ({} != {})", a, b, in_a,
             in_b);
      }
      batch.push_back(in_a == 1 ? in_b : in_a);
      if (in_b == 1) rows_per_b *= static_cast<double>(in_a);
    }
    result = batch;
    if (a.rank() > 1) result.push_back(rows = a[a.rank() - 2]);
    if (b.rank() > 1) result.push_back(columns = b.back());
    rows_per_b *= static_cast<double>(rows);
  }

  // Packing pays once each element is used several times, or when the rows are too short to stream.
  bool wants_gemv() const {
    const double uses = std::min(rows_per_b, static_cast<double>(columns));
    return uses == 1 || (uses <= 3 && depth >= 32);
  }

  Shape batch;
  Shape result;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t depth = 0;
  double rows_per_b = 1;  // The rows of `a`, over all batches, that meet the same matrix of `b`.
};

// A tensor as a batch of matrices, from which the axis of the rows or of the columns may be missing.
struct Matrices {
  Matrices(const Tensor& t, bool has_rows, bool has_columns) : batch(strided(t)), dtype(t.dtype()) {
    const auto take_axis = [&] {
      --batch.rank;
      return static_cast<ptrdiff_t>(t.shape()[batch.rank] == 1 ? 0 : t.strides()[batch.rank] * batch.width);
    };
    if (has_columns) plane.column_stride = take_axis();
    if (has_rows) plane.row_stride = take_axis();
  }

  kernels::Strided batch;
  DType dtype;
  Plane plane{};
};

// Integer results wrap, so only as many bits as they keep are multiplied.
DType factor_dtype(DType a, DType b) {
  const DType common = promote(a, b);
  if (is_float(common)) return arithmetic_dtype(common);
  if (bits_of(common) <= 16) return DType::Int16;
  return bits_of(common) == 32 ? DType::Int32 : DType::Int64;
}

kernels::MatrixFormat operand_format(DType own, DType result, DType factor) {
  if (factor == DType::Int8) return {own, Converter(own, own)};
  // As in every op, an integer that meets a 16-bit float is rounded to it. Bytes need no rounding.
  const bool rounds = is_float(result) && is_integer(own) && bits_of(own) > 8;
  return {own, Converter(own, rounds ? result : own).then(factor)};
}

// Cuts the product into blocks of the result, and runs them on all threads.
class Multiplication {
 public:
  Multiplication(const Tensor& a, const Tensor& b, const Tensor& result, const Extents& extents)
      : a_(a, a.rank() > 1, true),
        b_(b, true, b.rank() > 1),
        result_(result, a.rank() > 1, b.rank() > 1),
        batches_(kernels::plan_loop(extents.batch, std::array{result_.batch, a_.batch, b_.batch})),
        rows_(extents.rows),
        columns_(extents.columns),
        depth_(extents.depth),
        uses_gemv_(extents.wants_gemv()) {
    b_.plane = b_.plane.transposed();
    merge_batch_into_rows();
    if (uses_gemv_ && columns_ > rows_) transpose();
  }

  void run() {
    if (is_batch_of_tiny()) return run_tiny();
    const kernels::Product product = plan();
    const size_t scratch_bytes =
        (uses_gemv_ ? kernels::gemv_scratch_bytes : kernels::gemm_scratch_bytes)(product);
    share(count_blocks(product.block_rows, product.block_columns),
          int64_t{1} * product.block_rows * product.block_columns * depth_ / 2, scratch_bytes,
          [&](int64_t index, std::byte* scratch) {
            (uses_gemv_ ? kernels::gemv : kernels::gemm)(product, block_at(product, index), scratch);
          });
  }

 private:
  enum Operand : uint8_t { kResult, kA, kB };

  // Each run takes the longest axis of the batch along the lanes.
  void run_tiny() {
    kernels::LoopAxis& lanes = batches_.axes[0];
    std::swap(lanes, batches_.axes[longest_batch_axis()]);
    const DType factor = kernels::sum_dtype(factor_dtype(a_.dtype, b_.dtype));
    const kernels::Product product = product_of(factor, rows_, columns_);
    const kernels::TileSize size{1, static_cast<int64_t>(kernels::tiny_run_length(product))};
    const int64_t work = std::min(size.columns, lanes.extent) * (rows_ + 1) * (columns_ + 1) * depth_;
    share(kernels::count_tiles(batches_, size), work, kernels::tiny_scratch_bytes(product),
          [&](int64_t index, std::byte* scratch) {
            const kernels::TileWalker tile(batches_, size, index);
            const auto distance = [&](Operand k) { return static_cast<ptrdiff_t>(lanes.strides[k]); };
            const kernels::ProductRun run{matrices_at(tile.pointers()), tile.columns(), distance(kA),
                                          distance(kB), distance(kResult)};
            kernels::tiny_products(product, uses_gemv_, run, scratch);
          });
  }

  // Runs `count` tasks of about so many operations on all threads, each of which has its own scratch.
  template <class Task>
  static void share(int64_t count, int64_t operations, size_t scratch_bytes, const Task& task) {
    const int64_t owners = std::min<int64_t>(count, kernels::thread_count());
    const Storage scratch = Storage::allocate(owners * static_cast<int64_t>(scratch_bytes));
    kernels::parallel_for(
        count, kernels::grain_for(operations + 500), [&](int64_t begin, int64_t end, int thread) {
          std::byte* own = scratch.data() + (owners == count ? begin : thread) * scratch_bytes;
          for (int64_t index = begin; index < end; ++index) task(index, own);
        });
  }

  int longest_batch_axis() const {
    int longest = 0;
    for (int i = 1; i < batches_.rank; ++i) {
      if (batches_.axes[i].extent > batches_.axes[longest].extent) longest = i;
    }
    return longest;
  }

  // The other kernels take as long to start on a matrix as this one takes for a few hundred elements.
  bool is_batch_of_tiny() const {
    const int64_t count = batches_.axes[longest_batch_axis()].extent;
    if (count < 4) return false;
    const int64_t elements = (int64_t{1} * rows_ + columns_) * depth_ + int64_t{1} * rows_ * columns_;
    const int width = width_of(kernels::sum_dtype(factor_dtype(a_.dtype, b_.dtype)));
    return elements <= (uses_gemv_ ? 2048 : 1280) / width && count >= 4 + elements / 24;
  }

  // Matrices of `a` that follow each other and meet the same `b` are one tall matrix, which packs `b` once.
  void merge_batch_into_rows() {
    kernels::LoopAxis& axis = batches_.axes[0];
    if (axis.extent == 1 || axis.strides[kB] != 0) return;
    if (rows_ == 1) {
      a_.plane.row_stride = static_cast<ptrdiff_t>(axis.strides[kA]);
      result_.plane.row_stride = static_cast<ptrdiff_t>(axis.strides[kResult]);
    }
    const auto rows = static_cast<int64_t>(rows_);
    if (axis.strides[kA] != rows * a_.plane.row_stride ||
        axis.strides[kResult] != rows * result_.plane.row_stride)
      return;
    rows_ *= std::exchange(axis.extent, 1);
  }

  // The transposed result is the product of the operands in the other order.
  void transpose() {
    std::swap(a_, b_);
    std::swap(rows_, columns_);
    std::swap(batches_.base[kA], batches_.base[kB]);
    for (int i = 0; i < batches_.rank; ++i)
      std::swap(batches_.axes[i].strides[kA], batches_.axes[i].strides[kB]);
    result_.plane = result_.plane.transposed();
  }

  kernels::Product plan() const {
    DType factor = factor_dtype(a_.dtype, b_.dtype);
    const bool by_columns = kernels::gemv_reads_by_columns(a_.plane, rows_);
    if (uses_gemv_ && factor == DType::Int16 && (by_columns || !is_byte_integer(a_.dtype)))
      factor = DType::Int32;
    if (!uses_gemv_ && kernels::optional_tiles.bytes != nullptr && is_byte_integer(a_.dtype) &&
        is_byte_integer(b_.dtype) && depth_ >= 32)
      factor = DType::Int8;

    // With several columns, gemv passes over its block again, which should still be in the cache.
    const size_t gemv_rows = columns_ == 1 || by_columns ? kernels::kGemvBlockRows : 64;
    size_t rows = even_share(rows_, uses_gemv_ ? gemv_rows : kernels::kGemmBlockRows);
    size_t columns =
        even_share(columns_, kernels::kGemmBlockColumnBytes / width_of(kernels::sum_dtype(factor)));
    // Smaller blocks pack more often, so they are cut only as far as it takes to keep all threads busy.
    const int threads = kernels::thread_count();
    while (threads > 1 && count_blocks(rows, columns) < 4 * threads && std::max(rows, columns) >= 128 &&
           int64_t{1} * rows * columns * depth_ >= 1 << 20) {
      size_t& larger = rows >= columns ? rows : columns;
      larger = aligned(larger / 2);
    }
    return product_of(factor, rows, columns);
  }

  kernels::Product product_of(DType factor, size_t rows, size_t columns) const {
    const DType result = result_.dtype;
    return {factor,
            operand_format(a_.dtype, result, factor),
            operand_format(b_.dtype, result, factor),
            {result, Converter(kernels::sum_dtype(factor), result)},
            static_cast<size_t>(depth_),
            rows,
            columns};
  }

  size_t aligned(size_t size) const {
    return kernels::round_up(size, uses_gemv_ ? kernels::kGemvAlignment : kernels::kGemmAlignment);
  }

  // The size of the fewest equal blocks that cover an extent: at most `limit`, until it is aligned.
  size_t even_share(size_t extent, size_t limit) const {
    return extent <= limit ? extent : aligned(divide_up(extent, divide_up(extent, limit)));
  }

  int64_t count_blocks(size_t rows, size_t columns) const {
    return kernels::count_tiles(batches_, {1, 1}) * divide_up(rows_, rows) * divide_up(columns_, columns);
  }

  // There are no more blocks than elements of the result, so an index fits size_t.
  kernels::ProductBlock block_at(const kernels::Product& product, size_t index) const {
    const auto next_digit = [&](size_t base) { return std::exchange(index, index / base) % base; };
    const size_t column = next_digit(divide_up(columns_, product.block_columns)) * product.block_columns;
    const size_t row = next_digit(divide_up(rows_, product.block_rows)) * product.block_rows;
    kernels::Pointers at = batches_.base;
    for (int i = 0; i < batches_.rank && index > 0; ++i) {
      const auto position = static_cast<int64_t>(next_digit(batches_.axes[i].extent));
      for (const Operand k : {kResult, kA, kB}) at[k] += position * batches_.axes[i].strides[k];
    }
    const kernels::ProductBlock whole = matrices_at(at);
    return {whole.a.from(row, 0), whole.b.from(column, 0), whole.result.from(row, column),
            std::min(product.block_rows, rows_ - row), std::min(product.block_columns, columns_ - column)};
  }

  kernels::ProductBlock matrices_at(const kernels::Pointers& at) const {
    const auto placed = [](std::byte* data, const Plane& plane) {
      return Plane{data, plane.row_stride, plane.column_stride};
    };
    return {placed(at[kA], a_.plane), placed(at[kB], b_.plane), placed(at[kResult], result_.plane), rows_,
            columns_};
  }

  Matrices a_;
  Matrices b_;
  Matrices result_;
  kernels::LoopPlan batches_;
  size_t rows_;
  size_t columns_;
  int64_t depth_;
  bool uses_gemv_;
};

}  // namespace

DType matmul_dtype(DType a, DType b) {
  return is_byte_integer(a) && is_byte_integer(b) ? DType::Int32 : promote(a, b);
}

Tensor matmul(const Tensor& a, const Tensor& b, const Tensor* out) {
  a.require_computable();
  b.require_computable();
  const Extents extents(a.shape(), b.shape());
  const DType dtype = matmul_dtype(a.dtype(), b.dtype());
  if (out != nullptr) {
    out->require_computable();
    out->require_output(dtype, extents.result);
    if (out->overlaps(a) || out->overlaps(b)) {
      assign(*out, matmul(a, b));
      return *out;
    }
  }
  Tensor result = out != nullptr ? *out : Tensor::empty(dtype, extents.result);
  if (extents.depth == 0) {
    fill(result, 0);
  } else if (result.size() > 0) {
    Multiplication(a, b, result, extents).run();
  }
  return result;
}

}  // namespace tensorlane
