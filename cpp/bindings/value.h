#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/tape.h"
#include "core/scalar.h"
#include "core/tensor.h"

namespace tensorlane::bindings {

// One argument, or a part of one, as JavaScript passed it. Each reader checks the type, and its error names
// the argument: "axis must be an integer, got 1.5". So the TypeScript layer validates nothing.
class Value {
 public:
  // `slots` is null for an argument or key that is absent.
  Value(Slot* slots, std::string_view name)
      : Value(slots, name, slots == nullptr ? Tag::Undefined : static_cast<Tag>(static_cast<int>(slots[0]))) {
  }

  // Every kind of list is a List.
  Tag tag() const { return is_packed_list() ? Tag::List : tag_; }
  bool is(Tag tag) const { return this->tag() == tag; }
  bool is_scalar() const { return is(Tag::Number) || is(Tag::Boolean) || is(Tag::BigInt); }

  // Neither undefined nor null.
  bool is_given() const { return tag() > Tag::Null; }

  // A reader with a fallback returns that unless is_given().
  bool boolean(bool fallback) const;
  double number() const;  // Also of a tensor that has one element.
  double number(double fallback) const { return is_given() ? number() : fallback; }
  int64_t integer() const;
  int64_t integer(int64_t fallback) const { return is_given() ? integer() : fallback; }
  std::optional<int64_t> optional_integer() const;
  std::optional<int64_t> limit() const;  // As optional_integer(), and Infinity is none too.
  Scalar scalar() const;
  std::string_view string() const;
  DType dtype() const;
  DType dtype(DType fallback) const { return is_given() ? dtype() : fallback; }

  // The enumerator whose position in `names` this string has.
  template <class Enum>
  Enum choice(std::span<const std::string_view> names) const {
    return static_cast<Enum>(position_in(names));
  }
  template <class Enum>
  Enum choice(std::span<const std::string_view> names, Enum fallback) const {
    return is_given() ? choice<Enum>(names) : fallback;
  }

  // One number, or an array, typed array or tensor of them.
  std::vector<double> numbers() const;
  std::vector<int64_t> integers() const;
  Dims dims() const;
  std::optional<Dims> optional_dims() const;

  // As dims(), but an array only, and checked as a shape.
  Shape shape() const;

  Tensor tensor() const;

  // A tensor that the call writes to. Writes through tensor() are lost if the storage is tiny.
  Tensor target() const;
  std::optional<Tensor> optional_target() const;

  // A typed array, DataView or ArrayBuffer, as a tensor of rank 1. It is the caller's own memory only if that
  // is on the heap; owned_array() is always a private copy, which a result may keep.
  Tensor array() const;
  Tensor owned_array() const;

  // A tensor or a typed array as it is, or nested arrays of numbers as float64: for matrices and points.
  Tensor tensor_or_numbers() const;

  // Many numbers, or if allowed booleans, in nested arrays of one length, as float64. It may be a view of the
  // tape. Anything else gives nothing, and is left to be read, or refused, one value at a time.
  std::optional<Tensor> many_numbers(bool takes_booleans) const;

  // The shape of nested arrays, as the first entry at each depth implies it.
  Shape nesting() const;

  // Of a tensor, or of a layout alone.
  TensorInfo layout() const;

  // The entries of an array.
  std::vector<Value> list() const;

  // How many there are, if this is an array, and the first of them, which is absent if there is none.
  size_t count() const { return static_cast<size_t>(payload()[0]); }
  Value first() const;

  // Checks that this is absent, or an object with no other keys than these, and returns it.
  Value options(std::span<const std::string_view> keys) const;
  Value options(std::initializer_list<std::string_view> keys) const {
    return options(std::span(keys.begin(), keys.size()));
  }

  // An entry of an object that options() has checked.
  Value operator[](std::string_view key) const;

  // Throws "<name> must be <expected>, got <this>".
  [[noreturn]] void refuse(std::string_view expected) const;

  Slot* end() const { return slots_ + static_cast<size_t>(slots_[1]); }

  // Of a tensor: its layout as the tape has it, and its storage.
  std::span<const Slot> layout_slots() const { return {payload() + 2, static_cast<size_t>(payload()[1])}; }
  Storage storage() const;

  // Whether it is a list of tensors with one layout, whose storages follow each other.
  bool is_alike_list() const { return tag_ == Tag::Alike; }

 private:
  Value(Slot* slots, std::string_view name, Tag tag) : slots_(slots), name_(name), tag_(tag) {}

  bool is_packed_list() const { return tag_ >= Tag::Numbers; }
  Value packed_entry(size_t position) const;
  bool copy_packed(std::span<const int64_t> shape, bool takes_booleans, double*& to) const;
  Slot* payload() const { return slots_ + kHeaderSlots; }
  CellRecord& cell() const;
  Tensor borrow() const;
  void copy_numbers(const Shape& shape, int axis, double*& to) const;
  size_t position_in(std::span<const std::string_view> names) const;
  std::string describe() const;

  Slot* slots_;
  std::string_view name_;
  Tag tag_;
  uint32_t place_ = 0;  // Counted from 1, of a tensor in an Alike list. Its slots are then those of the list.
};

// The bytes that a record stands for.
std::byte* bytes_of(CellRecord& cell);

}  // namespace tensorlane::bindings
