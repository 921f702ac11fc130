#include "bindings/lent_layout.h"

#include <emscripten/em_js.h>

EM_JS(void, copy_lent_slots, (double number, double first, double count, double address),
      { Module.copyLentSlots(number, first, count, address); })

namespace tensorlane::bindings {
namespace {

void fetch(std::span<const Slot> layout, size_t first, std::span<Slot> to) {
  copy_lent_slots(layout[kMostLayoutSlots - 1], first, to.size(), reinterpret_cast<uintptr_t>(to.data()));
}

}  // namespace

TensorInfo read_lent_layout(std::span<const Slot> layout) {
  std::vector<Slot> slots(layout.size());
  fetch(layout, 0, slots);
  return read_layout(slots.data());
}

PickedTensor::PickedTensor(const Value& value) : value_(value), tensor_(borrow()) {}

Tensor PickedTensor::borrow() {
  if (!is_lent(value_)) return value_.tensor();
  const Slot* slots = value_.layout_slots().data();
  TensorInfo info;
  const Slot* rest = read_plain_layout(slots, info);
  const bool is_per_axis = (static_cast<int>(slots[kFlagsSlot]) & kQuantized) != 0 && rest[0] >= 0;
  if (!is_per_axis) return value_.tensor();
  auto quantization = std::make_shared<Quantization>();
  quantization->axis = static_cast<int>(rest[0]);
  quantization->lender = this;
  count_ = static_cast<size_t>(rest[1]);
  scales_at_ = static_cast<size_t>(rest + 2 - slots);
  info.quantization = std::move(quantization);
  return {std::move(info), value_.storage()};
}

const Quantization& PickedTensor::all() {
  if (!all_) all_ = value_.layout().quantization;
  return *all_;
}

void PickedTensor::append_to(Quantization& to, size_t position) {
  // A pair by itself costs about as much as this many that are fetched together.
  constexpr size_t kCostOfOne = 16;
  if (pairs_fetched_++ * kCostOfOne > count_) return all().append_to(to, position);
  std::array<Slot, 2> pair{};
  for (size_t k = 0; k < 2; ++k)
    fetch(value_.layout_slots(), scales_at_ + k * count_ + position, {&pair[k], 1});
  to.scales.push_back(static_cast<float>(pair[0]));
  to.zero_points.push_back(static_cast<int64_t>(pair[1]));
}

Tensor PickedTensor::settle(const Tensor& result) {
  const std::shared_ptr<const Quantization>& given = result.info().quantization;
  if (!given || given->lender == nullptr) return result;
  auto whole = std::make_shared<Quantization>(all());
  whole->axis = given->axis;
  return result.with_quantization(std::move(whole));
}

}  // namespace tensorlane::bindings
