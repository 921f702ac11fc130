#include "stats/multinomial.h"

#include <cmath>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"
#include "ops/reduce.h"
#include "ops/sort.h"
#include "stats/draws.h"
#include "stats/kernels/search.h"

namespace tensorlane::stats {
namespace {

// The rows in float64, each divided by its largest weight, so that no sum leaves the range.
Tensor checked_rows(const Tensor& weights, const Piece& piece, const Shape& rows, int64_t least_positive) {
  Tensor table = reshape(astype(piece.of(weights), DType::Float64), {-1, weights.shape().back()});
  const Tensor lowest = reduce(Reduction::Min, table, Dims{1});
  const Tensor highest = reduce(Reduction::Max, table, Dims{1}, {.keep_dims = true});
  elementwise(Op::Div, {table, highest}, &table);
  const Tensor positive = reduce(
      Reduction::Sum,
      least_positive > 1 ? elementwise(Op::Gt, {table, 0}) : elementwise(Op::Gt, {highest, 0}), Dims{1});
  for (int64_t i = 0; i < lowest.size(); ++i) {
    const double low = lowest.data<double>()[i];
    const double high = highest.data<double>()[i];
    const int64_t choices = positive.data<int64_t>()[i];
    if (low >= 0 && high < INFINITY && choices >= least_positive) continue;
    const std::string row = row_name(piece.elements_before + i, rows);
    if (!(low >= 0 && high < INFINITY))
      fail(ErrorCode::InvalidArgument, "{} has the weight {}; for logits, use sampleLogits()", row,
           low < 0 ? low : high);
    fail(ErrorCode::InvalidArgument, "{} has {} weights above zero, and needs {}{}", row, choices,
         least_positive, choices > 0 ? "; or pass replacement: true" : "");
  }
  return table;
}

// Each draw is where the running sum passes a uniform share of the total.
void draw_independently(const Tensor& result, const Tensor& table, uint64_t seed, int64_t rows_before) {
  const Tensor sums = cumsum(table, 1);
  const int64_t choices = table.shape()[1];
  const int64_t count = result.shape().back();
  for (Pieces piece({table.shape()[0], count}, 16); piece; piece.next()) {
    const int64_t first = piece.begin[0];
    const Tensor totals = slice_of(slice_of(sums, 1, {-1, {}}), 0, {first, first + piece.shape[0]});
    const Tensor goals = elementwise(
        Op::Mul, {uniforms(seed, rows_before * count + piece.elements_before, piece.shape), totals});
    for (int64_t i = 0; i < piece.shape[0]; ++i) {
      kernels::search(
          {sums.bytes() + 8 * (first + i) * choices, static_cast<size_t>(choices), DType::Float64},
          kernels::Sought::Right, goals.bytes() + 8 * i * piece.shape[1], static_cast<size_t>(piece.shape[1]),
          result.data<int32_t>() + piece.elements_before + i * piece.shape[1]);
    }
  }
}

// Each choice waits an exponential time over its weight, and the first to finish are drawn (Efraimidis and
// Spirakis, "Weighted random sampling with a reservoir", 2006). In logarithms, only a weight of zero waits
// for ever.
void draw_distinct(const Tensor& result, const Tensor& table, uint64_t seed, int64_t rows_before) {
  const Tensor times = uniforms(seed, rows_before * table.shape()[1], table.shape());
  for (const Op op : {Op::Neg, Op::Log1p, Op::Neg, Op::Log}) elementwise(op, {times}, &times);
  elementwise(Op::Sub, {times, elementwise(Op::Log, {table}, &table)}, &times);
  assign(result, topk(times, result.shape().back(), 1, false).indices);
}

}  // namespace

Tensor multinomial(const Tensor& weights, int64_t count, uint64_t seed, bool replacement) {
  const Shape rows = rows_of(weights, "the weights");
  if (count < 0) fail(ErrorCode::InvalidArgument, "count must not be negative, got {}", count);
  Shape shape = rows;
  shape.push_back(count);
  const Tensor result = Tensor::empty(DType::Int32, {checked_count(rows), count});
  const bool is_distinct = !replacement && count > 1;
  for (Pieces piece(rows, 24 * (weights.shape().back() + 1)); piece && result.size() > 0; piece.next()) {
    const Tensor table = checked_rows(weights, piece, rows, is_distinct ? count : 1);
    const int64_t first = piece.elements_before;
    (is_distinct ? draw_distinct : draw_independently)(slice_of(result, 0, {first, first + table.shape()[0]}),
                                                       table, seed, first);
  }
  return reshape(result, shape);
}

}  // namespace tensorlane::stats
