#include "io/example_writer.h"

#include "io/protobuf.h"
#include "ops/strings.h"

namespace tensorlane::io {
namespace {

char* write_run(char* to, std::string_view run) {
  to = begin_sized_field(to, 1, std::ssize(run));
  return to + run.copy(to, run.size());
}

// A Feature on its way into a message.
struct PackedFeature {
  PackedFeature(const Tensor& values, const std::optional<FeatureSpec>& spec)
      : kind(feature_kind(values.dtype())) {
    if (spec) check_feature(values, *spec);
    if (kind == FeatureKind::Bytes) {
      runs = strings_of(values);
    } else if (const Tensor packed = pack_feature(values); packed.size() > 0) {
      numbers = packed.storage();
      runs = {as_text(byte_span(packed))};
    }
    for (const std::string_view run : runs) list_bytes += sized_field_bytes(std::ssize(run));
  }

  int64_t field_bytes() const { return sized_field_bytes(sized_field_bytes(list_bytes)); }

  char* write(char* to, uint32_t number) const {
    to = begin_sized_field(to, number, sized_field_bytes(list_bytes));
    to = begin_sized_field(to, static_cast<uint32_t>(kind), list_bytes);
    for (const std::string_view run : runs) to = write_run(to, run);
    return to;
  }

  FeatureKind kind;
  Storage numbers;
  std::vector<std::string_view> runs;
  int64_t list_bytes = 0;
};

// Features or FeatureLists, as a field of the message.
class PackedMap {
 public:
  PackedMap(std::span<const NamedFeature> entries, ExamplePart part) : entries_(entries), part_(part) {
    for (const NamedFeature& entry : entries) {
      about_entry(part, entry.name, [&] { pack(entry); });
      bytes_ += sized_field_bytes(entry_bytes(entry, value_bytes_.back()));
    }
  }

  int64_t field_bytes() const { return sized_field_bytes(bytes_); }

  char* write(char* to) const {
    const bool is_lists = part_ == ExamplePart::Lists;
    to = begin_sized_field(to, static_cast<uint32_t>(part_), bytes_);
    const PackedFeature* feature = features_.data();
    for (size_t i = 0; i < entries_.size(); ++i) {
      to = write_run(begin_sized_field(to, 1, entry_bytes(entries_[i], value_bytes_[i])), entries_[i].name);
      if (is_lists) to = begin_sized_field(to, 2, value_bytes_[i]);
      for (size_t left = entries_[i].values.size(); left > 0; --left)
        to = feature++->write(to, is_lists ? 1 : 2);
    }
    return to;
  }

 private:
  void pack(const NamedFeature& entry) {
    int64_t& bytes = value_bytes_.emplace_back();
    for (size_t step = 0; step < entry.values.size(); ++step) {
      about_step(part_, step, [&] {
        const DType first = entry.values[0].dtype();
        const PackedFeature& feature = features_.emplace_back(entry.values[step], entry.spec);
        if (feature.kind != feature_kind(first))
          fail(ErrorCode::DType, "it is {}, but step 0 is {}", entry.values[step].dtype(), first);
        bytes += feature.field_bytes();
      });
    }
  }

  int64_t entry_bytes(const NamedFeature& entry, int64_t value_bytes) const {
    return sized_field_bytes(std::ssize(entry.name)) +
           (part_ == ExamplePart::Lists ? sized_field_bytes(value_bytes) : value_bytes);
  }

  std::span<const NamedFeature> entries_;
  ExamplePart part_;
  std::vector<PackedFeature> features_;
  std::vector<int64_t> value_bytes_;
  int64_t bytes_ = 0;
};

Tensor join(std::span<const PackedMap> maps) {
  int64_t bytes = 0;
  for (const PackedMap& map : maps) bytes += map.field_bytes();
  Tensor message = Tensor::empty(DType::UInt8, {bytes});
  auto* next = message.storage().as<char>();
  for (const PackedMap& map : maps) next = map.write(next);
  return message;
}

}  // namespace

Tensor encode_example(std::span<const NamedFeature> features) {
  const PackedMap map(features, ExamplePart::Features);
  return join({&map, 1});
}

Tensor encode_sequence_example(std::span<const NamedFeature> context, std::span<const NamedFeature> lists) {
  const std::array maps = {PackedMap(context, ExamplePart::Features), PackedMap(lists, ExamplePart::Lists)};
  // TensorFlow leaves out a part that nothing was put in.
  return join({maps.data() + (context.empty() ? 1 : 0), maps.data() + (lists.empty() ? 1 : 2)});
}

}  // namespace tensorlane::io
