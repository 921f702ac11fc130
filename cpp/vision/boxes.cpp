#include "vision/boxes.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/error.h"
#include "core/views.h"
#include "kernels/convert/exactness.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/pieces.h"
#include "ops/points.h"
#include "ops/sort.h"
#include "vision/kernels/rotated_boxes.h"

namespace tensorlane::vision {
namespace {

bool is_rotated(const Tensor& boxes) { return boxes.shape().back() == 5; }

// Row-major coordinates in the dtype that the kernels use for results of `dtype`.
Tensor coordinates_of(const Tensor& boxes, DType dtype) {
  return contiguous_as(boxes, is_rotated(boxes) ? DType::Float64 : arithmetic_dtype(dtype));
}

// For comparing `count` boxes like these.
Storage scratch_for(const Tensor& coordinates, int64_t count) {
  return Storage::allocate(is_rotated(coordinates)
                               ? kernels::rotated_box_scratch_bytes(count)
                               : kernels::box_scratch_bytes(count, width_of(coordinates.dtype())));
}

template <class T>
kernels::Boxes<T> rows_of(const Tensor& coordinates) {
  return {reinterpret_cast<const T*>(coordinates.bytes()),
          static_cast<size_t>(coordinates.size() / coordinates.shape().back())};
}

// Calls `task` with a float or a double, whichever `coordinates` holds.
template <class Task>
auto with_coordinate_type(const Tensor& coordinates, const Task& task) {
  return coordinates.dtype() == DType::Float64 ? task(double{}) : task(float{});
}

Tensor box_list(const Tensor& given, std::string_view name, int64_t columns_if_empty = 4) {
  Tensor boxes = with_columns(given, columns_if_empty);
  if (boxes.rank() != 2 || (boxes.shape()[1] != 4 && !is_rotated(boxes))) {
    fail(ErrorCode::Shape,
         "{} must have shape [n, 4], got {}; select and arrange them with index() and T. Rotated boxes are "
         "[n, 5]",
         name, boxes.shape());
  }
  return boxes;
}

void require_one_for_each(const Tensor& values, std::string_view name, int64_t boxes) {
  values.require_computable();
  if (values.shape() != Shape{boxes}) {
    fail(ErrorCode::Shape, "{} must have shape [{}], one for each box, got {}", name, boxes, values.shape());
  }
}

// Many detectors give their classes as floats.
Tensor class_ids(const Tensor& classes) {
  const Tensor values = contiguous(classes);
  const int64_t misfit = kernels::find_misfit(values.bytes(), values.dtype(), values.size(), DType::Int32);
  if (misfit >= 0) {
    fail(ErrorCode::InvalidArgument, "classes must be whole numbers that fit int32, got {} for box {}",
         get_flat(values, misfit).printable(), misfit);
  }
  return contiguous_as(values, DType::Int32);
}

// The rows that take part, best first. Most of a detector's boxes score too low, so they go before the sort.
Tensor ranked_candidates(const Tensor& scores, std::optional<double> threshold) {
  const Tensor passes =
      threshold ? elementwise(Op::Gt, {scores, *threshold}) : elementwise(Op::Eq, {scores, scores});
  const Tensor rows = reshape(nonzero(passes), {-1});
  return take(rows, argsort(take(scores, rows, 0), 0, /*descending=*/true), 0);
}

}  // namespace

Tensor convert_boxes(const Tensor& boxes, BoxFormat from, BoxFormat to) {
  const Tensor given = with_columns(boxes, 4);
  if (given.rank() == 0 || given.shape().back() != 4) {
    fail(ErrorCode::Shape, "boxes must have a last axis of 4, got shape {}; move it there with transpose()",
         given.shape());
  }
  const DType dtype = float_dtype(given.dtype());
  // The way through corners would round.
  if (from == to) return astype(given, dtype);
  const bool is_direct = given.dtype() == arithmetic_dtype(dtype) && given.info().is_contiguous();
  return from_pieces(dtype, whole_rows(given, is_direct ? 0 : 2 * sizeof(double)), [&](const Piece& piece) {
    const Tensor coordinates = coordinates_of(piece.of(given), dtype);
    Tensor result = Tensor::empty(coordinates.dtype(), piece.shape);
    with_coordinate_type(coordinates, [&]<class T>(T) {
      kernels::BoxKernels<T>::convert(result.data<T>(), rows_of<T>(coordinates), from, to);
    });
    return result;
  });
}

Tensor box_iou(const Tensor& a, const Tensor& b) {
  const auto columns_of = [](const Tensor& t) { return t.rank() == 2 && is_rotated(t) ? 5 : 4; };
  const Tensor a_list = box_list(a, "the first boxes", columns_of(b));
  const Tensor b_list = box_list(b, "the second boxes", columns_of(a));
  if (is_rotated(a_list) != is_rotated(b_list)) {
    fail(ErrorCode::Shape, "the boxes must all be upright, [n, 4], or all rotated, [n, 5]; got {} and {}",
         a.shape(), b.shape());
  }
  const DType dtype = float_dtype(promote(a.dtype(), b.dtype()));
  const Tensor rows = coordinates_of(a_list, dtype);
  const Tensor columns = coordinates_of(b_list, dtype);
  const Storage scratch = scratch_for(columns, columns.shape()[0]);
  const Shape shape{rows.shape()[0], columns.shape()[0]};
  const Pieces pieces(shape, dtype == rows.dtype() ? 0 : width_of(rows.dtype()), {1, shape[1]});
  return from_pieces(dtype, pieces, [&](const Piece& piece) {
    const Tensor some = piece.of(rows);
    Tensor result = Tensor::empty(rows.dtype(), piece.shape);
    if (is_rotated(rows)) {
      kernels::rotated_iou(result.data<double>(), rows_of<double>(some), rows_of<double>(columns),
                           scratch.data());
    } else {
      with_coordinate_type(rows, [&]<class T>(T) {
        kernels::BoxKernels<T>::iou(result.data<T>(), rows_of<T>(some), rows_of<T>(columns), scratch.data());
      });
    }
    return result;
  });
}

Tensor nms(const Tensor& boxes, const Tensor& scores, const NmsOptions& options) {
  const Tensor list = box_list(boxes, "boxes");
  require_one_for_each(scores, "scores", list.shape()[0]);
  if (options.classes) require_one_for_each(*options.classes, "classes", list.shape()[0]);
  if (!(options.iou_threshold >= 0 && options.iou_threshold <= 1)) {
    fail(ErrorCode::InvalidArgument, "iouThreshold must be from 0 to 1, got {}", options.iou_threshold);
  }
  if (options.score_threshold && std::isnan(*options.score_threshold)) {
    fail(ErrorCode::InvalidArgument, "scoreThreshold must be a number, got NaN");
  }
  if (options.limit.value_or(0) < 0) {
    fail(ErrorCode::InvalidArgument, "limit must be 0 or more, got {}", *options.limit);
  }

  const Tensor coordinates = coordinates_of(list, float_dtype(list.dtype()));
  const std::optional<Tensor> classes =
      options.classes ? std::optional(class_ids(*options.classes)) : std::nullopt;
  const Tensor order = ranked_candidates(scores, options.score_threshold);
  const int64_t limit = std::min(order.size(), options.limit.value_or(kMaxCount));
  const kernels::Suppression rule{order.data<int32_t>(), static_cast<size_t>(order.size()),
                                  classes ? classes->data<int32_t>() : nullptr, options.iou_threshold,
                                  static_cast<size_t>(limit)};
  const Tensor kept = Tensor::empty(DType::Int32, {limit});
  const Storage scratch = scratch_for(coordinates, limit);
  const auto suppress_upright = [&]<class T>(T) {
    return kernels::BoxKernels<T>::suppress(kept.data<int32_t>(), rows_of<T>(coordinates), rule,
                                            scratch.data());
  };
  const size_t count = is_rotated(coordinates)
                           ? kernels::suppress_rotated(kept.data<int32_t>(), rows_of<double>(coordinates),
                                                       rule, scratch.data())
                           : with_coordinate_type(coordinates, suppress_upright);
  return clone(kept.view(views::region(kept.info(), {0}, {static_cast<int64_t>(count)})));
}

}  // namespace tensorlane::vision
