#include "io/python_literal.h"

#include "core/error.h"
#include "core/utf8.h"

namespace tensorlane::io {
namespace {

using namespace std::string_view_literals;

bool append_utf8(std::string& text, char32_t point) {
  char bytes[4];
  const std::optional<size_t> size = utf32_to_utf8(bytes, {&point, 1});
  text.append(bytes, size.value_or(0));
  return size.has_value();
}

}  // namespace

bool LiteralScanner::is_at_end() {
  while (at_ < text_.size() && " \t\r\n"sv.find(text_[at_]) != std::string_view::npos) ++at_;
  return at_ == text_.size();
}

bool LiteralScanner::accept(std::string_view token) {
  if (is_at_end() || !rest().starts_with(token)) return false;
  at_ += token.size();
  return true;
}

void LiteralScanner::expect(std::string_view token) {
  if (!accept(token)) refuse(format("'{}'", {token}));
}

char LiteralScanner::next_character() {
  if (at_ == text_.size()) refuse("a string");
  return text_[at_++];
}

// The escapes that repr() writes.
char32_t LiteralScanner::escaped() {
  const char letter = next_character();
  if (const size_t found = "\\'\"nrt"sv.find(letter); found != std::string_view::npos)
    return "\\'\"\n\r\t"sv[found];
  const size_t form = "xuU"sv.find(letter);
  if (form == std::string_view::npos) refuse("a string");
  char32_t point = 0;
  for (int digits = 2 << form; digits > 0; --digits) {
    const size_t digit = "0123456789abcdef"sv.find(static_cast<char>(next_character() | 0x20));
    if (digit == std::string_view::npos) refuse("a string");
    point = point << 4 | static_cast<char32_t>(digit);
  }
  return point;
}

std::string LiteralScanner::string() {
  accept("u");  // Python 2 marks Unicode strings.
  if (!accept("'") && !accept("\"")) refuse("a string");
  const char quote = text_[at_ - 1];
  std::string text;
  for (char next = next_character(); next != quote; next = next_character()) {
    if (next != '\\') {
      text += next;
    } else if (!append_utf8(text, escaped())) {
      refuse("a string");
    }
  }
  return text;
}

bool LiteralScanner::boolean() {
  if (accept("True")) return true;
  if (!accept("False")) refuse("True or False");
  return false;
}

std::optional<int64_t> LiteralScanner::natural() {
  std::optional<int64_t> value;
  is_at_end();
  for (; at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; ++at_) {
    value = value.value_or(0) * 10 + (text_[at_] - '0');
    if (*value > kMaxCount) refuse("a number below 2^53");
  }
  return value;
}

Shape LiteralScanner::shape() {
  Shape shape;
  expect("(");
  while (!accept(")")) {
    const std::optional<int64_t> extent = natural();
    if (!extent) refuse("a length");
    shape.push_back(*extent);
    accept("L");  // Python 2 marks long integers.
    if (shape.rank() > 1 && accept(")")) break;
    expect(",");
  }
  return shape;
}

bool LiteralScanner::has_item(std::string_view closer, size_t items_before) {
  if (accept(closer)) return false;
  if (items_before == 0) return true;
  expect(",");
  return !accept(closer);
}

void LiteralScanner::refuse(std::string_view expected) const {
  fail(ErrorCode::Format, "the header is damaged: expected {} at character {}", expected, at_);
}

std::string latin1_to_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return std::string(text);
  std::string converted;
  for (const char byte : text) append_utf8(converted, static_cast<uint8_t>(byte));
  return converted;
}

}  // namespace tensorlane::io
