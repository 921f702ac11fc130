#include "ops/create.h"

#include "bindings/strings.h"
#include "bindings/tensor_info.h"
#include "core/views.h"
#include "ops/element.h"
#include "ops/layout.h"

namespace tensorlane::bindings {
namespace {

// Values as flatten() in js/src/tensor/nested.ts passes them: in three arguments, from `first` on.
struct FlatValues {
  FlatValues(const Call& call, size_t first)
      : values(call.arg(first, "each value")),
        nesting(call.arg(first + 1, "shape")),
        type(call.arg(first + 2, "dtype")) {}

  Shape shape() const { return nesting.is_given() ? nesting.shape() : values.array().shape(); }

  // The dtype that the values have by their JavaScript type.
  DType natural_dtype() const {
    if (!values.is(Tag::List)) return type.dtype(values.array().dtype());
    if (type.is_given()) return type.dtype();
    const std::vector<Value> list = values.list();
    if (!list.empty() && list[0].is(Tag::String)) return DType::String;
    const bool has_bigint =
        std::ranges::any_of(list, [](const Value& value) { return value.is(Tag::BigInt); });
    return has_bigint ? DType::Int64 : DType::Float32;
  }

  Value values;  // A typed array, or a list of what no one typed array could carry.
  Value nesting;
  Value type;
};

// Without these, a new tensor is plain row-major, which is far quicker to describe.
bool asks_for_layout(const Value& options) {
  return options.is_given() &&
         std::ranges::any_of(std::array{"memoryFormat", "padding", "quantization", "resizable"},
                             [&](const char* key) { return options[key].is_given(); });
}

// A shape in which one extent may be -1, for as many elements as `given` has.
Shape shape_holding(const Value& value, const Shape& given) {
  const Dims extents = value.is(Tag::List) || value.is(Tag::Array) ? value.dims() : Dims{};
  return std::ranges::find(extents, -1) != extents.end() ? views::resolve_shape(given, extents)
                                                         : value.shape();
}

Tensor from_list(const std::vector<Value>& values, DType dtype, bool saturate) {
  if (dtype == DType::String) return read_strings(values, {std::ssize(values)});
  Tensor t = Tensor::empty(dtype, {std::ssize(values)});
  for (int64_t i = 0; i < t.size(); ++i) {
    const Scalar value = values[static_cast<size_t>(i)].scalar();
    set(t, {i}, saturate ? saturated(value, dtype) : value);
  }
  return t;
}

Tensor from_array(const FlatValues& flat, DType dtype) {
  const DType given = flat.values.array().dtype();
  if (!flat.type.is_given()) require_unambiguous(given, dtype);
  return given == dtype ? flat.values.owned_array() : astype_exact(flat.values.array(), dtype);
}

void bind_tensor(Call& call) {
  const FlatValues flat(call, 0);
  const Value options =
      call.arg(3, "options")
          .options({"shape", "dtype", "memoryFormat", "padding", "quantization", "resizable"});
  const Shape shape =
      options["shape"].is_given() ? shape_holding(options["shape"], flat.shape()) : flat.shape();
  require_count(shape, flat.shape());
  const DType dtype = options["dtype"].is_given() ? options["dtype"].dtype() : flat.natural_dtype();
  const Tensor values = reshape(
      flat.values.is(Tag::List) ? from_list(flat.values.list(), dtype, false) : from_array(flat, dtype),
      shape);
  call.give(asks_for_layout(options) ? laid_out(values, describe_with({dtype, shape}, options)) : values);
}

// The arguments are the tensor, the user's shape, and flat values or another tensor.
void bind_load(Call& call) {
  const Tensor t = call.arg(0, "this").target();
  const FlatValues flat(call, 2);
  const Value& source = flat.values;
  const Shape given = source.is(Tag::Tensor) ? source.tensor().shape() : flat.shape();
  const Value stated = call.arg(1, "shape");
  const Shape shape = stated.is_given() ? shape_holding(stated, given) : loaded_shape(t, given);
  require_count(shape, given);
  const Tensor values = source.is(Tag::List)     ? from_list(source.list(), t.dtype(), true)
                        : source.is(Tag::Tensor) ? source.tensor()
                                                 : source.array();
  give_changed(call, t, load(t, reshape(values, shape)));
}

// The layout that the options of fromBytes() or wrap() describe. Without a shape, the elements fill one axis.
TensorInfo read_bytes_layout(const Value& value, const Tensor& bytes, const Value& default_dtype) {
  if (value.is(Tag::Layout)) return value.layout();
  const Value options = value.options({"dtype", "shape", "byteStrides", "byteOffset", "memoryFormat",
                                       "padding", "quantization", "resizable"});
  const bool has_defaults = default_dtype.is_given();
  const DType dtype = has_defaults ? options["dtype"].dtype(default_dtype.dtype()) : options["dtype"].dtype();
  const Shape filling = shape_filling(bytes, dtype);
  const Shape shape =
      has_defaults && !options["shape"].is_given() ? filling : shape_holding(options["shape"], filling);
  return describe_with({dtype, shape}, options);
}

void bind_from_bytes(Call& call) {
  const Tensor bytes = call.arg(0, "bytes").owned_array();
  call.give(from_bytes(bytes, read_bytes_layout(call.arg(1, "options"), bytes, call.arg(2, "dtype"))));
}

// The arguments are a heap array, the user's options, and the dtype that the array was made for.
void bind_wrap(Call& call) {
  const Tensor array = call.arg(0, "the array").array();
  call.give(wrap(array, read_bytes_layout(call.arg(1, "options"), array, call.arg(2, "dtype"))));
}

// The layout of a new tensor, from a shape or a TensorInfo and the user's options.
TensorInfo read_new_layout(const Value& shape, const Value& value, DType natural) {
  const Value options = value.options({"dtype", "memoryFormat", "padding", "quantization", "resizable"});
  if (!shape.is(Tag::Layout) && !asks_for_layout(options)) {
    return TensorInfo::dense(options["dtype"].dtype(natural), shape.shape());
  }
  LayoutSpec spec = shape.is(Tag::Layout) ? spec_for_new(shape.layout()) : LayoutSpec{natural, shape.shape()};
  spec.dtype = options["dtype"].dtype(spec.dtype);
  return describe_with(std::move(spec), options);
}

void bind_zeros(Call& call) {
  call.give(zeros(read_new_layout(call.arg(0, "shape"), call.arg(1, "options"), DType::Float32)));
}

void bind_full(Call& call) {
  const Value value = call.arg(1, "value");
  const DType natural =
      value.is(Tag::String) || value.is(Tag::Array) ? DType::String : natural_dtype(value.scalar());
  const TensorInfo info = read_new_layout(call.arg(0, "shape"), call.arg(2, "options"), natural);
  if (is_dynamic(info.shape)) return call.give(zeros(info));
  call.give(info.dtype == DType::String ? full_of_text(info, read_strings({value}, {}))
                                        : full_like(info, value.scalar()));
}

void bind_allocate(Call& call) {
  const int64_t length = call.arg(1, "length").integer();
  call.give(zeros_for_array(call.arg(0, "dtype").dtype(), length));
}

}  // namespace

EMSCRIPTEN_BINDINGS(create) {
  expose<bind_tensor>("tensor");
  expose<bind_load>("load");
  expose<bind_from_bytes>("fromBytes");
  expose<bind_wrap>("wrap");
  expose<bind_zeros>("zeros");
  expose<bind_full>("full");
  expose<bind_allocate>("allocate");
}

}  // namespace tensorlane::bindings
