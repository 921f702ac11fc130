#include "io/example.h"

#include "core/string_storage.h"
#include "core/utf8.h"
#include "io/kernels/encodings.h"
#include "io/protobuf.h"
#include "ops/strings.h"

namespace tensorlane::io {
namespace {

std::span<const std::byte> bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

// Calls visit(kind, list) for each list of an entry, in order.
template <class Visit>
void for_each_list(std::string_view entry, const Visit& visit) {
  for (FieldReader parts(entry); const std::optional<std::string_view> feature = parts.next_part(2);) {
    for (FieldReader lists(*feature); const std::optional<Field> list = lists.next();) {
      if (list->type == WireType::Sized && list->number <= static_cast<uint32_t>(FeatureKind::Int64))
        visit(static_cast<FeatureKind>(list->number), list->content);
    }
  }
}

// Calls visit(run) for each string of a list, or for each run of whole numbers, packed or not.
template <class Visit>
void for_each_run(FeatureKind kind, std::string_view list, const Visit& visit) {
  const WireType single = kind == FeatureKind::Float   ? WireType::Fixed32
                          : kind == FeatureKind::Int64 ? WireType::Varint
                                                       : WireType::Sized;
  for (FieldReader runs(list); const std::optional<Field> field = runs.next();) {
    if (field->number != 1 || (field->type != WireType::Sized && field->type != single)) continue;
    const std::string_view run = field->content;
    const bool is_cut = kind == FeatureKind::Float
                            ? run.size() % 4 != 0
                            : kind == FeatureKind::Int64 && !run.empty() && (run.back() & 0x80) != 0;
    if (is_cut) fail(ErrorCode::Format, "a list ends inside a number");
    visit(run);
  }
}

// A list that is given twice continues, and one of another kind replaces it. With none, it is empty.
Tensor values_of(std::string_view entry, FeatureKind kind) {
  const char* first = entry.data();
  for_each_list(entry, [&](FeatureKind own, std::string_view list) {
    if (std::exchange(kind, own) != own) first = list.data();
  });
  const auto each_run = [&](const auto& visit) {
    for_each_list(entry, [&](FeatureKind /*own*/, std::string_view list) {
      if (list.data() >= first) for_each_run(kind, list, visit);
    });
  };
  int64_t count = 0;
  int64_t bytes = 0;
  each_run([&](std::string_view run) {
    count += kind == FeatureKind::Int64 ? static_cast<int64_t>(kernels::count_varints(bytes_in(run))) : 1;
    bytes += std::ssize(run);
  });

  if (kind == FeatureKind::Bytes) {
    const Storage storage = string_storage::allocate(count, bytes);
    auto* next = storage.as<string_storage::Element>();
    each_run([&](std::string_view run) { *next++ = string_storage::append(storage, run); });
    return {TensorInfo::dense(DType::String, {count}), storage};
  }
  const bool is_floats = kind == FeatureKind::Float;
  Tensor values =
      is_floats ? Tensor::empty(DType::Float32, {bytes / 4}) : Tensor::empty(DType::Int64, {count});
  auto* next = values.storage().as<char>();
  each_run([&](std::string_view run) {
    if (!is_floats && !kernels::decode_varints(reinterpret_cast<uint64_t*>(next), bytes_in(run)))
      fail(ErrorCode::Format, "its list has a damaged integer");
    next += is_floats ? run.copy(next, run.size()) : 8 * kernels::count_varints(bytes_in(run));
  });
  return values;
}

// A feature on its way into an Example.
struct PackedFeature {
  explicit PackedFeature(const NamedFeature& feature)
      : name(feature.name), kind(feature_kind(feature.values.dtype())) {
    if (feature.spec) check_feature(feature.values, *feature.spec);
    if (kind == FeatureKind::Bytes) {
      runs = strings_of(feature.values);
    } else if (const Tensor packed = pack_feature(feature.values); packed.size() > 0) {
      numbers = packed.storage();
      runs = {as_text(byte_span(packed))};
    }
    for (const std::string_view run : runs) list_bytes += sized_field_bytes(std::ssize(run));
  }

  int64_t entry_bytes() const {
    return sized_field_bytes(std::ssize(name)) + sized_field_bytes(sized_field_bytes(list_bytes));
  }

  char* write(char* to) const {
    const auto write_run = [&](std::string_view run) {
      to = begin_sized_field(to, 1, std::ssize(run));
      to += run.copy(to, run.size());
    };
    to = begin_sized_field(to, 1, entry_bytes());
    write_run(name);
    to = begin_sized_field(to, 2, sized_field_bytes(list_bytes));
    to = begin_sized_field(to, static_cast<uint32_t>(kind), list_bytes);
    for (const std::string_view run : runs) write_run(run);
    return to;
  }

  std::string_view name;
  FeatureKind kind;
  Storage numbers;
  std::vector<std::string_view> runs;
  int64_t list_bytes = 0;
};

}  // namespace

ExampleReader::ExampleReader(std::string_view bytes, size_t most_features) {
  try {
    bool is_example = bytes.empty();
    for (FieldReader parts(bytes); const std::optional<std::string_view> features = parts.next_part(1);) {
      is_example = true;
      for (FieldReader entries(*features);
           const std::optional<std::string_view> entry = entries.next_part(1);) {
        add(*entry);
        if (names_.size() <= most_features) continue;
        fail(ErrorCode::Limit,
             "it has more than the limit of {} features; name those that you need in a spec", most_features);
      }
    }
    if (!is_example) foreign_cause_ = "it has no features, only the fields of some other message";
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Format) throw;
    foreign_cause_ = format("it is cut short or damaged ({})", {error.what()});
  }
}

void ExampleReader::add(std::string_view entry) {
  for_each_list(entry, [](FeatureKind kind, std::string_view list) {
    for_each_run(kind, list, [](std::string_view /*run*/) {});
  });
  std::string_view name;
  for (FieldReader parts(entry); const std::optional<std::string_view> part = parts.next_part(1);)
    name = *part;
  if (!is_utf8(name)) fail(ErrorCode::Format, "a feature's name is not UTF-8");
  if (entries_.insert_or_assign(name, entry).second) names_.push_back(name);
}

Tensor ExampleReader::read(std::string_view name, const std::optional<FeatureSpec>& spec) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) fail(ErrorCode::Format, "it is missing");
  const Tensor values = values_of(found->second, feature_kind(spec ? spec->dtype : DType::Float32));
  return spec ? restore_feature(values, *spec) : values;
}

Tensor encode_example(std::span<const NamedFeature> features) {
  std::vector<PackedFeature> packed;
  int64_t bytes = 0;
  for (const NamedFeature& feature : features)
    bytes += sized_field_bytes(
        about_feature(feature.name, [&] { return packed.emplace_back(feature).entry_bytes(); }));
  Tensor example = Tensor::empty(DType::UInt8, {sized_field_bytes(bytes)});
  char* next = begin_sized_field(example.storage().as<char>(), 1, bytes);
  for (const PackedFeature& feature : packed) next = feature.write(next);
  return example;
}

}  // namespace tensorlane::io
