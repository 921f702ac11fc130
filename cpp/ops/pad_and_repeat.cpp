#include "ops/pad_and_repeat.h"

#include <utility>

#include "core/error.h"
#include "core/views.h"
#include "kernels/rearrange/copy.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/element_words.h"
#include "ops/gather.h"
#include "ops/map.h"
#include "ops/pieces.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// Unlike assign(), it knows that no element is in both, though their address ranges interleave.
void copy_disjoint(const Tensor& to, const Tensor& from) {
  kernels::copy_strided(to.shape(), strided(to), strided(from));
}

// `t` holds its first `filled` positions on `axis`. Writes the others, from `constant` if the mode says so.
void pad_end(const Tensor& t, int axis, int64_t filled, PadMode mode, const Tensor& constant) {
  const int64_t extent = t.shape()[axis];
  if (filled == extent) return;
  if (mode == PadMode::Constant || mode == PadMode::Edge || filled == 1) {
    return copy_disjoint(slice_of(t, axis, {filled, {}}),
                         mode == PadMode::Constant ? constant : slice_of(t, axis, {filled - 1, filled}));
  }
  // Each round repeats or mirrors all that is there, so a wide border takes few.
  const int64_t skipped = mode == PadMode::Reflect ? 1 : 0;
  while (filled < extent) {
    const int64_t count = std::min(filled - skipped, extent - filled);
    const Tensor source = mode == PadMode::Wrap ? t : slice_of(t, axis, {filled - 1 - skipped, {}, -1});
    copy_disjoint(slice_of(t, axis, {filled, filled + count}), slice_of(source, axis, {0, count}));
    filled += count;
  }
}

// The product of two extents, refused if it passes the limit.
int64_t times(int64_t extent, int64_t count) { return checked_count({extent, count}); }

// The elements of one position on the axis before `first`.
int64_t block_size(const Shape& shape, int first) {
  int64_t size = 1;
  for (int axis = first; axis < shape.rank(); ++axis) size *= shape[axis];
  return size;
}

// Writes each block of the axes from `first` on as many times in a row as the first of `counts` says, tiles
// the axes that follow by the other counts, and calls the outcome `shape`.
Tensor repeat_blocks(const Tensor& words, int first, const Dims& counts, const Shape& shape) {
  Tensor result = Tensor::empty(words.dtype(), shape);
  if (result.size() == 0) return result;
  // Merging axes copies a view, so they are merged only where there would be too many.
  const bool merges = words.rank() + counts.rank() > kMaxRank;
  Shape to{};
  Shape from{};
  const auto add_axis = [&](int64_t in_result, int64_t in_words) {
    to.push_back(in_result);
    from.push_back(in_words);
  };
  const auto add_axes = [&](int begin, int end) {
    int64_t merged = 1;
    for (int axis = begin; axis < end; ++axis) {
      merged *= words.shape()[axis];
      if (merges && axis + 1 < end) continue;
      add_axis(merged, merged);
      merged = 1;
    }
  };
  add_axes(0, first);
  for (int i = 0; i < counts.rank(); ++i) {
    add_axis(counts[i], 1);
    add_axes(first + i, i + 1 < counts.rank() ? first + i + 1 : words.rank());
  }
  copy_disjoint(reshape(result, to), reshape(words, from));
  return result;
}

template <class Visit>
void for_each_count(const Tensor& counts, const Visit& visit) {
  for (Pieces piece(counts.shape(), sizeof(int64_t)); piece; piece.next()) {
    const Tensor wide = astype(piece.of(counts), DType::Int64, {.overflow = Overflow::Saturate});
    for (const int64_t count : std::span(wide.data<const int64_t>(), static_cast<size_t>(wide.size())))
      visit(count);
  }
}

// Lists the position that each part of `result` is from, and takes them whenever the list is full.
void repeat_each(const Tensor& result, const Tensor& words, const Tensor& counts, std::optional<int> axis) {
  const int along = axis.value_or(0);
  const int64_t total = result.shape()[along];
  const Tensor list = Tensor::empty(DType::UInt32, {std::min(total, scratch_budget() / 8)});
  auto* positions = list.data<uint32_t>();
  int64_t taken = 0;
  int64_t listed = 0;
  int64_t room = list.size();
  uint32_t position = 0;
  for_each_count(counts, [&](int64_t count) {
    while (count > 0) {
      const int64_t run = std::min(count, room - listed);
      std::fill_n(positions + listed, run, position);
      count -= run;
      listed += run;
      if (listed < room) break;
      take_words(slice_of(result, along, {taken, taken + room}), words, slice_of(list, 0, {0, room}), axis);
      taken += std::exchange(listed, 0);
      room = std::min(room, total - taken);
    }
    ++position;
  });
}

}  // namespace

