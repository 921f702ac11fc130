#include "core/layout.h"

#include <cmath>

#include "core/error.h"

namespace tensorlane {
namespace {

const Attributes kNoAttributes;

// Strides, offset and storage, in elements.
struct Placement {
  Dims strides;
  int64_t offset = 0;
  int64_t count = 0;
};

std::string_view name_of(MemoryFormat format) { return kMemoryFormatNames[static_cast<size_t>(format)]; }

bool suits_rank(MemoryFormat format, int rank) {
  if (format == MemoryFormat::Contiguous) return true;
  return format != MemoryFormat::Strided && rank == (format == MemoryFormat::ChannelsLast ? 4 : 5);
}

int plane_rank(const Shape& shape, const Attributes& attributes) {
  return shape.rank() - (attributes.has_pixel_axis ? 1 : 0);
}

Dims dense_strides(Shape shape, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous) return row_major_strides(shape);
  const int64_t channels = shape[1];
  shape.erase(1);
  shape.push_back(channels);
  Dims strides = row_major_strides(shape);
  strides.erase(shape.rank() - 1);
  strides.insert(1, 1);
  return strides;
}

// A padded tensor is a region of a dense one with larger planes.
Placement place(const Shape& shape, const Attributes& attributes) {
  const Padding& padding = attributes.padding;
  Shape outer = shape;
  // Below two axes, a plane is one pixel high, or wide too.
  const int missing = padding == Padding{} ? 0 : std::max(2 - plane_rank(shape, attributes), 0);
  for (int i = 0; i < missing; ++i) outer.insert(0, 1);
  const int x = plane_rank(outer, attributes) - 1;
  if (padding != Padding{}) {
    outer[x] += padding.left + padding.right;
    outer[x - 1] += padding.top + padding.bottom;
  }
  const int64_t count = checked_count(outer);
  Placement placement{dense_strides(outer, attributes.memory_format), 0, count};
  if (padding != Padding{} && count > 0) {
    placement.offset = padding.left * placement.strides[x] + padding.top * placement.strides[x - 1];
  }
  for (int i = 0; i < missing; ++i) placement.strides.erase(0);
  return placement;
}

// Strides that address the same elements, for which those of axes of extent 1 do not matter.
bool has_strides(const TensorInfo& info, const Dims& strides) {
  for (int axis = 0; axis < info.rank(); ++axis) {
    if (info.shape[axis] != 1 && info.strides[axis] != strides[axis]) return info.size() == 0;
  }
  return true;
}

Dims byte_strides_of(const TensorInfo& info) {
  Dims strides = info.strides;
  for (int64_t& stride : strides) stride *= width_of(info.dtype);
  return strides;
}

// Each axis must step over all that the axes with shorter strides reach, which rules out a shared element.
Dims checked_strides(const Dims& byte_strides, DType dtype, const Shape& shape) {
  if (byte_strides.rank() != shape.rank()) {
    fail(ErrorCode::Shape, "byteStrides {} need one entry for each axis of shape {}", byte_strides, shape);
  }
  const int width = width_of(dtype);
  Dims strides = byte_strides;
  double span = 0;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (strides[axis] % width != 0) {
      fail(ErrorCode::InvalidArgument, "byteStrides {} are not aligned: {} needs multiples of {}",
           byte_strides, dtype, width);
    }
    span +=
        std::abs(static_cast<double>(strides[axis])) * static_cast<double>(std::max<int64_t>(shape[axis], 1));
    strides[axis] /= width;
  }
  if (span > static_cast<double>(kMaxCount)) {
    fail(ErrorCode::Limit, "the size of shape {} with byteStrides {} overflows", shape, byte_strides);
  }
  for (int axis = 0; axis < shape.rank() && checked_count(shape) > 0; ++axis) {
    int64_t reach = 1;
    for (int inner = 0; inner < shape.rank(); ++inner) {
      const int64_t step = std::abs(strides[inner]);
      if (inner != axis && step <= std::abs(strides[axis])) reach += step * (shape[inner] - 1);
    }
    if (shape[axis] > 1 && std::abs(strides[axis]) < reach) {
      fail(
          ErrorCode::InvalidArgument,
          "byteStrides {} make the axes of shape {} overlap: axis {} needs {} or more; broadcastTo() repeats "
          "elements",
          byte_strides, shape, axis, reach * width);
    }
  }
  return strides;
}

