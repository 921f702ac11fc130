#include "ops/strings.h"

#include "core/error.h"
#include "core/string_storage.h"
#include "core/utf8.h"
#include "ops/copy.h"
#include "ops/element.h"

namespace tensorlane {
namespace {

using string_storage::Element;

void require_strings(const Tensor& t) {
  if (t.dtype() != DType::String) fail(ErrorCode::DType, "the tensor is {}, not string", t.dtype());
}

int64_t total_bytes(std::span<const std::string_view> texts) {
  int64_t total = 0;
  for (const std::string_view text : texts) total += static_cast<int64_t>(text.size());
  return total;
}

void append_all(const Storage& storage, std::span<const std::string_view> texts, Element* elements) {
  for (const std::string_view text : texts) *elements++ = string_storage::append(storage, text);
}

}  // namespace

Tensor from_strings(std::span<const std::string_view> texts, const Shape& shape) {
  TensorInfo info = TensorInfo::dense(DType::String, shape);
  if (info.size() != std::ssize(texts)) {
    fail(ErrorCode::Shape, "shape {} has {} elements, got {} strings", shape, info.size(), texts.size());
  }
  Storage storage = string_storage::allocate(info.size(), total_bytes(texts));
  append_all(storage, texts, storage.as<Element>());
  return {std::move(info), std::move(storage)};
}

std::string_view string_at(const Tensor& t, int64_t position) {
  require_strings(t);
  return string_storage::text_of(t.storage(), *reinterpret_cast<Element*>(element_at(t, position).bytes()));
}

std::vector<std::string_view> strings_of(const Tensor& t) {
  require_strings(t);
  TensorInfo plain = t.info();
  plain.dtype = DType::UInt64;
  const Tensor elements = contiguous(t.view(std::move(plain)));
  std::vector<std::string_view> texts(static_cast<size_t>(t.size()));
  const auto* next = reinterpret_cast<const Element*>(elements.bytes());
  for (std::string_view& text : texts) text = string_storage::text_of(t.storage(), *next++);
  return texts;
}

void require_text(std::string_view element) {
  constexpr size_t kMostShown = 60;
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  if (is_utf8(element)) return;
  std::string shown;
  for (const char character : element.substr(0, kMostShown)) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte < ' ' || byte == '%' || byte >= 0x80) {
      shown += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      shown += character;
    }
  }
  fail(ErrorCode::Format, "the string '{}' is not UTF-8; read its bytes with toByteArrays()",
       shown.substr(0, kMostShown));
}

Tensor with_room_for(const Tensor& to, const Tensor& from) {
  if (to.dtype() != DType::String || from.dtype() != DType::String) return to;
  if (from.storage().data() == to.storage().data()) return to;
  const int64_t needed = total_bytes(strings_of(from));
  if (needed <= string_storage::room(to.storage())) return to;
  return {to.info(), string_storage::regrown(to.storage(), needed)};
}

Tensor append_text(const Tensor& to, const Tensor& from) {
  const std::vector<std::string_view> texts = strings_of(from);
  Tensor elements = Tensor::empty(DType::UInt64, from.shape());
  append_all(to.storage(), texts, elements.storage().as<Element>());
  return elements;
}

Tensor StringIds::encode(const Tensor& strings) {
  Tensor ids = Tensor::empty(DType::UInt32, strings.shape());
  auto* next = ids.data<uint32_t>();
  for (const std::string_view text : strings_of(strings)) {
    *next++ = static_cast<uint32_t>(texts_.size());
    texts_.push_back(text);
  }
  return ids;
}

Tensor StringIds::decode(const Tensor& ids) const {
  const Tensor dense = contiguous(ids);
  std::vector<std::string_view> texts(static_cast<size_t>(ids.size()));
  const auto* next = dense.data<const uint32_t>();
  for (std::string_view& text : texts) text = texts_[*next++];
  return from_strings(texts, ids.shape());
}

}  // namespace tensorlane
