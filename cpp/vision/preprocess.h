#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "vision/framing.h"
#include "vision/resample.h"
#include "vision/sampler.h"

namespace tensorlane::vision {

enum class Channels : uint8_t { Rgb, Bgr, Gray };
inline constexpr std::array<std::string_view, 3> kChannelsNames = {"rgb", "bgr", "gray"};

enum class InputLayout : uint8_t { Nchw, Nhwc };
inline constexpr std::array<std::string_view, 2> kInputLayoutNames = {"NCHW", "NHWC"};

// One value for all channels, or one for each in the order of the result.
using PerChannel = std::optional<std::vector<double>>;

struct PreprocessOptions {
  Framing framing;
  Filter filter = Filter::Bilinear;
  Channels channels = Channels::Rgb;
  InputLayout layout = InputLayout::Nchw;
  std::optional<Border> border;  // For a warp, or a crop that reaches outside. By default constant.
  PerChannel fill;
  PerChannel background;  // What shows through a source that has alpha.
  std::optional<double> scale;
  PerChannel mean;
  PerChannel std;
  // These two are by default those of `out`, or else float32 and none.
  std::optional<DType> dtype;
  std::shared_ptr<const Quantization> quantization;
  // Any view of the result's shape, with or without the batch axis.
  std::optional<Tensor> out;
};

struct Preprocessed {
  Tensor tensor;
  Transform transform;
};

// The shape of the result, whose batch axis is 1.
Shape preprocessed_shape(const Source& source, const PreprocessOptions& options);

// Crops, rotates, resizes, and pads or crops again; or warps. Then it takes (pixel * scale -
// mean) / std, and casts.
Preprocessed preprocess(const Source& source, const PreprocessOptions& options);

// uint8 [height, width, 3], as RGB.
Tensor from_pixels(const Source& source);

}  // namespace tensorlane::vision