void check_order(const LayoutSpec& spec) {
  const MemoryFormat format = spec.attributes.memory_format;
  const auto [top, right, bottom, left] = spec.attributes.padding;
  if (!suits_rank(format, spec.shape.rank())) {
    fail(ErrorCode::Shape,
         "memory format '{}' does not suit shape {}: channelsLast needs rank 4, channelsLast3d rank 5",
         name_of(format), spec.shape);
  }
  if (std::min({top, right, bottom, left}) < 0 || std::max({top, right, bottom, left}) > kMaxCount) {
    fail(ErrorCode::InvalidArgument, "padding must be from 0 to 2^53 - 1, got {}",
         Dims{top, right, bottom, left});
  }
  const bool is_ordered = format != MemoryFormat::Contiguous;
  if (is_ordered && spec.attributes.has_pixel_axis) {
    fail(ErrorCode::InvalidArgument, "the channels of a pixel are last already; leave out memoryFormat");
  }
  const bool is_shaped = is_ordered || spec.attributes.padding != Padding{};
  if (is_shaped && spec.byte_strides) {
    fail(ErrorCode::InvalidArgument,
         "byteStrides {} leave no say to padding or a memory format; leave out one, or use resetPadding()",
         *spec.byte_strides);
  }
  if (is_packed(spec.dtype) && (is_shaped || spec.byte_strides)) {
    fail(ErrorCode::DType, "dtype {} is packed, and takes no byteStrides, padding or memory format",
         spec.dtype);
  }
}

void check_labels(const LayoutSpec& spec) {
  const Attributes& attributes = spec.attributes;
  const Shape& shape = spec.shape;
  if (attributes.has_pixel_axis && (shape.empty() || shape.back() < 1)) {
    fail(ErrorCode::Shape, "a pixel needs one channel or more, on the last axis of shape {}", shape);
  }
  if (const PixelFormat* pixel = attributes.pixel_format) {
    if (!attributes.has_pixel_axis || pixel->dtype != spec.dtype || pixel->channels != shape.back()) {
      fail(ErrorCode::DType, "pixel format '{}' is {} with a last axis of {}, got {} {}", pixel->name,
           pixel->dtype, pixel->channels, spec.dtype, shape);
    }
  }
  const std::string& label = attributes.layout;
  const auto is_letter = [](char c) { return (c >= 'A' && c <= 'Z') || c == '?'; };
  if (!label.empty() && (std::ssize(label) != shape.rank() || !std::ranges::all_of(label, is_letter))) {
    fail(ErrorCode::InvalidArgument, "layout '{}' needs a capital letter or ? for each axis of shape {}",
         label, shape);
  }
  if (!attributes.valid_region) return;
  const auto& [anchor, extents] = *attributes.valid_region;
  bool inside = anchor.rank() == shape.rank() && extents.rank() == shape.rank();
  for (int axis = 0; inside && axis < shape.rank(); ++axis) {
    inside = anchor[axis] >= 0 && extents[axis] >= 0 && extents[axis] <= shape[axis] - anchor[axis];
  }
  if (!inside) {
    fail(ErrorCode::Index, "the valid region of shape {} at {} does not lie inside shape {}", extents, anchor,
         shape);
  }
}

int64_t checked_offset(int64_t byte_offset, DType dtype) {
  if (byte_offset < 0 || byte_offset > kMaxCount / 8) {
    fail(ErrorCode::InvalidArgument, "byteOffset {} lies outside any storage", byte_offset);
  }
  if (byte_offset * 8 % bits_of(dtype) != 0) {
    fail(ErrorCode::InvalidArgument, "byteOffset {} is not aligned for {}", byte_offset, dtype);
  }
  return byte_offset * 8 / bits_of(dtype);
}

