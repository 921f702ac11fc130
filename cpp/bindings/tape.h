#pragma once

// The tape on which JavaScript and C++ exchange values: a run of float64 slots. A value is its tag, its
// length in slots (these two included), and its payload.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/tensor_info.h"

namespace tensorlane::bindings {

using Slot = double;

enum class Tag : uint8_t {
  Undefined,
  Null,
  Boolean,  // 0 or 1.
  Number,   // Itself.
  BigInt,   // The high part, signed, and the low 32 bits.
  String,   // A byte count, then UTF-8 packed into slots.
  List,     // A count, then the values.
  Record,  // A count, then a key and a value for each entry. A key is a String, or in a result an address and
           // a length.
  Layout,  // A TensorInfo: see write_layout().
  Tensor,  // Where its CellRecord is, the length of its layout, the layout, and the record if it is new.
  Array,   // An argument, laid out as a Tensor of rank 1, that was a typed array. A result: see give_array().
  Other,   // As String: a description of what JavaScript could not send.
  Numbers,   // A List of numbers alone, which is not empty: a count, then one slot for each.
  Booleans,  // Likewise.
  Alike,  // A List of tiny tensors with one layout: a count, the layout's length, the layout, and each one's
          // storage.
};
inline constexpr std::array<std::string_view, 15> kTagNames = {
    "Undefined", "Null",   "Boolean", "Number", "BigInt",  "String",   "List", "Record",
    "Layout",    "Tensor", "Array",   "Other",  "Numbers", "Booleans", "Alike"};

inline constexpr size_t kHeaderSlots = 2;

// Storage that JavaScript lends for one call. It is written once, however many tensors share it.
struct CellRecord {
  Slot index;    // Its place among the call's cells.
  Slot address;  // Zero if the bytes follow on the tape.
  Slot bytes;
  Slot is_temporary;  // A copy made for this call, which a result may keep.
  Slot is_written;    // Set by C++, so that bytes on the tape are copied back.
};

// How a result tensor's storage reaches JavaScript.
enum class Origin : uint8_t {
  Argument,  // The index of the cell.
  Heap,      // The address and size of a block that is now JavaScript's.
  Tiny,      // The size, then the bytes.
};
inline constexpr std::array<std::string_view, 3> kOriginNames = {"Argument", "Heap", "Tiny"};

// Storage of at most this size never has a heap block of its own.
inline constexpr size_t kTinyBytes = 64;

// The dtype, the rank, the offset, flags, the shape and the strides. JavaScript reads those, and otherwise
// hands the slots back as it got them.
void write_layout(std::vector<Slot>& tape, const TensorInfo& info);
TensorInfo read_layout(const Slot* slots);

// Reads up to the quantization, and returns where that would start: its axis, a count, the scales, and the
// zero points.
const Slot* read_plain_layout(const Slot* slots, TensorInfo& info);

inline constexpr size_t kOffsetSlot = 2;
inline constexpr size_t kFlagsSlot = 3;
inline constexpr size_t kShapeSlot = 4;
inline constexpr int kQuantized = 4;  // One of the flags.

}  // namespace tensorlane::bindings
