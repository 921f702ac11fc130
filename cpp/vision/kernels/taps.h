#pragma once

// Every resize filter is separable, so it is fully described by which samples of one axis make each result,
// and by their weights. All that is particular to PyTorch, Pillow or OpenCV is decided here.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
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
  OpenCvNearest,
  OpenCvBilinear,
  OpenCvBicubic,
  OpenCvArea,
  OpenCvAreaEnlarging,  // What OpenCvArea is on both axes if either grows. It has no name.
};
inline constexpr std::array<std::string_view, 12> kFilterNames = {
    "nearest",        "bilinear",        "bicubic",        "area",
    "pillow-nearest", "pillow-bilinear", "pillow-bicubic", "pillow-lanczos",
    "opencv-nearest", "opencv-bilinear", "opencv-bicubic", "opencv-area"};

constexpr bool is_opencv(Filter filter) { return filter >= Filter::OpenCvNearest; }
constexpr bool is_pillow(Filter filter) { return filter >= Filter::PillowNearest && !is_opencv(filter); }
constexpr bool is_nearest(Filter filter) {
  return filter == Filter::Nearest || filter == Filter::PillowNearest || filter == Filter::OpenCvNearest;
}
constexpr bool is_opencv_linear(Filter filter) {
  return filter == Filter::OpenCvBilinear || filter == Filter::OpenCvAreaEnlarging;
}

// Pillow weighs bytes by integers with this many fraction bits, and rounds to bytes after each axis.
inline constexpr int kFixedPointBits = 22;
enum class Arithmetic : uint8_t { Float, FixedPoint };

// The bits of a float, or of a fixed-point int32.
using Weight = uint32_t;

struct Interval {
  double start;
  double length;
};

// An axis of `from` samples resized to `to`, of which only results [begin, begin + count) are wanted.
struct AxisResize {
  int from;
  int to;
  int begin;
  int count;
  // If present, the results cover this part of the axis. The filter still reads the samples around it.
  std::optional<Interval> box = std::nullopt;
  // For PyTorch's bilinear and bicubic: the first and last results lie on the first and last samples.
  bool aligns_corners = false;

  double start() const { return box ? box->start : 0; }
  double length() const { return box ? box->length : from; }
  double step() const { return length() / to; }
  bool is_unchanged() const { return from == to && !box; }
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

// Where one of OpenCV's interpolating filters puts a result: this far past a sample, which may be off the
// axis.
struct OpenCvPosition {
  int sample;
  float fraction;
};
OpenCvPosition opencv_position(Filter filter, const AxisResize& axis, int result);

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
