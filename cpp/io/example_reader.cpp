#include "io/example_reader.h"

#include "core/string_storage.h"
#include "core/utf8.h"
#include "io/kernels/encodings.h"
#include "io/protobuf.h"

namespace tensorlane::io {
namespace {

// A tensor takes a hundred times the bytes of an empty feature.
constexpr size_t kMostNames = 100'000;

std::span<const std::byte> bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

[[noreturn]] void refuse_unknown(const char* place) {
  fail(ErrorCode::Format, "{} has no known field", place);
}

// Calls visit(content) for each sized field 1 of a message.
template <class Visit>
void for_each_item(std::string_view message, const char* place, const Visit& visit) {
  bool is_known = message.empty();
  for (FieldReader items(message); const std::optional<std::string_view> item = items.next_part(1);) {
    is_known = true;
    visit(*item);
  }
  if (!is_known) refuse_unknown(place);
}

// Calls visit(value) for each part in which an entry's value is given.
template <class Visit>
void for_each_value(std::string_view entry, const Visit& visit) {
  for (FieldReader parts(entry); const std::optional<std::string_view> value = parts.next_part(2);)
    visit(*value);
}

template <class Visit>
void for_each_step(std::string_view entry, const Visit& visit) {
  for_each_value(entry, [&](std::string_view steps) { for_each_item(steps, "a list", visit); });
}

// Calls visit(kind, list) for each list of a Feature that is given in these parts, in order.
template <class Visit>
void for_each_list(std::span<const std::string_view> feature, const Visit& visit) {
  for (const std::string_view part : feature) {
    bool is_known = part.empty();
    for (FieldReader lists(part); const std::optional<Field> list = lists.next();) {
      if (list->type != WireType::Sized || list->number > static_cast<uint32_t>(FeatureKind::Int64)) continue;
      is_known = true;
      visit(static_cast<FeatureKind>(list->number), list->content);
    }
    if (!is_known) refuse_unknown("a feature");
  }
}

// Calls visit(run) for each string of a list, or for each run of whole numbers, packed or not.
template <class Visit>
void for_each_run(FeatureKind kind, std::string_view list, const Visit& visit) {
  const WireType single = kind == FeatureKind::Float   ? WireType::Fixed32
                          : kind == FeatureKind::Int64 ? WireType::Varint
                                                       : WireType::Sized;
  bool is_known = list.empty();
  for (FieldReader runs(list); const std::optional<Field> field = runs.next();) {
    if (field->number != 1 || (field->type != WireType::Sized && field->type != single)) continue;
    const std::string_view run = field->content;
    const bool is_cut = kind == FeatureKind::Float
                            ? run.size() % 4 != 0
                            : kind == FeatureKind::Int64 && !run.empty() && (run.back() & 0x80) != 0;
    if (is_cut) fail(ErrorCode::Format, "a list ends inside a number");
    is_known = true;
    visit(run);
  }
  if (!is_known) refuse_unknown("a list");
}

// A list that is given twice continues, and one of another kind replaces it. With none, it is empty.
Tensor values_of(std::span<const std::string_view> feature, FeatureKind kind) {
  const char* first = nullptr;
  for_each_list(feature, [&](FeatureKind own, std::string_view list) {
    if (std::exchange(kind, own) != own) first = list.data();
  });
  const auto each_run = [&](const auto& visit) {
    for_each_list(feature, [&](FeatureKind /*own*/, std::string_view list) {
      if (first == nullptr || list.data() >= first) for_each_run(kind, list, visit);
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

void check_layout(std::string_view feature) {
  for_each_list({&feature, 1}, [](FeatureKind kind, std::string_view list) {
    for_each_run(kind, list, [](std::string_view /*run*/) {});
  });
}

bool has_part(std::string_view message, ExamplePart part) {
  return FieldReader(message).next_part(static_cast<uint32_t>(part)).has_value();
}

}  // namespace

FeatureMap::FeatureMap(std::string_view message, ExamplePart part, bool has_spec) : part_(part) {
  for (FieldReader maps(message);
       const std::optional<std::string_view> map = maps.next_part(static_cast<uint32_t>(part));) {
    for_each_item(*map, "a map", [&](std::string_view entry) {
      add(entry);
      if (has_spec || names_.size() <= kMostNames) return;
      fail(ErrorCode::Limit, "it has more than the limit of {} features; name those that you need in a spec",
           kMostNames);
    });
  }
  if (!has_spec && !names_.empty() && !has_whole_entry_)
    fail(ErrorCode::Format, "no entry is a name and a value");
}

void FeatureMap::add(std::string_view entry) {
  std::string_view name;
  std::array<int, 3> counts{};  // Of unknown fields, names and values.
  for (FieldReader parts(entry); const std::optional<Field> part = parts.next();) {
    const uint32_t number = part->type == WireType::Sized && part->number <= 2 ? part->number : 0;
    if (number == 1) name = part->content;
    ++counts[number];
  }
  if (counts[0] != 0 || counts[1] > 1) fail(ErrorCode::Format, "an entry is not a name and a value");
  if (!is_utf8(name)) fail(ErrorCode::Format, "a feature's name is not UTF-8");
  has_whole_entry_ |= counts[1] != 0 && counts[2] != 0;
  if (part_ == ExamplePart::Features) {
    for_each_value(entry, check_layout);
  } else {
    for_each_step(entry, [&](std::string_view step) {
      check_layout(step);
      ++steps_;
    });
  }
  if (entries_.insert_or_assign(name, entry).second) names_.push_back(name);
}

std::vector<Tensor> FeatureMap::read(std::string_view name, const std::optional<FeatureSpec>& spec) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) fail(ErrorCode::Format, "it is missing");
  std::vector<std::string_view> features;
  const auto note = [&](std::string_view feature) { features.push_back(feature); };
  const bool is_list = part_ == ExamplePart::Lists;
  is_list ? for_each_step(found->second, note) : for_each_value(found->second, note);

  // A step that has no list is of the others' kind.
  FeatureKind kind = feature_kind(spec ? spec->dtype : DType::Float32);
  if (is_list && !spec)
    for_each_list(features, [&](FeatureKind own, std::string_view /*list*/) { kind = own; });
  std::vector<Tensor> tensors;
  for (size_t step = 0; step < (is_list ? features.size() : 1); ++step) {
    about_step(part_, step, [&] {
      const Tensor values = values_of({features.data() + step, is_list ? 1 : features.size()}, kind);
      tensors.push_back(spec ? restore_feature(values, *spec) : values);
    });
  }
  return tensors;
}

ExampleContents read_example(std::string_view bytes, bool is_sequence, bool has_spec) {
  ExampleContents contents;
  const char* cause = "it is cut short or damaged ({})";
  try {
    for (FieldReader fields(bytes); fields.next();) continue;
    cause = "it has the fields of some other message ({})";
    const bool has_lists = has_part(bytes, ExamplePart::Lists);
    const bool is_known =
        bytes.empty() || has_part(bytes, ExamplePart::Features) || (is_sequence && has_lists);
    contents.parts.emplace_back(bytes, ExamplePart::Features, has_spec);
    if (is_sequence || !is_known) contents.parts.emplace_back(bytes, ExamplePart::Lists, has_spec);
    if (is_known) return contents;
    if (contents.parts.back().names().empty()) refuse_unknown("it");
    contents.foreign_cause = "it is a SequenceExample; use decodeSequenceExample()";
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Format) throw;
    contents.foreign_cause = format(cause, {error.what()});
  }
  return contents;
}

}  // namespace tensorlane::io
