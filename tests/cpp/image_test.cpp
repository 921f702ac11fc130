// Every plane here is a block of exactly its own bytes, so AddressSanitizer stops any read or write beyond
// one.

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

#include "vision/instance_masks.h"
#include "vision/loading.h"
#include "vision/preprocess.h"
#include "vision/resize.h"
#include "vision/rgba.h"

namespace tensorlane::vision {
namespace {

class Image : public testing::Test, private Loader {
 protected:
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  template <class Enum>
  Enum any(size_t count) {
    return static_cast<Enum>(random_() % count);
  }

  Tensor noise(DType dtype, const Shape& shape) {
    const TensorInfo info = TensorInfo::dense(dtype, shape);
    std::vector<uint8_t>& bytes = blocks_.emplace_back(info.byte_size());
    // Without their top bits, bytes make finite floats.
    for (uint8_t& byte : bytes) byte = random_() % (dtype == DType::UInt8 ? 256 : 64);
    return {info, Storage::borrow(bytes.data(), bytes.size())};
  }

  YuvPlane plane(int width, int height, int pixel_bytes, int pixel_stride) {
    const int row_bytes = (width - 1) * pixel_stride + pixel_bytes;
    const int row_stride = row_bytes + between(0, 1) * between(1, 9);
    return {noise(DType::UInt8, {(height - 1) * row_stride + row_bytes}), row_stride, pixel_stride};
  }

  Source any_source(int width, int height) {
    blocks_.clear();
    if (between(0, 2) == 0) {
      const auto chroma = [&] { return plane((width + 1) / 2, (height + 1) / 2, 1, between(1, 3)); };
      return Source::yuv({plane(width, height, 1, 1), chroma(), chroma()}, width, height, any<YuvMatrix>(2),
                         any<YuvRange>(2));
    }
    const auto format = any<PackedFormat>(kPackedFormatNames.size());
    const int channels = std::array{4, 4, 3, 1, 3, 2}[static_cast<size_t>(format)];
    const YuvPlane pixels = plane(width, height, channels, channels);
    return Source::packed(pixels.bytes, width, height, format, pixels.row_stride);
  }

  PreprocessOptions any_options(const Source& source) {
    PreprocessOptions options;
    if (between(0, 1) == 0) {
      // In quarters of a pixel or in whole ones, and with a fill also outside.
      const int parts = between(0, 1) == 0 ? 4 : 1;
      if (between(0, 1) == 0) options.fill = {{9}};
      if (options.fill) options.border = any<Border>(3);
      const auto margin = [&](int side) {
        return static_cast<double>(between(options.fill ? -9 * parts : 0, parts * side / 3)) / parts;
      };
      const double x = margin(source.width);
      const double y = margin(source.height);
      options.framing.crop = {x, y, source.width - x - margin(source.width),
                              source.height - y - margin(source.height)};
    }
    if (between(0, 2) == 0) options.background = {{200}};
    options.framing.rotate = 90 * between(0, 3);
    if (between(0, 4) > 0) options.framing.width = between(1, 40);
    if (between(0, 4) > 0) options.framing.height = between(1, 40);
    options.framing.fit = any<Fit>(kFitNames.size());
    options.filter = any<Filter>(kernels::kFilterNames.size());
    options.channels = any<Channels>(3);
    options.layout = any<InputLayout>(2);
    options.dtype = std::array{DType::Float32, DType::Float16, DType::UInt8, DType::Int8}[between(0, 3)];
    return options;
  }

  // Leaves other bytes in the planes, and a loader that has the right ones.
  void withhold_pixels(Source& source) {
    withheld_ = blocks_;
    for (auto& block : blocks_) std::ranges::fill(block, 0xA5);
    source.loader = this;
    loaded_bytes_ = 0;
  }

  size_t loaded_bytes() const { return loaded_bytes_; }

 private:
  void load(std::byte* to, const std::byte* first, size_t bytes) override {
    loaded_bytes_ += bytes;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const size_t offset =
          reinterpret_cast<uintptr_t>(first) - reinterpret_cast<uintptr_t>(blocks_[i].data());
      if (offset < blocks_[i].size()) std::memcpy(to, withheld_[i].data() + offset, bytes);
    }
  }

