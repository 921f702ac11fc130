#include "stats/batching.h"

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/pieces.h"
#include "ops/scatter.h"
#include "stats/checks.h"

namespace tensorlane::stats {
namespace {

// The shape of one step. An empty sequence of rank 1 has no say in it.
Shape step_shape(std::span<const Tensor> sequences) {
  std::optional<Shape> step;
  for (const Tensor& sequence : sequences) {
    sequence.require_computable();
    Shape own = sequence.shape();
    if (own == Shape{0}) continue;
    if (!own.empty()) own.erase(0);
    if (sequence.rank() == 0 || own != step.value_or(own)) {
      fail(ErrorCode::Shape,
           "the sequences must have an axis 0, and differ on no other; sequence {} has shape {}",
           &sequence - sequences.data(), sequence.shape());
    }
    step = own;
  }
  return step.value_or(Shape{});
}

}  // namespace

Tensor one_hot(const Tensor& indices, int64_t classes, DType dtype) {
  indices.require_computable();
  if (classes < 0) fail(ErrorCode::InvalidArgument, "classes must not be negative, got {}", classes);
  const Tensor one = full({}, 1, dtype);
  one.require_computable();
  require_below(indices, classes, "indices");
  Shape shape = indices.shape();
  shape.push_back(classes);
  Tensor result = zeros(shape, dtype);
  if (indices.size() > 0) put_along_axis(result, indices.view(views::expand_dims(indices.info(), {-1})), one);
  return result;
}

std::vector<Tensor> meshgrid(std::span<const Tensor> lines, Indexing indexing) {
  Shape shape;
  for (const Tensor& line : lines) {
    require_line(line, "each entry");
    shape.push_back(line.size());
  }
  const int rank = shape.rank();
  const bool exchanges = indexing == Indexing::Cartesian && rank > 1;
  if (exchanges) std::swap(shape[0], shape[1]);
  std::vector<Tensor> grids;
  for (int k = 0; k < rank; ++k) {
    const Tensor& line = lines[static_cast<size_t>(k)];
    Shape along = Dims::filled(rank, 1);
    along[exchanges && k < 2 ? 1 - k : k] = line.size();
    assign(grids.emplace_back(Tensor::empty(line.dtype(), shape)), reshape(line, along));
  }
  return grids;
}

PaddedBatch pad_sequences(std::span<const Tensor> sequences, DType dtype, const Scalar& value, Side side,
                          std::optional<int64_t> length) {
  Shape shape = step_shape(sequences);
  int64_t longest = 0;
  for (const Tensor& sequence : sequences) longest = std::max(longest, sequence.shape()[0]);
  const int64_t steps = length.value_or(longest);
  if (steps < longest)
    fail(ErrorCode::Shape, "length is {}, but a sequence has {}; cut it with slice()", steps, longest);
  shape.insert(0, steps);
  shape.insert(0, std::ssize(sequences));
  full({}, value, dtype).require_computable();
  PaddedBatch batch{full(shape, value, dtype), zeros({shape[0], steps}, DType::Bool)};
  for (int64_t row = 0; row < shape[0]; ++row) {
    const Tensor& sequence = sequences[static_cast<size_t>(row)];
    const int64_t count = sequence.shape()[0];
    if (count == 0) continue;
    const int64_t start = side == Side::Left ? steps - count : 0;
    std::fill_n(batch.mask.data<bool>() + row * steps + start, count, true);
    const Tensor to =
        slice_of(batch.values.view(views::select(batch.values.info(), 0, row)), 0, {start, start + count});
    cast_into(to, is_float(dtype) || sequence.dtype() == dtype ? sequence : astype_exact(sequence, dtype));
  }
  return batch;
}

}  // namespace tensorlane::stats
