#pragma once

// Boxes are dense rows of four float32 or float64 coordinates. Each formula rounds in the order that
// torchvision's does, so the results have the same bits.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tensorlane::kernels {

enum class BoxFormat : uint8_t { Xyxy, Xywh, Cxcywh };
inline constexpr std::array<std::string_view, 3> kBoxFormatNames = {"xyxy", "xywh", "cxcywh"};

template <class T>
struct Boxes {
  const T* coordinates;
  size_t count;
};

// Which boxes non-maximum suppression looks at, and when it drops one.
struct Suppression {
  const int32_t* order;    // Rows of the boxes, best first.
  size_t candidates;       // The length of `order`.
  const int32_t* classes;  // One for each row, or null if all are of one class.
  double iou_threshold;
  size_t limit;
};

// The scratch in which the kernels below lay out `count` boxes for comparison, aligned to 16 bytes.
constexpr int64_t box_scratch_bytes(int64_t count, int width) { return (count + 3) * 6 * width; }

template <class T>
struct BoxKernels {
  static void convert(T* out, Boxes<T> boxes, BoxFormat from, BoxFormat to);

  // Writes a row of `b.count` for each box of `a`. The scratch is for `b`.
  static void iou(T* out, Boxes<T> a, Boxes<T> b, std::byte* scratch);

  // Writes the rows that survive, and returns how many. `kept` and the scratch have room for `limit`.
  static size_t suppress(int32_t* kept, Boxes<T> boxes, const Suppression& rule, std::byte* scratch);
};

}  // namespace tensorlane::kernels
