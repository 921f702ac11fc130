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
  Value(Slot* slots, std::string_view name) : slots_(slots), name_(name) {}

  Tag tag() const { return slots_ == nullptr ? Tag::Undefined : static_cast<Tag>(slots_[0]); }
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

  // The shape of nested arrays, as the first entry at each depth implies it.
  Shape nesting() const;

  // Of a tensor, or of a layout alone.
  TensorInfo layout() const;

  // The entries of an array.
  std::vector<Value> list() const;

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

 private:
  Slot* payload() const { return slots_ + kHeaderSlots; }
  CellRecord& cell() const;
  Tensor borrow() const;
  void copy_numbers(const Shape& shape, int axis, double*& to) const;
  size_t position_in(std::span<const std::string_view> names) const;
  std::string describe() const;

  Slot* slots_;
  std::string_view name_;
};

// The bytes that a record stands for.
std::byte* bytes_of(CellRecord& cell);

}  // namespace tensorlane::bindings