// Gives `info` its strides and offset, and returns the bytes that its storage needs.
int64_t lay_out(TensorInfo& info, const LayoutSpec& spec) {
  const Placement placement = place(spec.shape, spec.attributes);
  info.strides =
      spec.byte_strides ? checked_strides(*spec.byte_strides, spec.dtype, spec.shape) : placement.strides;
  info.offset = spec.byte_offset ? checked_offset(*spec.byte_offset, spec.dtype) : placement.offset;
  info.keeps_strides = spec.byte_strides || spec.byte_offset || spec.attributes.padding != Padding{};
  if (info.reach().begin < 0 || info.offset < placement.offset) {
    fail(ErrorCode::Shape, "shape {} with byteStrides {} reaches outside the storage, before byteOffset {}",
         info.shape, byte_strides_of(info), bytes_for(info.dtype, info.offset));
  }
  const int64_t count =
      spec.byte_strides ? info.reach().end : info.offset - placement.offset + placement.count;
  if (count > kMaxCount || bytes_for(info.dtype, count) > kMaxCount) {
    fail(ErrorCode::Limit, "the size of {} {} overflows: the limit is 2^53 - 1 bytes", info.dtype,
         info.shape);
  }
  return bytes_for(info.dtype, count);
}

}  // namespace

const Attributes& attributes_of(const TensorInfo& info) {
  return info.attributes ? *info.attributes : kNoAttributes;
}

void set_attributes(TensorInfo& info, const Attributes& attributes) {
  info.attributes = attributes == kNoAttributes ? nullptr : std::make_shared<const Attributes>(attributes);
}

bool is_dynamic(const Shape& shape) { return std::ranges::find(shape, kDynamic) != shape.end(); }

int64_t storage_bytes(const TensorInfo& info) {
  return attributes_of(info).storage_bytes.value_or(bytes_for(info.dtype, info.reach().end));
}

TensorInfo describe(const LayoutSpec& spec) {
  Shape known = spec.shape;
  std::ranges::replace(known, kDynamic, 1);
  checked_count(known);
  check_order(spec);
  check_labels(spec);
  if (spec.quantization) spec.quantization->require_suits(spec.dtype, spec.shape);

  TensorInfo info;
  info.dtype = spec.dtype;
  info.shape = spec.shape;
  info.quantization = spec.quantization;
  Attributes attributes = spec.attributes;
  attributes.original_shape = std::nullopt;
  attributes.has_explicit_strides = spec.byte_strides.has_value();
  if (is_dynamic(spec.shape)) {
    if (spec.byte_strides || spec.byte_offset || attributes.storage_bytes) {
      fail(ErrorCode::Shape,
           "a shape with a dynamic length takes no byteStrides, byteOffset or storageBytes");
    }
    info.strides = Dims::filled(info.rank(), 0);
  } else {
    const int64_t needed = lay_out(info, spec);
    const int64_t bytes = attributes.storage_bytes.value_or(needed);
    if (bytes < needed) {
      fail(ErrorCode::Shape,
           "shape {} with byteStrides {} reaches outside storageBytes {}: it needs {}; resetPadding() drops "
           "that bound",
           info.shape, byte_strides_of(info), bytes, needed);
    }
    if (bytes != bytes_for(info.dtype, info.reach().end)) attributes.storage_bytes = bytes;
  }
  set_attributes(info, attributes);
  return info;
}

LayoutSpec spec_of(const TensorInfo& info) {
  LayoutSpec spec{info.dtype, info.shape, {}, {}, info.quantization, attributes_of(info)};
  if (is_dynamic(info.shape)) return spec;
  Attributes& attributes = spec.attributes;
  if (const MemoryFormat format = memory_format_of(info);
      format != MemoryFormat::Strided && attributes.padding == Padding{} && !attributes.has_pixel_axis) {
    attributes.memory_format = format;
  }
  Placement placement = place(info.shape, attributes);
  if (attributes.has_explicit_strides || !has_strides(info, placement.strides) ||
      info.offset < placement.offset) {
    spec.byte_strides = byte_strides_of(info);
    attributes.memory_format = MemoryFormat::Contiguous;
    attributes.padding = {};
    placement = {info.strides, 0, info.reach().end - info.offset};
  }
  if (info.offset != placement.offset) spec.byte_offset = bytes_for(info.dtype, info.offset);
  const int64_t needed = bytes_for(info.dtype, info.offset - placement.offset + placement.count);
  if (attributes.storage_bytes <= needed) attributes.storage_bytes = std::nullopt;
  return spec;
}

bool has_format(const TensorInfo& info, MemoryFormat format) {
  return suits_rank(format, info.rank()) && has_strides(info, dense_strides(info.shape, format));
}

MemoryFormat memory_format_of(const TensorInfo& info) {
  const MemoryFormat asked = attributes_of(info).memory_format;
  if (is_dynamic(info.shape)) return asked;
  for (const MemoryFormat format :
       {asked, MemoryFormat::Contiguous, MemoryFormat::ChannelsLast, MemoryFormat::ChannelsLast3d}) {
    if (has_format(info, format)) return format;
  }
  return MemoryFormat::Strided;
}

