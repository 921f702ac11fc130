#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/dims.h"

namespace tensorlane::io {

// Reads the few Python literals that a .npy header has, from UTF-8. Damage is a 'format' error.
class LiteralScanner {
 public:
  explicit LiteralScanner(std::string_view text) : text_(text) {}

  // Each of these skips white space first.
  bool is_at_end();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string string();
  bool boolean();
  std::optional<int64_t> natural();
  Shape shape();

  // Steps through the items of a bracket that is open: while (scanner.has_item(")", count++)).
  bool has_item(std::string_view closer, size_t items_before);

  std::string_view rest() const { return text_.substr(at_); }

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  char next_character();
  char32_t escaped();

  std::string_view text_;
  size_t at_ = 0;
};

// For the headers of versions 1 and 2.
std::string latin1_to_utf8(std::string_view text);

}  // namespace tensorlane::io
