#pragma once

// A tensor that is quantized along a long axis has a long layout. Only its start is on the tape, and
// JavaScript lends the rest on request. So an op that picks a few rows costs no more for the scales of all
// the others.

#include <span>

#include "bindings/value.h"

namespace tensorlane::bindings {

// Of a longer layout, the tape has this many slots, and the last of them holds the number by which it is
// lent. js/src/runtime/tape-writer.ts has the same figure.
inline constexpr size_t kMostLayoutSlots = 64;

inline bool is_lent(std::span<const Slot> layout) { return layout.size() > kMostLayoutSlots; }
inline bool is_lent(const Value& value) { return value.is(Tag::Tensor) && is_lent(value.layout_slots()); }

TensorInfo read_lent_layout(std::span<const Slot> layout);

// A tensor for an op that reads scales through Quantization::append_to() alone, and no attributes.
class PickedTensor final : Quantization::Lender {
 public:
  explicit PickedTensor(const Value& value);
  PickedTensor(const PickedTensor&) = delete;
  PickedTensor& operator=(const PickedTensor&) = delete;

  const Tensor& tensor() const { return tensor_; }

  // The op's result, with scales of its own.
  Tensor settle(const Tensor& result);

 private:
  Tensor borrow();
  const Quantization& all();
  void append_to(Quantization& to, size_t position) override;

  Value value_;
  size_t scales_at_ = 0;
  size_t count_ = 0;
  size_t pairs_fetched_ = 0;
  std::shared_ptr<const Quantization> all_;
  Tensor tensor_;
};

}  // namespace tensorlane::bindings
