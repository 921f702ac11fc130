#include "vision/homography.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/pieces.h"

namespace tensorlane::vision {
namespace {

// The entry so many rows and columns further on, around the edges.
double cyclic(const Homography& m, int row, int column) { return m.entries[row % 3 * 3 + column % 3]; }

// The two products whose difference is a cofactor.
std::array<double, 2> cofactor_terms(const Homography& m, int row, int column) {
  return {cyclic(m, row + 1, column + 1) * cyclic(m, row + 2, column + 2),
          cyclic(m, row + 1, column + 2) * cyclic(m, row + 2, column + 1)};
}

struct Determinant {
  double value = 0;
  double magnitude = 0;  // Of its six terms, against which its rounding error is measured.
};

Determinant determinant_of(const Homography& m) {
  Determinant sum;
  for (int column = 0; column < 3; ++column) {
    const auto [plus, minus] = cofactor_terms(m, 2, column);
    sum.value += m.entries[6 + column] * (plus - minus);
    sum.magnitude += std::abs(m.entries[6 + column]) * (std::abs(plus) + std::abs(minus));
  }
  return sum;
}

bool is_finite(const Homography& m) {
  return std::ranges::all_of(m.entries, [](double entry) { return std::isfinite(entry); });
}

void map_box(Point* to, const Point* box, const Homography& map) {
  to[0] = to[1] = map(box[0]);
  for (const Point corner : {box[1], Point{box[0].x, box[1].y}, Point{box[1].x, box[0].y}}) {
    const Point mapped = map(corner);
    to[0] = {std::min(mapped.x, to[0].x), std::min(mapped.y, to[0].y)};
    to[1] = {std::max(mapped.x, to[1].x), std::max(mapped.y, to[1].y)};
    if (std::isnan(mapped.x + mapped.y)) break;
  }
}

}  // namespace

Homography Homography::of(const Tensor& matrix) {
  matrix.require_computable();
  if (matrix.shape() != Shape{2, 3} && matrix.shape() != Shape{3, 3})
    fail(ErrorCode::Shape, "the matrix must have shape [2, 3] or [3, 3], got {}", matrix.shape());
  const Tensor values = contiguous_as(matrix, DType::Float64);
  Homography m{{0, 0, 0, 0, 0, 0, 0, 0, 1}};
  for (int i = 0; i < values.size(); ++i) {
    m.entries[i] = values.data<double>()[i];
    if (std::isfinite(m.entries[i])) continue;
    fail(ErrorCode::InvalidArgument, "the matrix must be finite, but has {} at [{}, {}]", m.entries[i], i / 3,
         i % 3);
  }
  return m;
}

Homography Homography::invertible(const Tensor& matrix) {
  const Homography m = of(matrix);
  const bool is_rounded = is_float(matrix.dtype()) && matrix.dtype() != DType::Float64;
  const auto [value, magnitude] = determinant_of(m);
  if (!(std::abs(value) > magnitude * (is_rounded ? 0x1p-22 : 0x1p-48)) || !is_finite(m.inverse())) {
    fail(ErrorCode::InvalidArgument,
         "the matrix is singular: it flattens the picture to a line or a point, so no pixel can be traced "
         "back");
  }
  return m;
}

Homography Homography::rotation(Point centre, double degrees, double scale) {
  if (!std::isfinite(centre.x + centre.y + degrees + scale) || scale == 0) {
    fail(ErrorCode::InvalidArgument,
         "x, y, degrees and scale must be finite, and scale not 0; got {}, {}, {} and {}", centre.x, centre.y,
         degrees, scale);
  }
  const double within_turn = std::fmod(degrees, 360);
  const double quarters = std::nearbyint(within_turn / 90);
  const double radians = (within_turn - 90 * quarters) * std::numbers::pi / 180;
  Point turned = Point{std::cos(radians), std::sin(radians)} * scale;
  for (int left = static_cast<int>(quarters) & 3; left > 0; --left) turned = {0 - turned.y, turned.x};
  const auto [a, b] = turned + Point{};  // Without -0.
  return {{a, b, (1 - a) * centre.x - b * centre.y + 0, 0 - b, a, b * centre.x + (1 - a) * centre.y + 0, 0, 0,
           1}};
}

Point Homography::operator()(Point p) const {
  const double w = is_affine() ? 1 : divisor(p);
  if (w == 0) return {};
  return {(entries[0] * p.x + entries[1] * p.y + entries[2]) / w,
          (entries[3] * p.x + entries[4] * p.y + entries[5]) / w};
}

Homography Homography::operator*(const Homography& first) const {
  Homography product{};
  for (int i = 0; i < 9; ++i) {
    for (int k = 0; k < 3; ++k) product.entries[i] += entries[i / 3 * 3 + k] * first.entries[3 * k + i % 3];
  }
  return product;
}

// The cofactors over the determinant. That of an affine matrix is affine exactly.
Homography Homography::inverse() const {
  const double determinant = determinant_of(*this).value;
  Homography result{};
  for (int i = 0; i < 9; ++i) {
    const auto [plus, minus] = cofactor_terms(*this, i % 3, i / 3);
    result.entries[i] = (plus - minus) / determinant;
  }
  return result;
}

Tensor Homography::to_tensor() const {
  Tensor matrix = Tensor::empty(DType::Float64, {3, 3});
  std::ranges::copy(entries, matrix.data<double>());
  return matrix;
}

Tensor transform_points(const Tensor& points, const Homography& map, bool allows_boxes) {
  const Tensor given = with_columns(points, 2);
  const int64_t columns = given.rank() > 0 ? given.shape().back() : 0;
  const bool is_boxes = allows_boxes && columns == 4;
  if (columns != 2 && !is_boxes)
    fail(ErrorCode::Shape, "points must have a last axis of 2, for x and y, got shape {}", given.shape());
  if (points.size() == 0) return Tensor::empty(float_dtype(points.dtype()), points.shape());
  return from_pieces(
      float_dtype(points.dtype()), whole_rows(points, sizeof(double)), [&](const Piece& piece) {
        Tensor mapped = astype(piece.of(points), DType::Float64);
        const std::span all(reinterpret_cast<Point*>(mapped.bytes()), static_cast<size_t>(mapped.size() / 2));
        if (is_boxes) {
          for (size_t i = 0; i < all.size(); i += 2)
            map_box(&all[i], std::array{all[i], all[i + 1]}.data(), map);
        } else {
          for (Point& point : all) point = map(point);
        }
        return mapped;
      });
}

}  // namespace tensorlane::vision
