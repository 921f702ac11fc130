#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane {

enum class ErrorCode : uint8_t {
  InvalidArgument,
  Shape,
  DType,
  Index,
  ReadOnly,
  Disposed,
  OutOfMemory,
  Format,
  Limit,
  Unsupported,
};

inline constexpr std::array<std::string_view, 10> kErrorCodeNames = {
    "invalid-argument", "shape",         "dtype",  "index", "read-only",
    "disposed",         "out-of-memory", "format", "limit", "unsupported"};

class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}
  ErrorCode code() const { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorCode code_;
  std::string message_;
};

// A value on its way into a message. It is type-erased so that a throw site costs a few bytes of code.
class Printable {
 public:
  // NOLINTBEGIN(google-explicit-constructor): conversion at the call is the purpose of this class.
  template <std::signed_integral T>
  Printable(T value) : kind_(Kind::Signed), signed_(value) {}
  template <std::unsigned_integral T>
  Printable(T value) : kind_(Kind::Unsigned), unsigned_(value) {}
  Printable(double value) : kind_(Kind::Real), real_(value) {}
  Printable(std::string_view text) : kind_(Kind::Text), text_(text) {}
  Printable(const char* text) : Printable(std::string_view(text)) {}
  Printable(const std::string& text) : Printable(std::string_view(text)) {}
  Printable(DType dtype) : Printable(name_of(dtype)) {}
  Printable(const Dims& dims) : kind_(Kind::List), dims_(&dims) {}
  // NOLINTEND(google-explicit-constructor)

  void append_to(std::string& out) const;

 private:
  enum class Kind : uint8_t { Signed, Unsigned, Real, Text, List };
  Kind kind_;
  union {
    int64_t signed_;
    uint64_t unsigned_;
    double real_;
    std::string_view text_;
    const Dims* dims_;
  };
};

// Writes all digits of a whole number, or 15 of another, over zeros. The bindings replace this function.
using NumberText = std::array<char, 32>;
void print_finite(NumberText& text, double value, bool is_whole);

// Replaces each "{}" of the pattern with the next value.
std::string format(const char* pattern, std::initializer_list<Printable> values);

[[noreturn]] void throw_error(ErrorCode code, const char* pattern, std::initializer_list<Printable> values);

// Throws an Error. A message says what was received and the remedy; the JavaScript layer puts the op's name
// in front.
template <class... Values>
[[noreturn, gnu::always_inline]] inline void fail(ErrorCode code, const char* pattern,
                                                  const Values&... values) {
  throw_error(code, pattern, {Printable(values)...});
}

}  // namespace tensorlane
