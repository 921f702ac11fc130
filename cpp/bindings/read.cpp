#include "bindings/call.h"
#include "bindings/lent_layout.h"
#include "bindings/strings.h"
#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/strings.h"

namespace tensorlane::bindings {
namespace {

// Gives the only element.
void give_item(Call& call, const Tensor& t) {
  if (t.dtype() == DType::String && t.size() == 1) return give_text(call, string_at(t, 0));
  call.give(item(t));
}

// The string at an index, as a view of rank 0.
Tensor string_element(const Tensor& t, const Dims& index) {
  TensorInfo element = TensorInfo::dense(DType::String, {});
  element.read_only = t.info().read_only;
  element.offset = t.info().offset_of(index);
  return t.view(std::move(element));
}

void bind_get(Call& call) {
  const PickedTensor source(call.arg(0, "this"));
  const Tensor& t = source.tensor();
  const Dims index = call.arg(1, "index").dims();
  if (t.dtype() == DType::String) return give_item(call, string_element(t, index));
  call.give(get(t, index));
}

// A string comes as a tensor, for which makeRoom has been called.
void bind_set(Call& call) {
  const Tensor t = call.arg(0, "this").target();
  const Dims index = call.arg(1, "index").dims();
  const Value value = call.arg(2, "value");
  if (t.dtype() == DType::String) return assign(string_element(t, index), value.tensor());
  set(t, index, value.scalar());
}

void bind_item(Call& call) { give_item(call, call.self()); }

void bind_get_flat(Call& call) {
  const Tensor element = element_at(call.self(), call.arg(1, "index").integer());
  give_item(call, contiguous_as(element, call.arg(2, "dtype").dtype(element.dtype())));
}

void require_typed_array(DType dtype) {
  if (dtype == DType::String)
    fail(ErrorCode::DType, "strings have no typed array; use toArray() or toByteArrays()");
}

void bind_to_typed_array(Call& call) {
  const Tensor t = call.self();
  require_typed_array(t.dtype());
  const DType dtype = call.arg(1, "dtype").dtype(t.dtype());
  // After bitcast() or a write through `data`, true can be any byte but 0.
  const bool is_bool = dtype == DType::Bool && t.dtype() == DType::Bool;
  const Tensor values = contiguous_as(is_bool ? t.view(views::bitcast(t.info(), DType::UInt8)) : t, dtype);
  // V8 copies out of shared memory byte by byte unless both sides are aligned alike.
  const bool is_aligned = reinterpret_cast<uintptr_t>(values.bytes()) % 8 == 0;
  // A copy clears what follows the last packed element in its byte.
  const bool ends_whole = values.size() * bits_of(values.dtype()) % 8 == 0;
  call.give_array(is_aligned && ends_whole ? values : clone(values));
}

// The elements in a typed array that shows them as values rather than bits.
void bind_to_values(Call& call) {
  const Tensor t = call.self().with_quantization(nullptr);
  const bool shows_bits = traits_of(t.dtype()).carrier != t.dtype() && t.dtype() != DType::Bool;
  call.give_array(contiguous_as(t, shows_bits ? DType::Float32 : t.dtype()));
}

// Where `data` lies in the storage.
void bind_data_range(Call& call) {
  const TensorInfo info = call.arg(0, "this").layout();
  require_typed_array(info.dtype);
  if (!info.is_contiguous()) {
    fail(ErrorCode::InvalidArgument,
         "shape {} with strides {} is not row-major; use contiguous().data, or toTypedArray() for a copy",
         info.shape, info.strides);
  }
  const int64_t size = info.byte_size();
  const Record range = call.give_record();
  range["byteOffset"].give_number(size == 0 ? 0 : bytes_for(info.dtype, info.offset));
  range["byteLength"].give_number(size);
}

}  // namespace

EMSCRIPTEN_BINDINGS(read) {
  expose<bind_get>("get");
  expose<bind_set>("set");
  expose<bind_item>("item");
  expose<bind_get_flat>("getFlat");
  expose<bind_to_typed_array>("toTypedArray");
  expose<bind_to_values>("toValues");
  expose<bind_data_range>("dataRange");
}

}  // namespace tensorlane::bindings
