// Many tiny products at once. A run of matrices is turned so that each of their elements becomes a dense
// line, with a place for each matrix. An element of the result is then a sum of products of lines, which
// fills every lane whatever the extents are.

#include "kernels/matmul/dot_rows.h"
#include "kernels/matmul/product.h"
#include "kernels/matmul/staging.h"
#include "kernels/matmul/tiles.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// All lines together stay in the first-level cache, unless that would leave them shorter than a group.
constexpr size_t kLinesBytes = 24 << 10;

template <class V>
void add_lines(std::byte* to, const std::byte* from, size_t bytes) {
#pragma GCC unroll 1
  for (size_t at = 0; at < bytes; at += 16) store(to + at, load<V>(to + at) + load<V>(from + at));
}

// gemv keeps so many interleaved sums along the depth, and adds them as a tree of neighbours.
size_t gemv_chains(DType factor) { return dots::kVectorStepBytes / width_of(factor); }

// A matrix times a vector uses each element once, so short rows are cheaper to read where they lie than to
// turn.
template <class T, int Depth>
void multiply_in_place(Plane a, Plane b, Plane results, size_t count) {
#pragma GCC unroll 1
  for (; count > 0; --count) {
    const auto term = [&](int k) { return load<T>(a.at(0, k)) * load<T>(b.at(0, k)); };
    T sum = term(0);
    if (Depth > 1) sum += term(1);
    if (Depth > 2) sum += Depth > 3 ? term(2) + term(3) : term(2);
    store(results.data, sum + T{0});  // As any sum that starts at 0, it is never -0.
    a.data = opaque(a.at(1, 0));
    b.data = opaque(b.at(1, 0));
    results.data = results.at(1, 0);
  }
}

template <class T>
constexpr std::array kInPlace = {multiply_in_place<T, 1>, multiply_in_place<T, 2>, multiply_in_place<T, 3>,
                                 multiply_in_place<T, 4>};

const auto& in_place_kernels(DType factor) {
  if (is_float(factor)) return factor == DType::Float32 ? kInPlace<float> : kInPlace<double>;
  return factor == DType::Int64 ? kInPlace<uint64_t> : kInPlace<uint32_t>;
}

bool can_multiply_in_place(const Product& product) {
  return product.depth <= kInPlace<float>.size() && product.a.converter.is_identity() &&
         product.b.converter.is_identity() && product.result.converter.is_identity();
}

void run_in_place(const Product& product, const ProductRun& run) {
  const auto multiply = in_place_kernels(product.factor)[product.depth - 1];
  const auto& [a, b, result, rows, columns] = run.first;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      multiply({a.at(row, 0), run.a_distance, a.column_stride},
               {b.at(column, 0), run.b_distance, b.column_stride},
               {result.at(row, column), run.result_distance, 0}, run.count);
    }
  }
}

// Matrices that lie `distance` apart.
struct Run {
  const MatrixFormat& format;
  Plane first;
  ptrdiff_t distance;
  size_t rows;
  size_t columns;

  size_t size() const { return rows * columns; }
};

class TinyProducts {
 public:
  TinyProducts(const Product& product, ScratchCutter& scratch)
      : product_(product),
        width_(width_of(product.factor)),
        length_(tiny_run_length(product)),
        a_(cut_lines(scratch, product.block_rows * product.depth)),
        b_(cut_lines(scratch, product.block_columns * product.depth)),
        // The chains of a sum go to the lines that follow its own.
        sums_(cut_lines(scratch, product.block_rows * product.block_columns + gemv_chains(product.factor))),
        stored_(scratch.take(length_ * most_lines(), 8)) {}