Tensor pad(const Tensor& t, const Dims& before, const Dims& after, PadMode mode,
           const std::optional<Scalar>& value) {
  t.require_unquantized();
  const Tensor words = words_of(t);
  const std::string_view mode_name = kPadModeNames[static_cast<size_t>(mode)];
  if (value && mode != PadMode::Constant) {
    fail(ErrorCode::InvalidArgument, "mode '{}' takes no value; only 'constant' does", mode_name);
  }
  if (before.rank() != t.rank() || after.rank() != t.rank()) {
    fail(ErrorCode::Shape, "{} pairs of widths do not suit shape {}; give one pair, or one for each axis",
         before.rank(), t.shape());
  }
  Shape shape = t.shape();
  for (int axis = 0; axis < t.rank(); ++axis) {
    if (before[axis] < 0 || after[axis] < 0) {
      fail(ErrorCode::InvalidArgument,
           "widths must not be negative, got [{}, {}] for axis {}; crop with slice()", before[axis],
           after[axis], axis);
    }
    shape[axis] += before[axis] + after[axis];
    if (mode != PadMode::Constant && t.shape()[axis] == 0 && shape[axis] > 0) {
      fail(ErrorCode::Shape, "mode '{}' cannot extend axis {} of shape {}, which is empty", mode_name, axis,
           t.shape());
    }
  }
  ElementBits bits = value ? encode_element(*value, t.dtype()) : 0;
  const Tensor constant = borrow_element(bits, words.dtype());
  const Tensor result = Tensor::empty(words.dtype(), shape);

  // The result without the borders of its first `axes` axes.
  const auto inside = [&](int axes) {
    Tensor view = result;
    for (int axis = 0; axis < axes; ++axis)
      view = slice_of(view, axis, {before[axis], shape[axis] - after[axis]});
    return view;
  };
  copy_disjoint(inside(t.rank()), words);
  // Inner axes go first, so that the borders of outer ones are copied in whole rows.
  for (int axis = t.rank() - 1; axis >= 0; --axis) {
    const Tensor slab = inside(axis);
    const Tensor flipped = slice_of(slab, axis, {{}, {}, -1});
    pad_end(slice_of(slab, axis, {before[axis], {}}), axis, t.shape()[axis], mode, constant);
    pad_end(slice_of(flipped, axis, {after[axis], {}}), axis, t.shape()[axis], mode, constant);
  }
  return from_words(result, t);
}

Tensor tile(const Tensor& t, const Dims& reps) {
  t.require_unquantized();
  Tensor words = words_of(t);
  Shape shape = t.shape();
  while (shape.rank() < reps.rank()) shape.insert(0, 1);
  words = reshape(words, shape);
  const int lead = shape.rank() - reps.rank();
  for (int i = 0; i < reps.rank(); ++i) {
    if (reps[i] < 0) fail(ErrorCode::InvalidArgument, "reps must not be negative, got {}", reps);
    shape[lead + i] = times(shape[lead + i], reps[i]);
  }
  if (checked_count(shape) == 0) return Tensor::empty(t.dtype(), shape);
  if (shape == words.shape()) return from_words(clone(words), t);

  // A round takes several axes, unless its runs are short. Each at least doubles the size, so all of them
  // together write the result less than twice.
  constexpr int kMostAxesAtOnce = (kMaxRank - 1) / 2;
  constexpr int64_t kLongRun = 64;
  for (int axis = shape.rank() - 1; axis >= lead; --axis) {
    if (reps[axis - lead] == 1) continue;
    const int last = axis;
    if (block_size(words.shape(), last) >= kLongRun) axis = std::max(lead, last + 1 - kMostAxesAtOnce);
    Shape grown = words.shape();
    Dims counts;
    for (int each = axis; each <= last; ++each) {
      grown[each] = shape[each];
      counts.push_back(reps[each - lead]);
    }
    words = repeat_blocks(words, axis, counts, grown);
  }
  return from_words(words, t);
}

Tensor repeat(const Tensor& t, const Tensor& counts, std::optional<int64_t> axis) {
  t.require_unquantized();
  const bool is_flat = !axis || is_scalar_axis(t.shape(), *axis);
  const int along = is_flat ? 0 : resolve_axis(*axis, t.rank());
  Shape shape = is_flat ? Shape{t.size()} : t.shape();
  require_integers(counts, "counts");
  if (counts.rank() > 1 || (counts.size() != 1 && counts.size() != shape[along])) {
    fail(ErrorCode::Shape,
         "counts of shape {} do not suit axis {} of shape {}; give one, or one for each position",
         counts.shape(), along, shape);
  }
  int64_t total = 0;
  for_each_count(counts, [&](int64_t count) {
    if (count < 0) fail(ErrorCode::InvalidArgument, "counts must not be negative, got {}", count);
    total = std::min(total + std::min(count, kMaxCount + 1), kMaxCount + 1);
  });
  const Tensor words = words_of(t);
  if (counts.size() == 1) {
    shape[along] = times(shape[along], total);
    return from_words(repeat_blocks(words, is_flat ? t.rank() : along + 1, {total}, shape), t);
  }
  shape[along] = checked_count({total});
  const Tensor result = Tensor::empty(words.dtype(), shape);
  if (result.size() > 0) repeat_each(result, words, counts, is_flat ? std::nullopt : std::optional(along));
  return from_words(result, t);
}

}  // namespace tensorlane
