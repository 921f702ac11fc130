#include "bindings/tape.h"

#include "core/layout.h"
#include "kernels/simd/simd.h"

namespace tensorlane::bindings {
namespace {

constexpr int kReadOnly = 1;
constexpr int kKeepsStrides = 2;
constexpr int kHasAttributes = 8;

// Stands for an absent axis, pixel format, size or list, none of which is ever negative.
constexpr int64_t kAbsent = -1;

[[gnu::noinline]] TL_SMALL void put(std::vector<Slot>& tape, std::initializer_list<int64_t> values) {
  for (const int64_t value : values) tape.push_back(static_cast<Slot>(value));
}

[[gnu::noinline]] TL_SMALL void put_dims(std::vector<Slot>& tape, const Dims* dims) {
  if (dims == nullptr) return put(tape, {kAbsent});
  put(tape, {dims->rank()});
  for (const int64_t value : *dims) put(tape, {value});
}

int64_t take(const Slot*& slots) { return static_cast<int64_t>(*slots++); }

std::optional<int64_t> take_optional(const Slot*& slots) {
  const int64_t value = take(slots);
  return value == kAbsent ? std::nullopt : std::optional(value);
}

[[gnu::noinline]] TL_SMALL std::optional<Dims> take_dims(const Slot*& slots) {
  const int64_t rank = take(slots);
  if (rank == kAbsent) return std::nullopt;
  Dims dims;
  while (dims.rank() < rank) dims.push_back(take(slots));
  return dims;
}

[[gnu::noinline]] TL_SMALL void put_quantization(std::vector<Slot>& tape, const Quantization& quantization) {
  put(tape, {quantization.axis.value_or(kAbsent), std::ssize(quantization.scales)});
  const size_t count = quantization.scales.size();
  tape.resize(tape.size() + 2 * count);
  Slot* slots = tape.data() + tape.size() - 2 * count;
  for (size_t i = 0; i < count; ++i) {
    slots[i] = quantization.scales[i];
    slots[count + i] = static_cast<Slot>(quantization.zero_points[i]);
  }
}

[[gnu::noinline]] TL_SMALL std::shared_ptr<const Quantization> take_quantization(const Slot*& slots) {
  auto quantization = std::make_shared<Quantization>();
  quantization->axis = take_optional(slots);
  const auto count = static_cast<size_t>(take(slots));
  quantization->scales = std::vector<float>(count);
  quantization->zero_points = std::vector<int64_t>(count);
  const Slot* const pairs = std::exchange(slots, slots + 2 * count);
  for (size_t i = 0; i < count; ++i) {
    quantization->scales[i] = static_cast<float>(pairs[i]);
    quantization->zero_points[i] = static_cast<int64_t>(pairs[count + i]);
  }
  return quantization;
}

[[gnu::noinline]] TL_SMALL void put_attributes(std::vector<Slot>& tape, const Attributes& attributes) {
  const auto& [format, padding, has_pixel_axis, pixel, label, region, resizable, bytes, original,
               is_explicit] = attributes;
  put(tape, {static_cast<int64_t>(format), padding.top, padding.right, padding.bottom, padding.left,
             has_pixel_axis, pixel != nullptr ? pixel - kPixelFormats.data() : kAbsent, resizable,
             bytes.value_or(kAbsent), is_explicit, std::ssize(label)});
  for (const char letter : label) put(tape, {letter});
  put_dims(tape, original ? &*original : nullptr);
  put_dims(tape, region ? &region->anchor : nullptr);
  if (region) put_dims(tape, &region->shape);
}

[[gnu::noinline]] TL_SMALL void take_attributes(const Slot* slots, TensorInfo& info) {
  Attributes attributes;
  auto& [format, padding, has_pixel_axis, pixel, label, region, resizable, bytes, original, is_explicit] =
      attributes;
  format = static_cast<MemoryFormat>(take(slots));
  padding = {take(slots), take(slots), take(slots), take(slots)};
  has_pixel_axis = take(slots) != 0;
  if (const std::optional<int64_t> row = take_optional(slots))
    pixel = &kPixelFormats[static_cast<size_t>(*row)];
  resizable = take(slots) != 0;
  bytes = take_optional(slots);
  is_explicit = take(slots) != 0;
  for (int64_t left = take(slots); left > 0; --left) label += static_cast<char>(take(slots));
  original = take_dims(slots);
  if (const std::optional<Dims> anchor = take_dims(slots)) region = Region{*anchor, *take_dims(slots)};
  set_attributes(info, attributes);
}

}  // namespace

void write_layout(std::vector<Slot>& tape, const TensorInfo& info) {
  const size_t start = tape.size();
  tape.resize(start + 4 + 2 * static_cast<size_t>(info.rank()));
  Slot* slots = tape.data() + start;
  *slots++ = static_cast<Slot>(info.dtype);
  *slots++ = info.rank();
  *slots++ = static_cast<Slot>(info.offset);
  *slots++ = (info.read_only ? kReadOnly : 0) | (info.keeps_strides ? kKeepsStrides : 0) |
             (info.quantization ? kQuantized : 0) | (info.attributes ? kHasAttributes : 0);
  for (const int64_t extent : info.shape) *slots++ = static_cast<Slot>(extent);
  for (const int64_t stride : info.strides) *slots++ = static_cast<Slot>(stride);
  if (info.quantization) put_quantization(tape, *info.quantization);
  if (info.attributes) put_attributes(tape, *info.attributes);
}

const Slot* read_plain_layout(const Slot* slots, TensorInfo& info) {
  info.dtype = static_cast<DType>(*slots++);
  const int rank = static_cast<int>(*slots++);
  info.offset = static_cast<int64_t>(*slots++);
  const int flags = static_cast<int>(*slots++);
  info.read_only = (flags & kReadOnly) != 0;
  info.keeps_strides = (flags & kKeepsStrides) != 0;
  for (int axis = 0; axis < rank; ++axis) info.shape.push_back(static_cast<int64_t>(*slots++));
  for (int axis = 0; axis < rank; ++axis) info.strides.push_back(static_cast<int64_t>(*slots++));
  return slots;
}

TensorInfo read_layout(const Slot* slots) {
  TensorInfo info;
  const int flags = static_cast<int>(slots[kFlagsSlot]);
  slots = read_plain_layout(slots, info);
  if ((flags & kQuantized) != 0) info.quantization = take_quantization(slots);
  if ((flags & kHasAttributes) != 0) take_attributes(slots, info);
  return info;
}

}  // namespace tensorlane::bindings
