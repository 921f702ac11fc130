#include "core/error.h"

#include <cmath>
#include <cstdio>

namespace tensorlane {
namespace {

// Spells the special values as JavaScript does.
void append_real(std::string& out, double value) {
  if (std::isnan(value)) {
    out += "NaN";
  } else if (std::isinf(value)) {
    out += value < 0 ? "-Infinity" : "Infinity";
  } else {
    NumberText text{};
    print_finite(text, value, value == std::trunc(value) && std::abs(value) < 1e21);
    out += text.data();
  }
}

}  // namespace

[[gnu::weak]] void print_finite(NumberText& text, double value, bool is_whole) {
  std::snprintf(text.data(), text.size(), is_whole ? "%.0f" : "%.15g", value);
}

void Printable::append_to(std::string& out) const {
  switch (kind_) {
    case Kind::Signed:
      out += std::to_string(signed_);
      break;
    case Kind::Unsigned:
      out += std::to_string(unsigned_);
      break;
    case Kind::Real:
      append_real(out, real_);
      break;
    case Kind::Text:
      out += text_;
      break;
    case Kind::List:
      out += '[';
      for (int axis = 0; axis < dims_->rank(); ++axis) {
        if (axis > 0) out += ", ";
        out += std::to_string((*dims_)[axis]);
      }
      out += ']';
      break;
  }
}

std::string format(const char* pattern, std::initializer_list<Printable> values) {
  std::string out;
  const Printable* next = values.begin();
  for (const char* at = pattern; *at != '\0'; ++at) {
    if (at[0] == '{' && at[1] == '}' && next != values.end()) {
      (next++)->append_to(out);
      ++at;
    } else {
      out += *at;
    }
  }
  return out;
}

void throw_error(ErrorCode code, const char* pattern, std::initializer_list<Printable> values) {
  throw Error(code, format(pattern, values));
}

}  // namespace tensorlane
