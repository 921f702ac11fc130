#pragma once

// A tf.train.Example, in Protocol Buffers:
//   Example { 1: Features }   Features { 1, repeated: { 1: name, 2: Feature } }
//   Feature { one of 1: BytesList, 2: FloatList, 3: Int64List }, each with its values in field 1

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/error.h"
#include "io/example_feature.h"
#include "io/file_elements.h"

namespace tensorlane::io {

// The features of an Example. It refers to the bytes, and holds nothing for each value.
class ExampleReader {
 public:
  // Refuses more than `most_features`.
  explicit ExampleReader(std::string_view bytes, size_t most_features = SIZE_MAX);

  // Why the bytes are no Example, or empty if they are one.
  const std::string& foreign_cause() const { return foreign_cause_; }

  // In the order of their first mention. Of two features with one name, the last counts.
  const std::vector<std::string_view>& names() const { return names_; }

  // Without a spec it has rank 1, and is float32, int64 or string.
  Tensor read(std::string_view name, const std::optional<FeatureSpec>& spec) const;

 private:
  void add(std::string_view entry);

  std::string foreign_cause_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::string_view> entries_;
};

struct NamedFeature {
  std::string_view name;
  Tensor values;
  std::optional<FeatureSpec> spec;
};

// The bytes of an Example. Each feature must fit its spec.
Tensor encode_example(std::span<const NamedFeature> features);

// Runs `task`, and names the feature in any error.
template <class Task>
auto about_feature(std::string_view name, const Task& task) {
  try {
    return task();
  } catch (const Error& error) {
    fail(error.code(), "feature {}: {}", io::quoted(name), error.what());
  }
}

}  // namespace tensorlane::io
