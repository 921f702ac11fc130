#pragma once

#include <emscripten/bind.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "bindings/value.h"
#include "core/error.h"

namespace tensorlane::bindings {

class Call;

// An object that a call is giving. `record["size"].give(size)` adds an entry.
class Record {
 public:
  // A literal, so that JavaScript can know it again by its address.
  struct Key {
    consteval Key(const char* literal) : text(literal) {}
    std::string_view text;
  };

  Record(Call& call, size_t count_slot) : call_(call), count_slot_(count_slot) {}
  Call& operator[](Key key) const;

 private:
  Call& call_;
  size_t count_slot_;
};

// One call from JavaScript: its arguments, and its result. A handler gives at most one value.
class Call {
 public:
  // `name` is for messages.
  Value arg(size_t position, std::string_view name) const;

  // The tensor whose method this is.
  Tensor self() const { return arg(0, "this").tensor(); }

  // A new handle. Its storage is owned, and then passes to JavaScript, or is that of an argument.
  void give(const Tensor& t);
  void give(const Scalar& value);
  void give(const Dims& dims);
  void give_number(int64_t value) { give(static_cast<double>(value)); }  // give() would make it a bigint.
  void give_string(std::string_view text);
  void give_layout(const TensorInfo& info);
  void give_undefined();

  // Gives `result`, unless it is the `out` that the caller already has.
  void give_unless(const std::optional<Tensor>& out, const Tensor& result);

  // An ordinary typed array with a copy of the elements of a row-major tensor.
  void give_array(const Tensor& t);

  // The values that are given next are its entries, all of one kind. Several things go in a record.
  void give_list(size_t count);
  Record give_record();

 private:
  friend uint32_t dispatch(void (*handler)(Call&));

  Call() = default;
  void begin(Tag tag, std::initializer_list<Slot> payload);
};

using Handler = void (*)(Call& call);

// Runs a handler on the argument tape. Returns the address of the result tape, or 0 after an error.
uint32_t dispatch(Handler handler);

// Makes a handler callable as `call(name, ...)`. No embind object crosses: a function over integers is
// several times cheaper.
template <Handler Function>
void expose(const char* name) {
  emscripten::function(name, +[] { return dispatch(Function); });
}

// Gives the argument tape room for `slots`, keeping what it holds. Returns its address, or 0 if there is no
// room.
uint32_t resize_tape(uint32_t slots);

// Whether the last call failed because a worker did. It then has no error, and asking forgets it.
bool take_lost_work();

// The error of the last call that failed. Its message is cut to a fixed room, so that recording it cannot
// fail.
ErrorCode last_error_code();
std::string_view last_error_text();

}  // namespace tensorlane::bindings
