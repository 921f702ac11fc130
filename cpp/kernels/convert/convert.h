#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/dtype.h"

namespace tensorlane::kernels {

// Elementwise kernels work on whole groups of this many elements, so that none has a tail loop.
inline constexpr size_t kGroup = 16;

enum class Rounding : uint8_t { Trunc, Floor, HalfEven, HalfAway };
inline constexpr std::array<std::string_view, 4> kRoundingNames = {"trunc", "floor", "halfEven", "halfAway"};

enum class Overflow : uint8_t { Saturate, Wrap };
inline constexpr std::array<std::string_view, 2> kOverflowNames = {"saturate", "wrap"};

struct CastRule {
  // From float to integer. A float result always rounds to nearest, ties to even.
  Rounding rounding = Rounding::Trunc;
  // By default, float to integer saturates, integer to integer wraps, and a float result overflows to
  // infinity (or NaN, without one). Saturate makes that the largest finite value. NaN to integer is always 0.
  std::optional<Overflow> overflow = std::nullopt;
};

// Converts dense elements between any two dtypes of whole bytes, rounding once. It is a short chain of vector
// steps through the arithmetic dtypes, run on blocks that stay in the first-level cache: a step for each pair
// of dtypes would cost ten times the code.
class Converter {
 public:
  using StepFunction = void (*)(std::byte* to, const std::byte* from, size_t groups, DType target);

  // Does nothing.
  Converter() = default;
  Converter(DType from, DType to, CastRule rule = {});

  // Continues to a further dtype.
  Converter& then(DType to, CastRule rule = {});

  bool is_identity() const { return step_count_ == 0; }
  DType target() const { return to_; }

  // `to` may equal `from` if the widths are equal; otherwise they must not overlap.
  void operator()(void* to, const void* from, size_t count) const;

 private:
  struct Step {
    StepFunction function;
    DType target;
  };

  void add(StepFunction function, DType target);
  void add_to_float(DType from, DType to, CastRule rule);
  void add_float_to_integer(DType from, DType to, CastRule rule);
  void add_integer_to_integer(DType from, DType to, bool saturate);
  void run_groups(std::byte* to, const std::byte* from, size_t groups) const;

  std::array<Step, 8> steps_;
  uint8_t step_count_ = 0;
  DType from_ = DType::UInt8;
  DType to_ = DType::UInt8;
};

}  // namespace tensorlane::kernels
