#include "bindings/strings.h"

#include "ops/strings.h"

namespace tensorlane::bindings {
namespace {

std::string_view text_of(const Value& value) {
  if (value.is(Tag::String)) return value.string();
  if (!value.is(Tag::Array) || value.array().dtype() != DType::UInt8)
    value.refuse("a string or a Uint8Array");
  const Tensor bytes = value.array();
  return {reinterpret_cast<const char*>(bytes.bytes()), static_cast<size_t>(bytes.size())};
}

void bind_to_texts(Call& call) {
  const std::vector<std::string_view> texts = strings_of(call.self());
  call.give_list(texts.size());
  for (const std::string_view text : texts) give_text(call, text);
}

void bind_to_byte_arrays(Call& call) {
  const std::vector<std::string_view> texts = strings_of(call.self());
  int64_t total = 0;
  for (const std::string_view text : texts) total += std::ssize(text);
  const Tensor bytes = Tensor::empty(DType::UInt8, {total});
  auto* next = bytes.storage().as<char>();
  const Record result = call.give_record();
  result["lengths"].give_list(texts.size());
  for (const std::string_view text : texts) {
    call.give(static_cast<double>(text.size()));
    next += text.copy(next, text.size());
  }
  result["bytes"].give_array(bytes);
}

// Gives the destination over a larger storage, if its own cannot take the text of the source.
void bind_make_room(Call& call) {
  const Tensor to = call.arg(0, "the destination").tensor();
  const Tensor grown = with_room_for(to, call.arg(1, "the source").tensor());
  if (grown.storage().data() != to.storage().data()) call.give(grown);
}

}  // namespace

Tensor read_strings(const std::vector<Value>& values, const Shape& shape) {
  std::vector<std::string_view> texts(values.size());
  std::ranges::transform(values, texts.begin(), text_of);
  return from_strings(texts, shape);
}

void give_text(Call& call, std::string_view text) {
  require_text(text);
  call.give_string(text);
}

EMSCRIPTEN_BINDINGS(strings) {
  expose<bind_to_texts>("toTexts");
  expose<bind_to_byte_arrays>("toByteArrays");
  expose<bind_make_room>("makeRoom");
}

}  // namespace tensorlane::bindings
