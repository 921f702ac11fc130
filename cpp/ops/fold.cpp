#include "ops/fold.h"

#include <numeric>

#include "core/error.h"
#include "core/views.h"
#include "kernels/reduce/reduce.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/map.h"
#include "ops/pieces.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

constexpr int64_t kBlock = kernels::kLongestLine;
constexpr int kNoAxis = -1;

// A line of this length is read at full speed, so no more axes are merged into it.
constexpr int64_t kLongEnough = 256;

// Neighbouring axes that one pass takes as a single line.
struct Line {
  int first = kNoAxis;
  int last = kNoAxis;
  int64_t length = 1;
  bool is_even = true;  // One stride leads through all of it.
};

// The longest line, or the last that is long enough. Only where the order of the fold cannot show may the
// strides have a say.
Line choose_line(const TensorInfo& info, const AxisSet& axes, bool is_ordered) {
  Line best;
  for (int axis = info.rank() - 1; axis >= 0 && best.length < kLongEnough; --axis) {
    if (!axes.has(axis) || info.shape[axis] == 1) continue;
    Line line{axis, axis, info.shape[axis]};
    for (int outer = axis - 1; outer >= 0 && line.length < kLongEnough; --outer) {
      if (axes.has(outer) ? info.shape[outer] == 1 : axes.skips(outer)) continue;
      const bool is_even = info.strides[outer] == info.strides[axis] * line.length;
      if (!axes.has(outer) || !(is_even || is_ordered)) break;
      line = {outer, axis, line.length * info.shape[outer], line.is_even && is_even};
    }
    if (line.length > best.length) best = line;
  }
  return best;
}

// `t`, or a piece of it, with all of the line on its last axis.
Tensor merge_line(const Tensor& t, const Line& line) {
  if (line.first == line.last) return t;
  const Tensor source = line.is_even ? t : contiguous(t);
  TensorInfo info = source.info();
  for (int axis = line.first; axis < line.last; ++axis)
    info.shape[line.last] *= std::exchange(info.shape[axis], 1);
  return source.view(std::move(info));
}

Shape shape_of_blocks(Shape shape, int axis) {
  if (axis != kNoAxis) shape[axis] = (shape[axis] + kBlock - 1) / kBlock;
  return shape;
}

// One pass, which leaves a total for each block of `axis`. `extra` is as for kernels::reduce_lines().
Tensor fold_blocks(Fold kind, const Tensor& t, int axis, DType dtype, const Tensor* extra) {
  // Truth values are folded as bytes, of which any but zero is true.
  const DType total_dtype = dtype == DType::Bool ? DType::UInt8 : dtype;
  Shape blocks = shape_of_blocks(t.shape(), axis);
  kernels::ReduceTask task{kind, total_dtype, kernels::Converter(t.dtype(), dtype), 1, 0};
  // The positions in lines of one block are the whole answer.
  const bool finds = extra != nullptr && kind != Fold::SquaredDeviations;
  task.keeps_totals = !finds || (axis != kNoAxis && blocks[axis] > 1);
  Tensor totals = task.keeps_totals ? Tensor::empty(total_dtype, blocks) : *extra;
  Dims strides = t.strides();
  std::array operands = {strided(t), strided(totals), strided(extra != nullptr ? *extra : totals)};
  operands[0].strides = strides.begin();
  const auto run = [&] {
    kernels::reduce_lines(task, blocks, std::span(operands).first(extra != nullptr ? 3 : 2));
  };
  if (axis == kNoAxis) {
    run();
    return totals;
  }

  task.stride = static_cast<ptrdiff_t>(strides[axis] * width_of(t.dtype()));
  if (strides[axis] == 1 && totals.strides()[axis] == 1 && kernels::takes_whole(t.shape()[axis])) {
    blocks[axis] = 1;
    task.length = static_cast<size_t>(t.shape()[axis]);
    run();
    return totals;
  }

  const int64_t whole_blocks = t.shape()[axis] / kBlock;
  strides[axis] *= kBlock;
  blocks[axis] = whole_blocks;
  task.length = kBlock;
  if (whole_blocks > 0) run();

  blocks[axis] = 1;
  task.length = static_cast<size_t>(t.shape()[axis] % kBlock);
  if (task.length == 0) return totals;
  for (kernels::Strided& operand : operands) {
    const int own = axis + operand.rank - t.rank();
    if (own >= 0 && operand.shape[own] > 1)
      operand.data += whole_blocks * operand.strides[own] * operand.width;
  }
  run();
  return totals;
}

