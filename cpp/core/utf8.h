#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tensorlane {

// These two return the length of the result, or nothing if the text is not well-formed Unicode. With a null
// `to` they only measure.
std::optional<size_t> utf32_to_utf8(char* to, std::u32string_view text);
std::optional<size_t> utf8_to_utf32(char32_t* to, std::string_view text);

inline bool is_utf8(std::string_view text) { return utf8_to_utf32(nullptr, text).has_value(); }

}  // namespace tensorlane
