// Both sets of points are first centred and scaled to a mean square of 1. A similarity is then least squares
// in closed form. The other kinds are the direct linear transformation: the singular vector of the smallest
// singular value of the equations. Plane rotations find it without squaring the condition, so the result is
// within about 1e-15 of exact, times that condition.

#include "vision/estimate_transform.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace tensorlane::vision {
namespace {

// Spreads that differ by more than this count as a collapse. float32 points on a line are nearly that far
// off it.
constexpr double kFlatness = 1e-6;

constexpr int kMostUnknowns = 9;
using Row = std::array<double, kMostUnknowns>;

void rotate(Row& a, Row& b, double cosine, double sine) {
  for (int k = 0; k < kMostUnknowns; ++k) {
    const double before = a[k];
    a[k] = cosine * before + sine * b[k];
    b[k] = cosine * b[k] - sine * before;
  }
}

double inner(const Row& a, const Row& b) {
  double sum = 0;
  for (int k = 0; k < kMostUnknowns; ++k) sum += a[k] * b[k];
  return sum;
}

struct SingularValues {
  double largest = 0;
  double second_smallest = INFINITY;
  double smallest = INFINITY;
  Row null_vector{};  // The right singular vector of the smallest.
};

// Any number of homogeneous equations, kept as the triangle of their QR decomposition.
class Equations {
 public:
  explicit Equations(int unknowns) : unknowns_(unknowns) {}

  void add(Row row) {
    for (int k = 0; k < unknowns_; ++k) {
      if (row[k] == 0) continue;
      const double length = std::sqrt(triangle_[k][k] * triangle_[k][k] + row[k] * row[k]);
      if (length > 0) rotate(triangle_[k], row, triangle_[k][k] / length, row[k] / length);
      row[k] = 0;
    }
  }

  // One-sided Jacobi: turns pairs of columns until all are orthogonal.
  SingularValues decompose() const {
    constexpr int kSweeps = 16;  // Convergence is quadratic, and takes about 8.
    std::array<Row, kMostUnknowns> columns{};
    std::array<Row, kMostUnknowns> vectors{};
    for (int i = 0; i < unknowns_; ++i) {
      for (int k = 0; k < unknowns_; ++k) columns[i][k] = triangle_[k][i];
      vectors[i][i] = 1;
    }
    bool is_orthogonal = false;
    for (int sweep = 0; sweep < kSweeps && !std::exchange(is_orthogonal, true); ++sweep) {
      for (int i = 0; i < unknowns_; ++i) {
        for (int j = 0; j < i; ++j) {
          const double first = inner(columns[i], columns[i]);
          const double second = inner(columns[j], columns[j]);
          const double shared = inner(columns[i], columns[j]);
          // The columns are orthogonal, or the turn would be lost in rounding.
          if (std::abs(shared) <= 0x1p-52 * (std::sqrt(first * second) + std::abs(first - second))) continue;
          is_orthogonal = false;
          const double half = (first - second) / (2 * shared);
          const double tangent = std::copysign(1, half) / (std::abs(half) + std::sqrt(1 + half * half));
          const double cosine = 1 / std::sqrt(1 + tangent * tangent);
          rotate(columns[i], columns[j], cosine, cosine * tangent);
          rotate(vectors[i], vectors[j], cosine, cosine * tangent);
        }
      }
    }
    SingularValues found;
    for (int i = 0; i < unknowns_; ++i) {
      const double value = std::sqrt(inner(columns[i], columns[i]));
      found.largest = std::max(found.largest, value);
      found.second_smallest = std::min(found.second_smallest, std::max(found.smallest, value));
      if (value < found.smallest) found.null_vector = vectors[i];
      found.smallest = std::min(found.smallest, value);
    }
    return found;
  }

  bool is_flat() const {
    const SingularValues values = decompose();
    return !(values.smallest > kFlatness * values.largest);
  }

 private:
  int unknowns_;
  std::array<Row, kMostUnknowns> triangle_{};
};

// The map that centres and scales the points. It refuses those that are too alike for the kind.
Homography normalization_of(const PointList& points, std::string_view name, TransformKind kind) {
  const auto count = static_cast<double>(points.size());
  Point offset;
  for (const Point point : points) offset = offset + (point - points[0]);
  const Point centre = points[0] + offset * (1 / count);
  double squares = 0;
  for (const Point point : points) squares += dot(point - centre, point - centre);
  const double scale = 1 / std::sqrt(squares / (2 * count));
  if (!std::isfinite(scale))
    fail(ErrorCode::InvalidArgument, "the points of {} are degenerate: they are all the same", name);
  Equations spread(2);
  for (const Point point : points) spread.add({(point.x - centre.x) * scale, (point.y - centre.y) * scale});
  if (kind != TransformKind::Similarity && spread.is_flat()) {
    fail(ErrorCode::InvalidArgument,
         "the points of {} are degenerate: they are collinear, which is enough only for 'similarity'", name);
  }
  return {{scale, 0, -scale * centre.x, 0, scale, -scale * centre.y, 0, 0, 1}};
}

struct NormalizedPairs {
  const PointList& from;
  const PointList& to;
  Homography of_from;
  Homography of_to;

