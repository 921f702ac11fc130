// Both directions take a list with the features, and for a SequenceExample then the lists.

#include "io/bindings/elements.h"
#include "io/example_reader.h"
#include "io/example_writer.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

constexpr std::array kParts = {ExamplePart::Features, ExamplePart::Lists};

std::optional<FeatureSpec> read_spec(const Value& value) {
  if (!value.is_given()) return std::nullopt;
  const Value entry = value.options({"dtype", "shape"});
  FeatureSpec spec{entry["dtype"].dtype(), std::nullopt};
  if (!entry["shape"].is_given()) return spec;
  Shape& shape = spec.shape.emplace();
  for (const Value& extent : entry["shape"].list()) shape.push_back(extent.integer(-1));
  return spec;
}

// Each entry has a name, its tensors and perhaps a spec.
std::vector<NamedFeature> read_features(const Value& entries, ExamplePart part) {
  std::vector<NamedFeature> features;
  for (const Value& entry : entries.list()) {
    NamedFeature& feature = features.emplace_back(entry["name"].string());
    about_entry(part, feature.name, [&] {
      for (const Value& value : entry["the value"].list()) feature.values.push_back(value.tensor());
      feature.spec = read_spec(entry["the spec"]);
    });
  }
  return features;
}

void bind_encode_example(Call& call) {
  const std::vector<Value> parts = call.arg(0, "parts").list();
  const std::vector<NamedFeature> features = read_features(parts[0], ExamplePart::Features);
  call.give_array(parts.size() == 1
                      ? encode_example(features)
                      : encode_sequence_example(features, read_features(parts[1], ExamplePart::Lists)));
}

// `wanted` has the names to read and their specs, unless all are wanted.
void give_part(Call& call, const FeatureMap& map, ExamplePart part, const Value& wanted) {
  std::vector<std::string_view> names;
  std::vector<Value> specs;
  const Record result = call.give_record();
  if (wanted.is_given()) {
    for (const Value& name : wanted["names"].list()) names.push_back(name.string());
    specs = wanted["the spec"].list();
  } else {
    names = map.names();
    result["names"].give_list(names.size());
    for (const std::string_view name : names) call.give_string(name);
  }
  result["values"].give_list(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    about_entry(part, names[i], [&] {
      const std::vector<Tensor> tensors =
          map.read(names[i], specs.empty() ? std::nullopt : read_spec(specs[i]));
      if (part == ExamplePart::Lists) call.give_list(tensors.size());
      for (const Tensor& t : tensors) call.give(t);
    });
  }
}

void bind_decode_example(Call& call) {
  // A tensor takes a hundred times the bytes of an empty step.
  constexpr int64_t kMostSteps = 1'000'000;
  const std::vector<Value> wanted = call.arg(1, "parts").list();
  const ExampleContents contents =
      read_example(as_text(bytes_argument(call)), wanted.size() > 1, wanted[0].is_given());
  if (!contents.foreign_cause.empty()) return call.give_string(contents.foreign_cause);
  if (contents.parts.back().steps() > kMostSteps)
    fail(ErrorCode::Limit, "its lists have more than the limit of {} steps", kMostSteps);
  call.give_list(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) give_part(call, contents.parts[i], kParts[i], wanted[i]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(example) {
  expose<bind_encode_example>("encodeExample");
  expose<bind_decode_example>("decodeExample");
}

}  // namespace tensorlane::bindings