// A pass over a line that must be copied first, or whose `values` are computed. Pieces are cut between
// blocks.
Tensor fold_blocks_in_pieces(Fold kind, const Tensor& t, const Line& line, DType dtype, const Tensor* centers,
                             FoldedValues values) {
  Dims steps = Dims::filled(t.rank(), 1);
  Shape shape = t.shape();
  int64_t row_length = 1;
  if (line.last != kNoAxis) {
    row_length = line.length / shape[line.first];
    for (int axis = line.first; axis <= line.last; ++axis) steps[axis] = std::exchange(shape[axis], 1);
    steps[line.first] = kBlock / std::gcd(kBlock, row_length);
    shape[line.last] = line.length;
  }
  Tensor totals = Tensor::empty(dtype, shape_of_blocks(shape, line.last));
  for (Pieces piece(t.shape(), width_of(values != nullptr ? dtype : t.dtype()), steps); piece; piece.next()) {
    // A single center serves every piece.
    const Tensor own_centers = centers == nullptr ? t : centers->rank() == 0 ? *centers : piece.of(*centers);
    const Tensor part = values != nullptr ? values(piece.of(t), own_centers) : piece.of(t);
    const Tensor part_totals = fold_blocks(kind, merge_line(part, line), line.last, dtype,
                                           kind == Fold::SquaredDeviations ? &own_centers : nullptr);
    Piece blocks{piece.begin, part_totals.shape(), ~0U};
    if (line.last != kNoAxis) blocks.begin[line.last] = piece.begin[line.first] * row_length / kBlock;
    cast_into(blocks.of(totals), part_totals);
  }
  return totals;
}

// Of the lines on `axis`. The best block of a long line is found as the best of the blocks' totals.
Tensor find_on_axis(Fold kind, const Tensor& t, int axis) {
  Tensor in_block = Tensor::empty(DType::Int32, shape_of_blocks(t.shape(), axis));
  const Tensor totals = fold_blocks(kind, t, axis, arithmetic_dtype(t.dtype()), &in_block);
  if (axis == kNoAxis || in_block.shape()[axis] == 1) return in_block;

  Tensor result = find_on_axis(kind, totals, axis);
  const auto blocks = static_cast<size_t>(totals.shape()[axis]);
  const auto inner = static_cast<size_t>(totals.strides()[axis]);
  const int32_t* offsets = in_block.data<int32_t>();
  int32_t* positions = result.data<int32_t>();
  for (size_t i = 0, count = static_cast<size_t>(result.size()); i < count; ++i) {
    const int32_t block = positions[i];
    positions[i] = block * int32_t{kBlock} + offsets[(i / inner * blocks + block) * inner + i % inner];
  }
  return result;
}

// Over all of a tensor that is too large to copy: the best of the pieces' extremes, and its place in that
// piece.
int64_t find_in_pieces(Fold kind, const Tensor& t) {
  const DType dtype = arithmetic_dtype(t.dtype());
  const Tensor rivals = Tensor::empty(dtype, {2});
  const auto place_in = [&](const Tensor& line) { return *find_on_axis(kind, line, 0).data<int32_t>(); };
  int64_t best = -1;
  for (Pieces piece(t.shape(), width_of(t.dtype())); piece; piece.next()) {
    const Tensor line = reshape(piece.of(t), {-1});
    const int32_t place = place_in(line);
    const Tensor extreme = line.view(views::select(line.info(), 0, place));
    cast_into(rivals.view(views::select(rivals.info(), 0, 1)), extreme);
    if (best >= 0 && place_in(rivals) == 0) continue;
    best = piece.elements_before + place;
    cast_into(rivals.view(views::select(rivals.info(), 0, 0)), extreme);
  }
  return best;
}