  std::pair<Point, Point> operator[](size_t i) const { return {of_from(from[i]), of_to(to[i])}; }
  size_t size() const { return from.size(); }
};

Homography fit_similarity(const NormalizedPairs& pairs) {
  Point sums;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto [p, q] = pairs[i];
    sums = sums + Point{dot(p, q), cross(p, q)};
  }
  const auto [a, b] = sums * (0.5 / static_cast<double>(pairs.size()));
  return {{a, -b, 0, b, a, 0, 0, 0, 1}};
}

// Zero, which is singular, if the equations have more than one solution.
Homography fit_linear(const NormalizedPairs& pairs, bool is_affine) {
  // The unknowns are the first two rows, the last entry, and for a perspective the two before that.
  Equations equations(is_affine ? 7 : 9);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto [p, q] = pairs[i];
    const Point tilt = is_affine ? Point{} : p;
    equations.add({p.x, p.y, 1, 0, 0, 0, -q.x, -q.x * tilt.x, -q.x * tilt.y});
    equations.add({0, 0, 0, p.x, p.y, 1, -q.y, -q.y * tilt.x, -q.y * tilt.y});
  }
  const auto [largest, second_smallest, smallest, h] = equations.decompose();
  if (!(second_smallest > kFlatness * largest)) return {};
  return {{h[0], h[1], h[2], h[3], h[4], h[5], h[7], h[8], h[6]}};
}

// A shift by half a pixel or a zoom by 2 must be exact, or rounding decides which pixel is the nearest. So a
// matrix of short binary fractions is preferred, if it maps every point without error.
Homography exact_if_simple(const Homography& map, const PointList& from, const PointList& to) {
  Homography simple = map;
  for (double& entry : simple.entries) entry = std::nearbyint(entry * 0x1p24) * 0x1p-24 + 0;
  for (size_t i = 0; i < from.size(); ++i) {
    const Point miss = simple(from[i]) - to[i];
    if (miss.x != 0 || miss.y != 0) return map;
  }
  return simple;
}

}  // namespace

Homography estimate_transform(const Tensor& from, const Tensor& to, TransformKind kind) {
  const std::string_view kind_name = kTransformKindNames[static_cast<size_t>(kind)];
  const PointList sources(from, "from");
  const PointList targets(to, "to");
  if (sources.size() != targets.size()) {
    fail(ErrorCode::Shape, "from and to must have the same number of points, got {} and {}", sources.size(),
         targets.size());
  }
  const size_t least = 2 + static_cast<size_t>(kind);
  if (sources.size() < least) {
    fail(ErrorCode::InvalidArgument, "too few points: '{}' needs at least {}, got {}", kind_name, least,
         sources.size());
  }
  const NormalizedPairs pairs{sources, targets, normalization_of(sources, "from", kind),
                              normalization_of(targets, "to", kind)};
  const Homography fit = kind == TransformKind::Similarity ? fit_similarity(pairs)
                                                           : fit_linear(pairs, kind == TransformKind::Affine);
  Equations rows(3);
  for (int i = 0; i < 9; i += 3) rows.add({fit.entries[i], fit.entries[i + 1], fit.entries[i + 2]});
  if (rows.is_flat()) {
    fail(ErrorCode::InvalidArgument,
         "the points are degenerate: they decide no invertible '{}' transform; {}", kind_name,
         kind == TransformKind::Perspective ? "it needs four, of which no three are collinear"
                                            : "check that from and to are in the same order");
  }
  Homography map = pairs.of_to.inverse() * fit * pairs.of_from;
  // The last entry is made 1, unless the origin lies on the horizon.
  const double last = map.entries[8];
  if (std::abs(last) > 0x1p-40 * std::abs(fit.entries[8])) {
    for (double& entry : map.entries) entry = entry / last + 0;
  }
  return exact_if_simple(map, sources, targets);
}

}  // namespace tensorlane::vision
