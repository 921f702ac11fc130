#pragma once

// Writes the messages that example_reader.h describes.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/example_feature.h"

namespace tensorlane::io {

struct NamedFeature {
  std::string_view name;
  std::vector<Tensor> values = {};  // One, or for a list one for each step.
  std::optional<FeatureSpec> spec = {};
};

// Each tensor must fit its spec, and the steps of a list must be of one kind.
Tensor encode_example(std::span<const NamedFeature> features);
Tensor encode_sequence_example(std::span<const NamedFeature> context, std::span<const NamedFeature> lists);

}  // namespace tensorlane::io
