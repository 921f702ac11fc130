// Under ASan, on borrowed blocks of exactly the pixels' size, so that a read past either end is a failure.
// Values are compared with Python by the Jest tests.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "core/views.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/element.h"
#include "ops/equality.h"
#include "ops/reduce.h"
#include "regions/components.h"
#include "regions/contours.h"
#include "regions/polygons.h"
#include "vision/assignment.h"
#include "vision/boxes.h"
#include "vision/filters.h"
#include "vision/preprocess.h"
#include "vision/warp.h"

namespace tensorlane::vision {
namespace {

using namespace regions;

constexpr std::array kFilters = {Filter::Nearest, Filter::Bilinear, Filter::Bicubic};
constexpr std::array kBorders = {Border::Constant, Border::Edge, Border::Reflect};

class Geometry : public testing::Test {
 protected:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  double real(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  Tensor exactly(DType dtype, const Shape& shape, double value) {
    const TensorInfo info = TensorInfo::dense(dtype, shape);
    std::vector<std::byte>& block = blocks_.emplace_back(info.byte_size());
    Tensor t(info, Storage::borrow(block.data(), block.size()));
    fill(t, value);
    return t;
  }

  Tensor reals(const Shape& shape, double low, double high) {
    Tensor t = exactly(DType::Float64, shape, 0);
    std::generate_n(t.data<double>(), t.size(), [&] { return real(low, high); });
    return t;
  }

  // The horizon crosses a result of 150 by 70, exactly on a column of pixels in every other case.
  Homography with_horizon(int round) {
    const Homography to_source =
        round % 2 == 0 ? Homography{{1, 0, -3, 0, 1, -2, -0x1p-5, 0, 1}}
                       : Homography{{real(-2, 2), real(-2, 2), real(-9, 9), real(-2, 2), real(-2, 2),
                                     real(-9, 9), -1 / real(1, 150), real(-0.02, 0.02), 1}};
    return to_source.inverse();
  }

  // A picture of one value, with a border of the same, gives that value wherever it is sampled.
  static void expect_all(const Tensor& t, double value) {
    const Tensor values = astype(t, DType::Float64);
    const auto [low, high] =
        std::minmax_element(values.data<double>(), values.data<double>() + values.size());
    EXPECT_NEAR(*low, value, 1e-3);
    EXPECT_NEAR(*high, value, 1e-3);
  }

 private:
  std::mt19937 random_{12};
  std::vector<std::vector<std::byte>> blocks_;
};

TEST_F(Geometry, AWarpReadsNothingOutsideTheSource) {
  constexpr std::array kDTypes = {DType::UInt8, DType::UInt8, DType::Float32, DType::Int16, DType::Float64};
  const std::array<Scalar, 1> fill = {77};
  for (int round = 0; round < 270; ++round) {
    const Tensor dense = exactly(kDTypes[round % 5], {between(1, 12), between(1, 40), between(1, 5)}, 77);
    const Tensor image = round % 7 == 0 ? dense.view(views::flip(dense.info())) : dense;
    // Enlarging the last corner puts whole spans inside the source, and at its very end.
    const auto corner = [&](int axis) { return 149 - 80 * static_cast<double>(image.shape()[axis] - 1); };
    const Homography maps[] = {with_horizon(round / 4),
                               {{80, 0, corner(1), 0, 80, corner(0) - 80, 0, 0, 1}},
                               {{1e-200, 0, 0, 0, 1e-100, 0, 0, 0, 1}},
                               with_horizon(round / 4)};
    expect_all(warp(image, maps[round % 4], {150, 70, fill, kFilters[round % 3], kBorders[round / 3 % 3]}),
               77);
  }
}

TEST_F(Geometry, AFusedWarpReadsNothingOutsideAnyPlane) {
  for (int round = 0; round < 54; ++round) {
    const int width = between(1, 40);
    const int height = between(1, 12);
    const auto plane = [&](int columns, int rows, int step, double value) {
      return YuvPlane{exactly(DType::UInt8, {(columns * rows - 1) * step + 1}, value), columns * step, step};
    };
    const auto chroma = [&] { return plane((width + 1) / 2, (height + 1) / 2, 1 + round % 2, 128); };
    PreprocessOptions options;
    options.framing.warp = with_horizon(round);
    options.framing.width = 150;
    options.framing.height = 70;
    options.filter = kFilters[round % 3];
    options.border = kBorders[round / 3 % 3];
    options.fill = {{77}};
    const Source frame = Source::yuv({plane(width, height, 1, 77), chroma(), chroma()}, width, height,
                                     YuvMatrix::Bt601, YuvRange::Full);
    expect_all(preprocess(frame, options).tensor, 77);
    expect_all(preprocess(Source::picture(exactly(DType::UInt8, {height, width, 3}, 77)), options).tensor,
               77);
  }
}

TEST_F(Geometry, AGridReadsNothingOutsideTheSource) {
  for (int round = 0; round < 36; ++round) {
    const Tensor grid = reals({2, 3, between(1, 140), 2}, -1.1, 1.1);
    for (const double wild : {std::nan(""), HUGE_VAL, -1e300, 3e9})
      grid.data<double>()[between(0, 11)] = wild;
    const Tensor image = exactly(DType::Float32, {2, between(1, 6), between(1, 9), between(1, 9)}, 77);
    expect_all(grid_sample(image, grid, kFilters[round % 3], kBorders[1 + round % 2], round % 4 < 2), 77);
  }
}

TEST_F(Geometry, FiltersStayInsideTheirRows) {
  constexpr std::array kDTypes = {DType::UInt8, DType::Float32, DType::Int16, DType::Float64};
  for (int round = 0; round < 120; ++round) {
    const Tensor dense = exactly(kDTypes[round % 4], {between(1, 30), between(1, 70), between(1, 5)}, 77);
    const Tensor image = round % 3 == 0 ? dense.view(views::flip(dense.info())) : dense;
    const Size2d size = {between(1, round % 5 == 0 ? 200 : 16), between(1, round % 7 == 0 ? 80 : 16)};
    const Border border = kBorders[between(1, 2)];
    expect_all(
        gaussian_blur(image, std::nullopt, Size2d{size.width | 1, size.height | 1}, border, std::nullopt),
        77);
    expect_all(box_blur(image, size, border, std::nullopt), 77);
    expect_all(dilate(image, size, std::nullopt), 77);
    expect_all(erode(image, size, std::nullopt), 77);
  }
}

TEST_F(Geometry, ContoursFillToTheirMaskAndComponentsCoverIt) {
  for (int round = 0; round < 150; ++round) {
    const Tensor mask = exactly(DType::Bool, {between(1, 20), between(1, 3) * 64 + between(-63, 1)}, 0);
    const double share = real(-0.2, 1.2);
    int64_t area = 0;
    for (int64_t i = 0; i < mask.size(); ++i) area += mask.data<bool>()[i] = real(0, 1) < share;
    const Contours contours(mask, true);
    std::vector<Tensor> polygons;
    for (size_t i = 0; i < contours.size(); ++i) {
      const Tensor& contour = polygons.emplace_back(contours[i]);
      EXPECT_GE(polygon_area(min_area_rect(contour), true) + 1e-3, polygon_area(convex_hull(contour), true));
      EXPECT_LE(simplify_polygon(contour, real(0, 3), round % 2 == 0).size(), contour.size());
    }
    EXPECT_TRUE(equals(fill_polygons(polygons, mask.shape()[1], mask.shape()[0]), mask));
    EXPECT_EQ(item(reduce(Reduction::Sum, connected_components(mask, 4).areas)).real(), area);
  }
}

TEST_F(Geometry, APolygonFarOutsideWritesOnlyItsMask) {
  for (int round = 0; round < 2000; ++round) {
    const double reach = std::ldexp(1, between(3, 30));
    const Tensor mask =
        fill_polygons(std::array{reals({between(1, 6), 2}, -reach, reach)}, between(1, 20), between(1, 20));
    EXPECT_LE(*std::max_element(mask.bytes(), mask.bytes() + mask.size()), std::byte{1});
  }
}

TEST_F(Geometry, EachRotatedBoxIsAssignedToItself) {
  const Tensor boxes = reals({40, 5}, 1, 30);
  const Tensor overlaps = box_iou(boxes, boxes.view(views::slice(boxes.info(), 0, {0, 25})));
  const auto [rows, columns] = linear_sum_assignment(overlaps, true);
  EXPECT_EQ(rows.size(), 25);
  EXPECT_TRUE(equals(rows, columns));
}

}  // namespace
}  // namespace tensorlane::vision