unsigned mask_of(const Shape& shape, const std::optional<Dims>& axes) {
  if (!axes || (axes->rank() == 1 && is_scalar_axis(shape, (*axes)[0]))) return ~0U;
  return resolve_axes(*axes, shape.rank());
}

}  // namespace

AxisSet::AxisSet(const Shape& shape, const std::optional<Dims>& axes)
    : mask_(mask_of(shape, axes)), kept_shape_(shape) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) unit_axes_ |= 1U << axis;
    if (has(axis)) count_ *= std::exchange(kept_shape_[axis], 1);
  }
}

AxisSet AxisSet::within(const Shape& piece) const {
  AxisSet set = *this;
  for (int axis = 0; axis < piece.rank(); ++axis) {
    if (!has(axis)) set.kept_shape_[axis] = piece[axis];
  }
  return set;
}

Shape AxisSet::dropped_shape() const {
  Shape shape;
  for (int axis = 0; axis < kept_shape_.rank(); ++axis) {
    if (!has(axis)) shape.push_back(kept_shape_[axis]);
  }
  return shape;
}

Tensor fold(Fold kind, const Tensor& t, const AxisSet& axes, DType dtype, const Tensor* centers,
            FoldedValues values) {
  if (t.size() == 0) {
    return full(axes.kept_shape(), kind == Fold::Product || kind == Fold::Min ? 1 : 0, dtype);
  }
  // One block of narrow integers cannot overflow int32, whose vectors hold twice as many.
  const bool starts_narrow = kind == Fold::Sum && dtype == DType::Int64 && bits_of(t.dtype()) <= 16;
  DType pass_dtype = starts_narrow ? DType::Int32 : dtype;
  Tensor totals = t;
  do {
    const Line line = choose_line(totals.info(), axes, is_float(dtype));
    totals = line.is_even && values == nullptr
                 ? fold_blocks(kind, merge_line(totals, line), line.last, pass_dtype, centers)
                 : fold_blocks_in_pieces(kind, totals, line, pass_dtype, centers, values);
    kind = kernels::joining(kind);
    pass_dtype = dtype == DType::Bool ? DType::UInt8 : dtype;
    centers = nullptr;
    values = nullptr;
  } while (totals.shape() != axes.kept_shape());
  if (totals.dtype() != dtype || !totals.info().is_contiguous()) totals = astype(totals, dtype);
  return totals;
}

Tensor find_extreme(Fold kind, const Tensor& t, const AxisSet& axes) {
  if (axes.count() > INT32_MAX) {
    fail(ErrorCode::Limit, "positions among {} elements do not fit int32; reduce fewer axes at once",
         axes.count());
  }
  if (t.size() == 0) return Tensor::empty(DType::Int32, axes.kept_shape());

  // The axes become one, in the place of the first of them.
  Dims order;
  Shape shape;
  int line = kNoAxis;
  for (int axis = 0; axis < t.rank(); ++axis) {
    if (!axes.has(axis)) {
      order.push_back(axis);
      shape.push_back(t.shape()[axis]);
    } else if (line == kNoAxis) {
      line = axis;
      shape.push_back(axes.count());
      for (int other = axis; other < t.rank(); ++other) {
        if (axes.has(other)) order.push_back(other);
      }
    }
  }
  const Tensor ordered = t.view(views::transpose(t.info(), order));
  Pieces piece(t.shape(), width_of(t.dtype()), Pieces::keeping_whole(t.shape(), axes.mask()));
  const bool needs_large_copy =
      t.size() * width_of(t.dtype()) > scratch_budget() && !views::reshape(ordered.info(), shape);
  if (!needs_large_copy) {
    return find_on_axis(kind, reshape(ordered, shape), line)
        .view(TensorInfo::dense(DType::Int32, axes.kept_shape()));
  }
  if (piece.is_all()) return full(axes.kept_shape(), find_in_pieces(kind, t), DType::Int32);
  Tensor positions = Tensor::empty(DType::Int32, axes.kept_shape());
  for (; piece; piece.next()) {
    cast_into(piece.of(positions), find_extreme(kind, piece.of(t), axes.within(piece.shape)));
  }
  return positions;
}

}  // namespace tensorlane
