#pragma once

#include <array>
#include <string_view>

#include "vision/homography.h"

namespace tensorlane::vision {

enum class TransformKind : uint8_t { Similarity, Affine, Perspective };
inline constexpr std::array<std::string_view, 3> kTransformKindNames = {"similarity", "affine",
                                                                        "perspective"};

// The map of that kind that best takes each row of `from` to that of `to`, as scikit-image estimates it.
// Refuses points that do not decide one invertible map.
Homography estimate_transform(const Tensor& from, const Tensor& to, TransformKind kind);

}  // namespace tensorlane::vision
