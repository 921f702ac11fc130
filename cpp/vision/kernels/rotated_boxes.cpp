#include "vision/kernels/rotated_boxes.h"

#include <algorithm>
#include <cmath>

#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using Pair = std::array<double, 2>;

struct RotatedBox {
  Pair centre;
  Pair half;  // Of the width and the height.
  double cosine;
  double sine;
  double radius;
  double area;  // NaN if any number is not finite.
  int32_t label;

  static RotatedBox of(const double* row, int32_t label = 0) {
    const Pair half = {std::max(row[2], 0.0) / 2, std::max(row[3], 0.0) / 2};
    const bool is_finite = std::isfinite(row[0] + row[1] + row[2] + row[3] + row[4]);
    return {{row[0], row[1]},
            half,
            std::cos(row[4]),
            std::sin(row[4]),
            std::sqrt(half[0] * half[0] + half[1] * half[1]),
            is_finite ? 4 * half[0] * half[1] : NAN,
            label};
  }

  // A vector in the box's own axes.
  Pair own(double x, double y) const { return {x * cosine + y * sine, y * cosine - x * sine}; }
};
static_assert(sizeof(RotatedBox) == rotated_box_scratch_bytes(1));

// Four cuts of a convex polygon leave 8 corners. Rounding can bend it, and then each cut adds half at most.
struct Polygon {
  std::array<Pair, 20> corners;
  int count = 0;
};

// Sutherland and Hodgman: keeps the part where sign * coordinate is at most `limit`.
[[gnu::noinline]] void cut(Polygon& to, const Polygon& from, int axis, double sign, double limit) {
  to.count = 0;
#pragma GCC unroll 1
  for (int i = 0; i < from.count; ++i) {
    const Pair& p = from.corners[i];
    const Pair& q = from.corners[i + 1 == from.count ? 0 : i + 1];
    const double p_beyond = sign * p[axis] - limit;
    const double q_beyond = sign * q[axis] - limit;
    if (p_beyond <= 0) to.corners[to.count++] = p;
    if ((p_beyond <= 0) == (q_beyond <= 0)) continue;
    Pair& crossing = to.corners[to.count++];
    crossing[axis] = sign * limit;
    crossing[1 - axis] = p[1 - axis] + (q[1 - axis] - p[1 - axis]) * p_beyond / (p_beyond - q_beyond);
  }
}

// In the axes of `a`, where its sides are upright.
[[gnu::noinline]] double shared_area(const RotatedBox& a, const RotatedBox& b) {
  const Pair centre = a.own(b.centre[0] - a.centre[0], b.centre[1] - a.centre[1]);
  const auto [cosine, sine] = a.own(b.cosine, b.sine);
  Polygon polygon;
  Polygon spare;
#pragma GCC unroll 1
  for (; polygon.count < 4; ++polygon.count) {
    const double x = polygon.count % 3 == 0 ? -b.half[0] : b.half[0];
    const double y = polygon.count < 2 ? -b.half[1] : b.half[1];
    polygon.corners[polygon.count] = {centre[0] + x * cosine - y * sine, centre[1] + x * sine + y * cosine};
  }
  for (int axis = 0; axis < 2; ++axis) {
    cut(spare, polygon, axis, 1, a.half[axis]);
    cut(polygon, spare, axis, -1, a.half[axis]);
  }
  double twice = 0;
#pragma GCC unroll 1
  for (int i = 2; i < polygon.count; ++i) {
    const auto [first, p, q] = std::array{polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]};
    twice += (p[0] - first[0]) * (q[1] - first[1]) - (p[1] - first[1]) * (q[0] - first[0]);
  }
  return std::min({std::max(twice / 2, 0.0), a.area, b.area});
}

double iou_of(const RotatedBox& a, const RotatedBox& b) {
  const double x = a.centre[0] - b.centre[0];
  const double y = a.centre[1] - b.centre[1];
  const double reach = a.radius + b.radius;
  const double shared = x * x + y * y < reach * reach ? shared_area(a, b) : 0;
  return shared / (a.area + b.area - shared);
}

}  // namespace

void rotated_iou(double* out, Boxes<double> a, Boxes<double> b, std::byte* scratch) {
  auto* columns = reinterpret_cast<RotatedBox*>(scratch);
  for (size_t j = 0; j < b.count; ++j) columns[j] = RotatedBox::of(b.coordinates + 5 * j);
  const int64_t grain = grain_for(32 * static_cast<int64_t>(b.count + 1));
  parallel_for(static_cast<int64_t>(a.count), grain, [=](int64_t begin, int64_t end, int /*thread*/) {
    for (auto i = static_cast<size_t>(begin); i < static_cast<size_t>(end); ++i) {
      const RotatedBox box = RotatedBox::of(a.coordinates + 5 * i);
      for (size_t j = 0; j < b.count; ++j) out[i * b.count + j] = iou_of(box, columns[j]);
    }
  });
}

size_t suppress_rotated(int32_t* kept, Boxes<double> boxes, const Suppression& rule, std::byte* scratch) {
  auto* winners = reinterpret_cast<RotatedBox*>(scratch);
  size_t count = 0;
  for (size_t i = 0; i < rule.candidates && count < rule.limit; ++i) {
    const auto row = static_cast<size_t>(rule.order[i]);
    const RotatedBox box = RotatedBox::of(boxes.coordinates + 5 * row, rule.classes ? rule.classes[row] : 0);
    const auto covers = [&](const RotatedBox& winner) {
      return winner.label == box.label && iou_of(winner, box) > rule.iou_threshold;
    };
    if (std::any_of(winners, winners + count, covers)) continue;
    winners[count] = box;
    kept[count++] = rule.order[i];
  }
  return count;
}

}  // namespace tensorlane::kernels
