// Programs keep working: this compiles only while the headers that the manual names take the calls of commit
// 4ccae66, and give results of the same types.

#include <concepts>

#include "core/allocator.h"
#include "core/layout.h"
#include "core/views.h"
#include "ops/layout.h"
#include "ops/quantize.h"

namespace {

using namespace tensorlane;
using std::same_as;
using Infos = std::vector<TensorInfo>;

template <typename Info>
concept HasLayouts = requires(Info info, LayoutSpec spec, Attributes attributes, Padding padding, Shape shape,
                              MemoryFormat format) {
  LayoutSpec{.dtype = DType::Float32,
             .shape = shape,
             .byte_strides = Dims{},
             .byte_offset = kDynamic,
             .quantization = nullptr,
             .attributes = attributes};
  { describe(spec) } -> same_as<TensorInfo>;
  { spec_of(info) } -> same_as<LayoutSpec>;
  { attributes_of(info) } -> same_as<const Attributes&>;
  set_attributes(info, attributes);
  { is_dynamic(shape) } -> same_as<bool>;
  { storage_bytes(info) } -> same_as<int64_t>;
  { has_format(info, format) } -> same_as<bool>;
  { memory_format_of(info) } -> same_as<MemoryFormat>;
  { channels_of(info) } -> same_as<int64_t>;
  { extend_padding(info, padding) } -> same_as<TensorInfo>;
  { reset_padding(info) } -> same_as<TensorInfo>;
  { auto_padding(spec) } -> same_as<Padding>;
  require_matches(info, info);
  {
    describe_hog(HogSpec{.cell = {}, .block = {}, .block_stride = {}, .bins = 9},
                 Size2d{.width = 1, .height = 1})
  } -> same_as<TensorInfo>;
};

template <typename Info>
concept HasViews = requires(const Info info, Dims dims, Shape shape, Slice range,
                            std::span<const IndexSpec> specs, std::span<const int64_t> positions) {
  { views::index(info, specs) } -> same_as<TensorInfo>;
  { views::slice(info, 0, range) } -> same_as<TensorInfo>;
  { views::select(info, 0, 0) } -> same_as<TensorInfo>;
  { views::region(info, dims, dims) } -> same_as<TensorInfo>;
  { views::transpose(views::transpose(info), dims) } -> same_as<TensorInfo>;
  { views::move_axis(info, 0, 1) } -> same_as<TensorInfo>;
  { views::squeeze(views::squeeze(info), dims) } -> same_as<TensorInfo>;
  { views::expand_dims(info, dims) } -> same_as<TensorInfo>;
  { views::flip(views::flip(info), dims) } -> same_as<TensorInfo>;
  { views::broadcast_to(info, shape) } -> same_as<TensorInfo>;
  { views::resolve_shape(shape, shape) } -> same_as<Shape>;
  { views::reshape(info, shape) } -> same_as<std::optional<TensorInfo>>;
  { views::flattened_shape(shape, 0, 1) } -> same_as<Shape>;
  { views::bitcast(info, DType::Int32) } -> same_as<TensorInfo>;
  { views::split(info, 2, 0) } -> same_as<Infos>;
  { views::split_at(info, positions, 0) } -> same_as<Infos>;
  { views::unstack(info, 0) } -> same_as<Infos>;
};

template <typename T>
concept HasOps = requires(const T t, TensorInfo info, Allocator& allocator, void* data, MemoryFormat format,
                          std::shared_ptr<const Quantization> quantization, std::span<const double> numbers) {
  { set_default_allocator(default_allocator()) } -> same_as<Allocator&>;
  { allocator.allocate(1) } -> same_as<void*>;
  allocator.deallocate(data, 1);
  { zeros(zeros(info).info(), allocator) } -> same_as<Tensor>;
  { wrap(t, info) } -> same_as<Tensor>;
  { borrow(data, 1, info) } -> same_as<Tensor>;
  { laid_out(t, info) } -> same_as<Tensor>;
  { contiguous(t, format) } -> same_as<Tensor>;
  { with_shape(t, Shape{}) } -> same_as<Tensor>;
  { load_rule(DType::Int8) } -> same_as<CastRule>;
  { load(t, t) } -> same_as<Tensor>;
  { t.view(info) } -> same_as<Tensor>;
  {
    quantize(quantize(t, DType::Int8, quantization), DType::Int8, quantization, Rounding::HalfEven)
  } -> same_as<Tensor>;
  { dequantize(t) } -> same_as<Tensor>;
  { normalize(normalize(t, numbers, numbers), numbers, numbers, 0) } -> same_as<Tensor>;
};

static_assert(HasLayouts<TensorInfo> && HasViews<TensorInfo> && HasOps<Tensor>);

}  // namespace

int main() {}
