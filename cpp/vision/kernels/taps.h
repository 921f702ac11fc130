#pragma once

// Every resize filter is separable, so it is fully described by which samples of one axis make each result,
// and by their weights. All that is particular to PyTorch or Pillow is decided here.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tensorlane::kernels {

enum class Filter : uint8_t {
  Nearest,
  Bilinear,
  Bicubic,
  Area,
  PillowNearest,
  PillowBilinear,
  PillowBicubic,
  PillowLanczos,
};
inline constexpr std::array<std::string_view, 8> kFilterNames = {
    "nearest",        "bilinear",        "bicubic",        "area",
    "pillow-nearest", "pillow-bilinear", "pillow-bicubic", "pillow-lanczos"};

constexpr bool is_pillow(Filter filter) { return filter >= Filter::PillowNearest; }

// Pillow weighs bytes by integers with this many fraction bits, and rounds to bytes after each axis.
inline constexpr int kFixedPointBits = 22;
enum class Arithmetic : uint8_t { Float, FixedPoint };

// The bits of a float, or of a fixed-point int32.
using Weight = uint32_t;

// An axis of `from` samples resized to `to`, of which only results [begin, begin + count) are wanted.
struct AxisResize {
  int from;
  int to;
  int begin;
  int count;
};

// Result i draws on samples [first[i], first[i] + count[i]), which lie on the axis and whose outermost have a
// weight. The area filter weighs each by 1, and leaves the division by their number to the end, so that
// sums of bytes are exact and a mean that lies halfway rounds to even.
struct Taps {
  int32_t* first;
  int32_t* count;
  Weight* weights;
  size_t stride;  // From the weights of one result to those of the next.
};

// A bound on any result's count.
int most_taps(Filter filter, const AxisResize& axis);

// `scratch` and the stride have room for most_taps().
void find_taps(Filter filter, Arithmetic arithmetic, const AxisResize& axis, const Taps& taps,
               double* scratch);

// A fixed-point weight is split into these bits and the rest, so that each part fits an int16.
inline constexpr int kLowWeightBits = 11;

// Taps arranged for the horizontal pass. All results have the same count, made up by zeros.
struct LaneTaps {
  int32_t* offsets;
  Weight* weights;
  size_t results;  // A multiple of four.
  int count;
};

// These arrange the first `results` taps, for rows that start at sample `begin`. `lanes` starts as zeros.

// For floats. An offset is in bytes, and the weights are [results / 4][count][4]. No window passes `end`.
void spread_taps(const Taps& taps, int results, int begin, int end, const LaneTaps& lanes);

// Two float taps as a pair of int16 for each result, from the multiple of four on where that loses nothing.
// Positions are float32, so past sample 256 it never does. The scale is negative so that a weight of 1 fits.
inline constexpr float kShortWeightScale = -32768;
struct ShortWeights {
  Weight* pairs;
  size_t begin;
};
ShortWeights shorten_weights(const LaneTaps& lanes, Weight* pairs);

// For fixed point. Offsets and the count are in pairs of samples, and the weights are int16
// [results][count][high, low][2].
void pair_taps(const Taps& taps, int results, int begin, const LaneTaps& lanes);

}  // namespace tensorlane::kernels
