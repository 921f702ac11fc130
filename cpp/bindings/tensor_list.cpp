#include "bindings/tensor_list.h"

#include "bindings/lent_layout.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::bindings {
namespace {

constexpr size_t kFewParts = 8;
constexpr int64_t kMostBytes = 1 << 16;  // Larger parts are worth copying on all threads.

// Apart from the offset, and if `is_ragged` the first extent.
bool is_alike(const Value& part, std::span<const Slot> model, bool is_ragged) {
  if (!part.is(Tag::Tensor)) return false;
  const std::span<const Slot> own = part.layout_slots();
  if (own.size() != model.size()) return false;
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] != model[i] && i != kOffsetSlot && (i != kShapeSlot || !is_ragged)) return false;
  }
  return true;
}

}  // namespace

std::optional<Tensor> join_alike(const Value& list, const Value& axis, bool stacks) {
  const Value head = list.first();
  if (!head.is(Tag::Tensor) || list.count() <= kFewParts || is_lent(head)) return std::nullopt;
  const Tensor first = head.tensor();
  Shape shape = first.shape();
  if (stacks) shape.insert(0, 1);
  const double along = axis.is(Tag::Undefined) ? 0 : axis.is(Tag::Number) ? axis.number() : 1;
  if (shape.empty() || (along != 0 && along != -shape.rank()) || first.info().quantization ||
      !is_computable(first.dtype()) || first.strides() != row_major_strides(first.shape()) ||
      first.size() == 0 || first.info().byte_size() > kMostBytes) {
    return std::nullopt;
  }
  const auto part_bytes = static_cast<size_t>(first.info().byte_size());
  if (list.is_alike_list()) {
    shape[0] *= static_cast<int64_t>(list.count());
    Tensor result = Tensor::empty(first.dtype(), shape);
    kernels::copy_plane({result.bytes(), static_cast<ptrdiff_t>(part_bytes), 1},
                        {first.bytes(), static_cast<ptrdiff_t>(first.storage().size()), 1}, list.count(),
                        part_bytes, 1);
    return result;
  }

  const std::vector<Value> parts = list.list();
  const auto rows_of = [stacks](const Value& part) {
    return stacks ? 1 : static_cast<int64_t>(part.layout_slots()[kShapeSlot]);
  };
  const size_t row_bytes = part_bytes / static_cast<size_t>(std::exchange(shape[0], 0));
  for (const Value& part : parts) {
    if (!is_alike(part, head.layout_slots(), !stacks)) return std::nullopt;
    shape[0] += rows_of(part);
  }
  Tensor result = Tensor::empty(first.dtype(), shape);
  const auto width = static_cast<size_t>(width_of(first.dtype()));
  std::byte* to = result.bytes();
  for (const Value& part : parts) {
    const size_t bytes = row_bytes * static_cast<size_t>(rows_of(part));
    std::byte* from = part.storage().data() + static_cast<size_t>(part.layout_slots()[kOffsetSlot]) * width;
    kernels::copy_plane({std::exchange(to, to + bytes), 0, 1}, {from, 0, 1}, bytes > 0 ? 1 : 0, bytes, 1);
  }
  return result;
}

}  // namespace tensorlane::bindings
