#include "io/example.h"

#include "io/bindings/elements.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

std::optional<FeatureSpec> read_spec(const Value& value) {
  if (!value.is_given()) return std::nullopt;
  const Value entry = value.options({"dtype", "shape"});
  FeatureSpec spec{entry["dtype"].dtype(), std::nullopt};
  if (!entry["shape"].is_given()) return spec;
  Shape& shape = spec.shape.emplace();
  for (const Value& extent : entry["shape"].list()) shape.push_back(extent.integer(-1));
  return spec;
}

// The arguments are lists of the same length: names, tensors, and specs or undefined.
void bind_encode_example(Call& call) {
  const std::vector<Value> names = call.arg(0, "names").list();
  const std::vector<Value> values = call.arg(1, "the value").list();
  const std::vector<Value> specs = call.arg(2, "the spec").list();
  std::vector<NamedFeature> features;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = names[i].string();
    about_feature(name, [&] { features.push_back({name, values[i].tensor(), read_spec(specs[i])}); });
  }
  call.give_array(encode_example(features));
}

// After the bytes come the names to read and their specs, unless all features are wanted.
void bind_decode_example(Call& call) {
  // A tensor takes a hundred times the bytes of an empty feature.
  constexpr size_t kMostTensors = 100'000;
  const ExampleReader reader(as_text(bytes_argument(call)),
                             call.arg(1, "names").is_given() ? SIZE_MAX : kMostTensors);
  const Record result = call.give_record();
  if (!reader.foreign_cause().empty()) return result["foreignCause"].give_string(reader.foreign_cause());
  std::vector<std::string_view> names;
  std::vector<Value> specs;
  if (const Value wanted = call.arg(1, "names"); wanted.is_given()) {
    for (const Value& name : wanted.list()) names.push_back(name.string());
    specs = call.arg(2, "the spec").list();
  } else {
    names = reader.names();
    result["names"].give_list(names.size());
    for (const std::string_view name : names) call.give_string(name);
  }
  result["tensors"].give_list(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    about_feature(names[i], [&] {
      call.give(reader.read(names[i], specs.empty() ? std::nullopt : read_spec(specs[i])));
    });
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(example) {
  expose<bind_encode_example>("encodeExample");
  expose<bind_decode_example>("decodeExample");
}

}  // namespace tensorlane::bindings