  void run(bool sums_as_gemv, const ProductRun& run) {
    const ProductBlock& first = run.first;
    const size_t depth = product_.depth;
    count_ = run.count;
    length_ = round_up(count_, kGroup);
    read({product_.a, first.a, run.a_distance, first.rows, depth}, a_);
    read({product_.b, first.b, run.b_distance, first.columns, depth}, b_);

    const auto multiply = (sums_as_gemv ? plain_tiles_for : tiles_for)(product_.factor).lines;
    // A tree of up to three terms adds them in order.
    const bool has_tree = sums_as_gemv && is_float(product_.factor) && depth > 3;
    const size_t chains = has_tree ? std::min(gemv_chains(product_.factor), depth) : 1;
    const auto add = width_ == 4 ? add_lines<F32> : add_lines<F64>;
    const size_t line = length_ * width_;
    std::byte* sum = sums_;
    for (size_t row = 0; row < first.rows; ++row) {
      for (size_t column = 0; column < first.columns; ++column, sum += line) {
        for (size_t chain = 0; chain < chains; ++chain) {
          multiply(sum + chain * line, a_ + (row * depth + chain) * line,
                   b_ + (column * depth + chain) * line, divide_up(depth - chain, chains), chains * line,
                   line);
        }
        for (size_t distance = 1; distance < chains; distance *= 2) {
          for (size_t chain = 0; chain + distance < chains; chain += 2 * distance)
            add(sum + chain * line, sum + (chain + distance) * line, line);
        }
      }
    }
    write({product_.result, first.result, run.result_distance, first.rows, first.columns});
  }

 private:
  std::byte* cut_lines(ScratchCutter& scratch, size_t count) const {
    return scratch.take(count * length_, width_);
  }

  size_t most_lines() const {
    const size_t rows = product_.block_rows;
    const size_t columns = product_.block_columns;
    return std::max(rows * columns, std::max(rows, columns) * product_.depth);
  }

  void read(const Run& from, std::byte* lines) const {
    const Converter& converter = from.format.converter;
    move(from, converter.is_identity() ? lines : stored_, false);
    if (!converter.is_identity()) converter(lines, stored_, from.size() * length_);
  }

  void write(const Run& to) const {
    const Converter& converter = to.format.converter;
    if (!converter.is_identity()) converter(stored_, sums_, to.size() * length_);
    move(to, converter.is_identity() ? sums_ : stored_, true);
  }

  // Copies along whichever axis the matrices are denser, and all at once if that runs through them.
  [[gnu::noinline]] void move(const Run& run, std::byte* lines, bool is_to_matrices) const {
    const int width = width_of(run.format.dtype);
    const auto line = static_cast<ptrdiff_t>(length_ * width);
    Plane matrix = run.first;
    Plane places{lines, static_cast<ptrdiff_t>(run.columns) * line, line};
    size_t outer = run.rows;
    size_t inner = run.columns;
    if (inner == 1 || (outer > 1 && is_column_major(matrix))) {
      matrix = matrix.transposed();
      places = places.transposed();
      std::swap(outer, inner);
    } else if (matrix.row_stride == static_cast<ptrdiff_t>(inner) * matrix.column_stride) {
      inner *= std::exchange(outer, 1);
    }
    for (size_t k = 0; k < outer; ++k) {
      const Plane own{matrix.at(k, 0), matrix.column_stride, run.distance};
      const Plane turned{places.at(k, 0), places.column_stride, width};
      copy_plane(is_to_matrices ? own : turned, is_to_matrices ? turned : own, inner, count_, width);
    }
  }

  const Product& product_;
  size_t width_;
  size_t length_;  // Of a line.
  size_t count_ = 0;
  std::byte* a_;
  std::byte* b_;
  std::byte* sums_;
  std::byte* stored_;  // Lines in an operand's or the result's own dtype.
};

}  // namespace

size_t tiny_run_length(const Product& product) {
  const size_t rows = product.block_rows;
  const size_t columns = product.block_columns;
  const size_t elements = (rows + columns) * product.depth + rows * columns;
  // An odd number of groups spreads the lines over the cache's sets.
  return ((kLinesBytes / (elements * width_of(product.factor) * kGroup)) | 1) * kGroup;
}

size_t tiny_scratch_bytes(const Product& product) {
  ScratchCutter counter(nullptr);
  const TinyProducts measured(product, counter);
  return counter.used();
}

void tiny_products(const Product& product, bool sums_as_gemv, const ProductRun& run, std::byte* scratch) {
  if (sums_as_gemv && can_multiply_in_place(product)) return run_in_place(product, run);
  ScratchCutter cutter(scratch);
  TinyProducts(product, cutter).run(sums_as_gemv, run);
}

}  // namespace tensorlane::kernels