  std::mt19937 random_{1};
  std::vector<std::vector<uint8_t>> blocks_;
  std::vector<std::vector<uint8_t>> withheld_;
  size_t loaded_bytes_ = 0;
};

bool same_bytes(const Tensor& a, const Tensor& b) {
  return a.shape() == b.shape() && std::memcmp(a.bytes(), b.bytes(), a.info().byte_size()) == 0;
}

TEST_F(Image, PreprocessStaysInsideItsPlanesAndItsOut) {
  for (int i = 0; i < 1050; ++i) {
    const Source source = any_source(1 + i % 70, between(1, i % 10 == 0 ? 140 : 20));
    PreprocessOptions options = any_options(source);
    const Tensor expected = preprocess(source, options).tensor;
    options.out = noise(expected.dtype(), expected.shape());
    ASSERT_TRUE(same_bytes(preprocess(source, options).tensor, expected)) << "case " << i;
  }
}

TEST_F(Image, ALoaderIsAskedForEverySampleThatCounts) {
  for (int i = 0; i < 160; ++i) {
    // Wide enough for rows to be loaded one by one, or to lie too far apart to be joined.
    Source source = any_source(between(1, 2500), between(1, 14));
    const PreprocessOptions options = any_options(source);
    const Tensor expected = preprocess(source, options).tensor;
    withhold_pixels(source);
    ASSERT_TRUE(same_bytes(preprocess(source, options).tensor, expected)) << "case " << i;
  }
}

TEST_F(Image, RowsThatAreLoadedInPairsStayInsideTheirPlanes) {
  for (int i = 0; i < 60; ++i) {
    Source source = any_source(between(1030, 1500), between(5, 9));
    PreprocessOptions options;
    options.framing.rotate = i % 2 * 180;
    options.framing.width = between(200, 230);
    options.framing.height = between(2, 4);
    const Tensor expected = preprocess(source, options).tensor;
    withhold_pixels(source);
    ASSERT_TRUE(same_bytes(preprocess(source, options).tensor, expected)) << "case " << i;
  }
}

TEST_F(Image, ALoaderIsAskedForLittleElse) {
  const Tensor bytes = noise(DType::UInt8, {1000 * 100 * 4});
  Source source = Source::packed(bytes, 1000, 100, PackedFormat::Rgba);
  for (const int rotate : {0, 90, 180, 270}) {
    PreprocessOptions options;
    options.framing.rotate = rotate;
    options.framing.crop = {500, 20, 30, 40};
    withhold_pixels(source);
    preprocess(source, options);
    EXPECT_EQ(loaded_bytes(), 30U * 40 * 4);

    // Bilinear reads two rows in ten.
    options.framing.crop = std::nullopt;
    (rotate % 180 == 0 ? options.framing.height : options.framing.width) = 10;
    withhold_pixels(source);
    preprocess(source, options);
    EXPECT_LE(loaded_bytes(), 1000U * 20 * 4);
  }
}

TEST_F(Image, ResizeStaysInsideItsTensor) {
  for (int i = 0; i < 400; ++i) {
    const auto layout = any<ImageLayout>(2);
    const int channels = between(1, 9);
    const int height = between(1, 20);
    const int width = 1 + i % 40;
    const Tensor t =
        noise(i % 3 == 0 ? DType::Float32 : DType::UInt8,
              layout == ImageLayout::Hwc ? Shape{height, width, channels} : Shape{channels, height, width});
    const auto filter = any<Filter>(kernels::kFilterNames.size());
    ASSERT_TRUE(same_bytes(resize(t, {width, height, filter, layout}), t)) << "case " << i;
    const int side = between(1, 40);
    ASSERT_EQ(resize(t, {side, 41 - side, filter, layout}).size(), channels * side * (41 - side));
    const Tensor labels = resize_argmax(t, {side, 3, Filter::Bilinear, layout, i % 2 == 0});
    for (const int32_t label : std::span(labels.data<int32_t>(), labels.size()))
      ASSERT_TRUE(label >= 0 && label < channels);
  }
}

TEST_F(Image, InstanceMasksStayInsideTheirPrototypes) {
  for (int i = 0; i < 200; ++i) {
    const Source source = any_source(between(1, 90), between(1, 90));
    const bool is_retina = i % 2 == 0;
    const Framing framing = is_retina ? Framing{} : any_options(source).framing;
    const Transform transform = transform_for(source.width, source.height, framing);
    const Shape cells =
        is_retina ? Shape{5, source.height, source.width} : Shape{5, between(1, 12), between(1, 12)};
    const Tensor boxes = Tensor::empty(DType::Float64, {3, 4});
    for (double& edge : std::span(boxes.data<double>(), 12)) edge = between(-40, 400) / 4.0;
    const InstanceMasks masks(noise(DType::Float32, {3, 5}), noise(DType::Float32, cells), boxes,
                              {transform, is_retina});
    for (int row = 0; row < 3; ++row) {
      const PixelRegion region = masks.region(row);
      const Tensor mask = masks.mask(row);
      ASSERT_EQ(mask.shape(), (Shape{region.height, region.width}));
      for (const std::byte value : std::span(mask.bytes(), mask.size())) ASSERT_LE(value, std::byte{1});
    }
  }
}

TEST_F(Image, BytesThatAreShadedOverTheirWholeRangeStayAsTheyAre) {
  for (int i = 0; i < 90; ++i) {
    const Tensor pixels = noise(DType::UInt8, {between(1, 300), 1 + i % 37, std::array{1, 3, 4}[i % 3]});
    ASSERT_TRUE(same_bytes(shade(pixels, {}), to_rgba(pixels))) << "case " << i;
  }
}

}  // namespace
}  // namespace tensorlane::vision
