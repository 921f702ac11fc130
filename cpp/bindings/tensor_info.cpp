#include "bindings/tensor_info.h"

#include "bindings/quantization.h"
#include "core/error.h"
#include "core/layout_change.h"
#include "ops/layout.h"

namespace tensorlane::bindings {
namespace {

bool is_stated(const Value& value) { return !value.is(Tag::Undefined); }

MemoryFormat read_format(const Value& value) {
  return value.choice(std::span(kMemoryFormatNames).first(3), MemoryFormat::Contiguous);
}

Padding read_padding(const Value& value, const LayoutSpec& spec) {
  if (value.is(Tag::String) && value.string() == "auto") return auto_padding(spec);
  if (value.is_given() && !value.is(Tag::Record)) value.refuse("'auto' or { top, right, bottom, left }");
  const Value sides = value.options({"top", "right", "bottom", "left"});
  const auto side = [&](std::string_view name) {
    if (sides[name].integer(0) < 0) sides[name].refuse("a padding of 0 or more");
    return sides[name].integer(0);
  };
  return {side("top"), side("right"), side("bottom"), side("left")};
}

Shape read_dynamic_shape(const Value& value) {
  if (!value.is(Tag::List)) return value.shape();
  Shape shape;
  for (const Value& extent : value.list()) {
    if (!extent.is(Tag::Null) && extent.integer() < 0) {
      fail(ErrorCode::Shape, "the shape has the negative length {}; a dynamic one is null", extent.integer());
    }
    shape.push_back(extent.integer(kDynamic));
  }
  return shape;
}

ElementChange read_element_change(const Value& options) {
  ElementChange change;
  if (const Value name = options["pixelFormat"]; is_stated(name))
    change.pixel_format = name.is_given() ? &pixel_format_named(name.string()) : nullptr;
  if (options["dtype"].is_given()) change.dtype = options["dtype"].dtype();
  if (is_stated(options["channels"])) change.channels.emplace(options["channels"].optional_integer());
  if (is_stated(options["shape"])) change.shape = read_dynamic_shape(options["shape"]);
  return change;
}

// The arguments are the layout to change, if there is one, and the user's options.
void bind_describe(Call& call) {
  const Value base = call.arg(0, "this");
  const Value options =
      call.arg(1, "options")
          .options({"shape", "dtype", "pixelFormat", "channels", "memoryFormat", "layout", "padding",
                    "byteStrides", "byteOffset", "storageBytes", "validRegion", "quantization", "resizable"});
  if (!base.is_given()) {
    if (!options["pixelFormat"].is_given()) options["dtype"].dtype();
    read_dynamic_shape(options["shape"]);
  }
  LayoutSpec spec = base.is_given() ? spec_of(base.layout()) : LayoutSpec{};
  apply(spec, read_element_change(options));
  call.give_layout(describe_with(std::move(spec), options));
}

// The arguments are a tensor's layout and the size of its storage.
void bind_info_of(Call& call) {
  call.give_layout(detached_info(call.arg(0, "this").layout(), call.arg(1, "bytes").integer()));
}

std::string_view format_name(const TensorInfo& info) {
  return kMemoryFormatNames[static_cast<size_t>(memory_format_of(info))];
}

// The properties of a TensorInfo, but for those that JavaScript reads from the layout as it does for a
// tensor. What depends on a dynamic extent is given as undefined.
void bind_info_fields(Call& call) {
  const TensorInfo info = call.arg(0, "this").layout();
  const Attributes& attributes = attributes_of(info);
  const bool is_known = !is_dynamic(info.shape);
  const Record fields = call.give_record();
  const auto number = [&](Record::Key key, int64_t value, bool exists) {
    exists ? fields[key].give_number(value) : fields[key].give_undefined();
  };
  const auto text = [&](Record::Key key, std::string_view value) {
    value.empty() ? fields[key].give_undefined() : fields[key].give_string(value);
  };
  text("pixelFormat", attributes.pixel_format != nullptr ? attributes.pixel_format->name : "");
  text("memoryFormat", format_name(info));
  text("layout", attributes.layout);
  number("size", is_known ? info.size() : 0, is_known);
  number("channels", channels_of(info), channels_of(info) != kDynamic);
  number("byteOffset", bytes_for(info.dtype, info.offset), is_known);
  number("storageBytes", is_known ? storage_bytes(info) : 0, is_known);
  fields["resizable"].give(attributes.resizable);
  give_quantization(fields["quantization"], info.quantization.get());

  const Record sides = fields["padding"].give_record();
  sides["top"].give_number(attributes.padding.top);
  sides["right"].give_number(attributes.padding.right);
  sides["bottom"].give_number(attributes.padding.bottom);
  sides["left"].give_number(attributes.padding.left);

  if (!is_known) return fields["validRegion"].give_undefined();
  const Region valid = valid_region_of(info);
  const Record region = fields["validRegion"].give_record();
  region["anchor"].give(valid.anchor);
  region["shape"].give(valid.shape);
}

void bind_offset_of(Call& call) {
  const TensorInfo info = call.arg(0, "this").layout();
  call.give(byte_offset_of(info, call.arg(1, "index").dims()));
}

void bind_extend_padding(Call& call) {
  const TensorInfo info = call.arg(0, "this").layout();
  call.give_layout(extend_padding(info, read_padding(call.arg(1, "padding"), spec_of(info))));
}

void bind_reset_padding(Call& call) { call.give_layout(reset_padding(call.arg(0, "this").layout())); }

void bind_check(Call& call) {
  require_matches(call.arg(0, "this").layout(), call.arg(1, "the tensor").layout());
}

void bind_hog(Call& call) {
  const Value hog = call.arg(0, "the parameters").options({"cellSize", "blockSize", "blockStride", "bins"});
  call.give_layout(describe_hog({read_size(hog["cellSize"]), read_size(hog["blockSize"]),
                                 read_size(hog["blockStride"]), hog["bins"].integer()},
                                read_size(call.arg(1, "the image size"))));
}

void bind_memory_format(Call& call) { call.give_string(format_name(call.arg(0, "this").layout())); }

void bind_is_contiguous(Call& call) {
  call.give(has_format(call.arg(0, "this").layout(), read_format(call.arg(1, "format"))));
}

void bind_contiguous(Call& call) { call.give(contiguous(call.self(), read_format(call.arg(1, "format")))); }

void bind_set_shape(Call& call) {
  const Tensor t = call.self();
  give_changed(call, t, with_shape(t, call.arg(1, "shape").shape()));
}

}  // namespace

Size2d read_size(const Value& value) {
  if (value.is(Tag::Number)) return {value.integer(), value.integer()};
  if (!value.is(Tag::Record)) value.refuse("a number or { width, height }");
  const Value size = value.options({"width", "height"});
  return {size["width"].integer(), size["height"].integer()};
}

TensorInfo describe_with(LayoutSpec spec, const Value& options) {
  Attributes& attributes = spec.attributes;
  if (const Value value = options["memoryFormat"]; is_stated(value))
    attributes.memory_format = read_format(value);
  if (const Value value = options["padding"]; is_stated(value))
    attributes.padding = read_padding(value, spec);
  if (const Value value = options["byteStrides"]; is_stated(value)) spec.byte_strides = value.optional_dims();
  if (const Value value = options["byteOffset"]; is_stated(value))
    spec.byte_offset = value.optional_integer();
  if (const Value value = options["storageBytes"]; is_stated(value)) {
    attributes.storage_bytes = value.optional_integer();
  }
  if (const Value value = options["layout"]; is_stated(value)) {
    attributes.layout = value.is_given() ? value.string() : "";
  }
  if (const Value value = options["validRegion"].options({"anchor", "shape"}); is_stated(value)) {
    attributes.valid_region = std::nullopt;
    if (value.is_given()) attributes.valid_region = Region{value["anchor"].dims(), value["shape"].shape()};
  }
  if (const Value value = options["quantization"]; is_stated(value)) {
    spec.quantization = read_quantization(value, spec.dtype, spec.shape);
  }
  if (const Value value = options["resizable"]; is_stated(value)) attributes.resizable = value.boolean(false);
  return describe(spec);
}

void give_changed(Call& call, const Tensor& before, const Tensor& after) {
  const bool is_moved = after.storage().data() != before.storage().data();
  if (is_moved || after.shape() != before.shape()) call.give(after);
}

EMSCRIPTEN_BINDINGS(tensor_info) {
  expose<bind_describe>("describe");
  expose<bind_info_of>("infoOf");
  expose<bind_info_fields>("infoFields");
  expose<bind_offset_of>("offsetOf");
  expose<bind_extend_padding>("extendPadding");
  expose<bind_reset_padding>("resetPadding");
  expose<bind_check>("check");
  expose<bind_hog>("hog");
  expose<bind_memory_format>("memoryFormat");
  expose<bind_is_contiguous>("isContiguous");
  expose<bind_contiguous>("contiguous");
  expose<bind_set_shape>("setShape");
}

}  // namespace tensorlane::bindings
