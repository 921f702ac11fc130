#pragma once

// tf.train.Example and SequenceExample, in Protocol Buffers:
//   Example { 1: Features }   SequenceExample { 1: Features, 2: FeatureLists }
//   Features { 1, repeated: { 1: name, 2: Feature } }
//   FeatureLists { 1, repeated: { 1: name, 2: { 1, repeated: Feature } } }
//   Feature { one of 1: BytesList, 2: FloatList, 3: Int64List }, each with its values in field 1
//
// The wire format does not name a message's type. So one that has fields, but none that its place allows, is
// taken for another type. So is a map in which no entry has both a name and a value. TensorFlow's parser
// needs that of every entry, but some writers leave out what is empty.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/example_feature.h"

namespace tensorlane::io {

// The features of an Example, or a SequenceExample's context or lists. It refers to the bytes, and holds
// nothing for each value.
class FeatureMap {
 public:
  // Unless it `has_spec`, every name is to become a tensor, so their number and their form are checked.
  FeatureMap(std::string_view message, ExamplePart part, bool has_spec);

  // In the order of their first mention. Of two entries with one name, the last counts.
  const std::vector<std::string_view>& names() const { return names_; }

  // Of all lists together.
  int64_t steps() const { return steps_; }

  // One tensor for a feature, or one for each step of a list. Without a spec it has rank 1, and is float32,
  // int64 or string.
  std::vector<Tensor> read(std::string_view name, const std::optional<FeatureSpec>& spec) const;

 private:
  void add(std::string_view entry);

  ExamplePart part_;
  bool has_whole_entry_ = false;
  int64_t steps_ = 0;
  std::vector<std::string_view> names_;
  std::map<std::string_view, std::string_view> entries_;
};

struct ExampleContents {
  // Why the bytes are no such message, or empty if they are one.
  std::string foreign_cause;
  std::vector<FeatureMap> parts;  // The features, and then a sequence's lists.
};

ExampleContents read_example(std::string_view bytes, bool is_sequence, bool has_spec = false);

}  // namespace tensorlane::io
