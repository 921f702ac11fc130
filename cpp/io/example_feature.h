#pragma once

// Between tensors and the three kinds of list that a tf.train.Feature holds.

#include <optional>

#include "core/error.h"
#include "io/file_elements.h"

namespace tensorlane::io {

// Each has the number of its field in a SequenceExample. An Example has only the first.
enum class ExamplePart : uint8_t { Features = 1, Lists = 2 };

// Each has the number of its field in the Feature message.
enum class FeatureKind : uint8_t { Bytes = 1, Float = 2, Int64 = 3 };

FeatureKind feature_kind(DType dtype);

struct FeatureSpec {
  DType dtype;
  // One extent may be -1. Without a shape, any number of values will do.
  std::optional<Shape> shape;
};

// Refuses a tensor of another kind or shape, or with values outside the range of the dtype or of its list.
// One of rank 0 or 1 need only have the right number of values.
void check_feature(const Tensor& t, const FeatureSpec& spec);

// The bytes of a packed float or int64 list with the elements of `t`, in row-major order.
Tensor pack_feature(const Tensor& t);

// Gives a list's values the dtype and shape of the spec. Refuses another kind, another length, and values
// outside the dtype's range.
Tensor restore_feature(const Tensor& values, const FeatureSpec& spec);

// Runs `task`, and names the feature or list in any error.
template <class Task>
void about_entry(ExamplePart part, std::string_view name, const Task& task) {
  try {
    task();
  } catch (const Error& error) {
    fail(error.code(), "{} {}: {}", part == ExamplePart::Lists ? "list" : "feature", io::quoted(name),
         error.what());
  }
}

// Likewise for a step of a list.
template <class Task>
void about_step(ExamplePart part, size_t step, const Task& task) {
  try {
    task();
  } catch (const Error& error) {
    if (part != ExamplePart::Lists) throw;
    fail(error.code(), "step {}: {}", step, error.what());
  }
}

}  // namespace tensorlane::io
