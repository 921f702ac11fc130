// The box and RGBA kernels on buffers of exactly their size, so that AddressSanitizer sees any stray access.

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "vision/kernels/boxes.h"
#include "vision/kernels/rgba.h"

namespace tensorlane::kernels {
namespace {

template <class T>
class BoxKernelsTest : public testing::Test {
 protected:
  // Boxes 3 wide at steps of 1: neighbours have an IoU of 1/2, and the next but one of 1/5.
  static std::vector<T> staircase(size_t count) {
    std::vector<T> boxes(4 * count);
    for (size_t i = 0; i < count; ++i) {
      boxes[4 * i] = static_cast<T>(i);
      boxes[4 * i + 2] = static_cast<T>(i + 3);
      boxes[4 * i + 3] = 1;
    }
    return boxes;
  }

  static std::vector<std::byte> scratch_for(size_t count) {
    return std::vector<std::byte>(box_scratch_bytes(static_cast<int64_t>(count), sizeof(T)));
  }
};

using CoordinateTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(BoxKernelsTest, CoordinateTypes);

TYPED_TEST(BoxKernelsTest, IouAtEveryTail) {
  using T = TypeParam;
  for (size_t count = 0; count < 10; ++count) {
    const std::vector<T> boxes = this->staircase(count);
    std::vector<T> iou(count * count);
    BoxKernels<T>::iou(iou.data(), {boxes.data(), count}, {boxes.data(), count},
                       this->scratch_for(count).data());
    for (size_t i = 0; i < iou.size(); ++i) {
      const T apart = std::abs(boxes[4 * (i / count)] - boxes[4 * (i % count)]);
      EXPECT_EQ(iou[i], apart < 3 ? (3 - apart) / (3 + apart) : 0);
    }
  }
}

TYPED_TEST(BoxKernelsTest, SuppressionStaysWithinItsLimit) {
  using T = TypeParam;
  constexpr size_t kCount = 20;
  const std::vector<T> boxes = this->staircase(kCount);
  std::vector<int32_t> order(kCount);
  std::iota(order.begin(), order.end(), 0);
  for (size_t limit = 0; limit <= kCount / 2; ++limit) {
    std::vector<int32_t> kept(limit);
    const Suppression rule{order.data(), kCount, nullptr, 0.3, limit};
    ASSERT_EQ(
        BoxKernels<T>::suppress(kept.data(), {boxes.data(), kCount}, rule, this->scratch_for(limit).data()),
        limit);
    for (size_t i = 0; i < limit; ++i) EXPECT_EQ(kept[i], 2 * order[i]);
  }
}

TEST(RgbaKernels, ExpandAtEveryTail) {
  for (const size_t channels : {1, 3}) {
    for (size_t count = 0; count < 40; ++count) {
      std::vector<uint8_t> pixels(count * channels);
      std::iota(pixels.begin(), pixels.end(), 0);
      std::vector<uint8_t> rgba(4 * count);
      expand_to_rgba(rgba.data(), pixels.data(), count, channels);
      for (size_t i = 0; i < rgba.size(); ++i) {
        ASSERT_EQ(rgba[i], i % 4 == 3 ? 255 : pixels[i / 4 * channels + i % 4 % channels]);
      }
    }
  }
}

TEST(RgbaKernels, PaintingStopsAtALabelWithoutAColour) {
  const std::vector<uint8_t> palette = {1, 2, 3, 4};
  for (const int32_t stray : {1, -1, INT32_MIN, 1 << 30}) {
    const std::vector<int32_t> labels = {0, stray};
    std::vector<uint8_t> rgba(4);
    EXPECT_EQ(paint_labels(rgba.data(), labels.data(), labels.size(), palette.data(), 1), 1U);
    EXPECT_EQ(rgba, palette);
  }
}

}  // namespace
}  // namespace tensorlane::kernels
