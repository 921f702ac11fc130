#include "ops/element_words.h"

#include <vector>

#include "core/error.h"
#include "core/string_storage.h"
#include "ops/strings.h"

namespace tensorlane {

void require_movable(DType dtype) {
  if (is_packed(dtype)) {
    fail(ErrorCode::DType, "dtype {} is packed; unpack it with astype() or dequantize()", dtype);
  }
}

Tensor words_of(const Tensor& t) {
  require_movable(t.dtype());
  TensorInfo info = t.info();
  info.quantization = nullptr;
  if (info.dtype == DType::String) info.dtype = DType::UInt64;
  return t.view(std::move(info));
}

Tensor from_words(const Tensor& words, const Tensor& source) {
  if (source.dtype() != DType::String) return words;
  std::vector<std::string_view> texts(static_cast<size_t>(words.size()));
  const auto* next = reinterpret_cast<const string_storage::Element*>(words.bytes());
  for (std::string_view& text : texts) text = string_storage::text_of(source.storage(), *next++);
  return from_strings(texts, words.shape());
}

}  // namespace tensorlane