int64_t channels_of(const TensorInfo& info) {
  const Attributes& attributes = attributes_of(info);
  if (attributes.has_pixel_axis) return info.shape.back();
  const size_t axis = attributes.layout.find('C');
  return axis == std::string::npos ? 1 : info.shape[static_cast<int>(axis)];
}

TensorInfo extend_padding(const TensorInfo& info, const Padding& padding) {
  LayoutSpec spec = spec_of(info);
  Padding& own = spec.attributes.padding;
  own = {std::max(own.top, padding.top), std::max(own.right, padding.right),
         std::max(own.bottom, padding.bottom), std::max(own.left, padding.left)};
  return describe(spec);
}

TensorInfo reset_padding(const TensorInfo& info) {
  LayoutSpec spec = spec_of(info);
  spec.byte_strides = std::nullopt;
  spec.byte_offset = spec.attributes.storage_bytes = std::nullopt;
  spec.attributes.padding = {};
  return describe(spec);
}

Padding auto_padding(const LayoutSpec& spec) {
  const int rank = plane_rank(spec.shape, spec.attributes);
  const int64_t vertical = rank >= 2 ? 4 : 0;
  return rank >= 1 ? Padding{vertical, 36, vertical, 4} : Padding{};
}

void require_matches(const TensorInfo& wanted, const TensorInfo& actual) {
  if (actual.dtype != wanted.dtype) {
    fail(ErrorCode::DType, "the tensor is {}, not {}; convert it with astype('{}')", actual.dtype,
         wanted.dtype, wanted.dtype);
  }
  if (actual.rank() != wanted.rank()) {
    fail(ErrorCode::Shape, "shape {} has rank {}, not {}", actual.shape, actual.rank(), wanted.rank());
  }
  for (int axis = 0; axis < wanted.rank(); ++axis) {
    if (wanted.shape[axis] == kDynamic || wanted.shape[axis] == actual.shape[axis]) continue;
    fail(ErrorCode::Shape, "axis {} of shape {} has length {}, not {}", axis, actual.shape,
         actual.shape[axis], wanted.shape[axis]);
  }
  if (wanted.quantization && !same_quantization(wanted.quantization, actual.quantization)) {
    fail(ErrorCode::DType, "the tensor has {} quantization; use quantize()",
         actual.quantization ? "another" : "no");
  }
  // A plain row-major layout asks nothing of the strides, since every export is row-major.
  const Attributes& attributes = attributes_of(wanted);
  const bool is_stated = wanted.keeps_strides || memory_format_of(wanted) != MemoryFormat::Contiguous ||
                         attributes.padding != Padding{};
  if (!is_stated) return;
  TensorInfo expected = actual;
  expected.strides = is_dynamic(wanted.shape) ? place(actual.shape, attributes).strides : wanted.strides;
  if (!has_strides(actual, expected.strides)) {
    fail(ErrorCode::InvalidArgument,
         "the tensor has byteStrides {}, not {}; copy it with copyTo(zeros(info))", byte_strides_of(actual),
         byte_strides_of(expected));
  }
}

TensorInfo describe_hog(const HogSpec& hog, Size2d image) {
  Shape positions;
  Shape channels = {hog.bins};
  for (const auto side : {&Size2d::height, &Size2d::width}) {
    const int64_t cell = hog.cell.*side;
    const int64_t block = hog.block.*side;
    const int64_t stride = hog.block_stride.*side;
    if (std::min({cell, block, stride, hog.bins}) < 1 || block % cell != 0 || stride % cell != 0) {
      fail(ErrorCode::InvalidArgument,
           "the block {} and its stride {} must be multiples of the cell {}, and those and the {} bins "
           "positive",
           block, stride, cell, hog.bins);
    }
    if (image.*side < block) {
      fail(ErrorCode::Shape, "an image of {}x{} is smaller than one block of {}x{}", image.width,
           image.height, hog.block.width, hog.block.height);
    }
    positions.push_back((image.*side - block) / stride + 1);
    channels.push_back(block / cell);
  }
  positions.push_back(checked_count(channels));
  return describe({.shape = positions, .attributes = {.has_pixel_axis = true}});
}

}  // namespace tensorlane
