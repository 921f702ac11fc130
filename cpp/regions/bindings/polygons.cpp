#include "regions/polygons.h"

#include "bindings/call.h"

namespace tensorlane::bindings {
namespace {

using namespace regions;

Tensor points_in(const Call& call) { return call.arg(0, "points").tensor_or_numbers(); }

bool is_closed(const Value& options) { return options.options({"closed"})["closed"].boolean(true); }

template <Tensor (*Enclose)(const Tensor&)>
void bind_enclosure(Call& call) {
  call.give(Enclose(points_in(call)));
}

void bind_polygon_area(Call& call) {
  const Tensor points = points_in(call);
  call.give(polygon_area(points, call.arg(1, "options").options({"oriented"})["oriented"].boolean(false)));
}

void bind_polygon_length(Call& call) {
  const Tensor points = points_in(call);
  call.give(polygon_length(points, is_closed(call.arg(1, "options"))));
}

void bind_simplify_polygon(Call& call) {
  const Tensor points = points_in(call);
  const double tolerance = call.arg(1, "tolerance").number();
  call.give(simplify_polygon(points, tolerance, is_closed(call.arg(2, "options"))));
}

// One polygon, or an array of them, whose first entry is then more than a point.
std::vector<Tensor> read_polygons(const Value& value) {
  const std::vector<Value> entries = value.is(Tag::List) ? value.list() : std::vector<Value>();
  if (entries.empty() || entries[0].is_scalar() || entries[0].tensor_or_numbers().shape() == Shape{2})
    return {value.tensor_or_numbers()};
  std::vector<Tensor> polygons;
  polygons.reserve(entries.size());
  size_t lone_points = 0;
  for (const Value& entry : entries) {
    polygons.push_back(entry.tensor_or_numbers());
    lone_points += entry.is(Tag::List) && polygons.back().shape() == Shape{1, 2};
  }
  if (lone_points >= 3 && lone_points == entries.size()) {
    fail(ErrorCode::Shape,
         "points of shape [{}, 1, 2] could be one polygon or many; pass points.flat(), or tensors",
         lone_points);
  }
  return polygons;
}

void bind_fill_polygon(Call& call) {
  const std::vector<Tensor> polygons = read_polygons(call.arg(0, "points"));
  const Value options = call.arg(1, "options").options({"width", "height"});
  const int64_t width = options["width"].integer();
  call.give(fill_polygons(polygons, width, options["height"].integer()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(polygons) {
  expose<bind_enclosure<convex_hull>>("convexHull");
  expose<bind_enclosure<min_area_rect>>("minAreaRect");
  expose<bind_polygon_area>("polygonArea");
  expose<bind_polygon_length>("polygonLength");
  expose<bind_simplify_polygon>("simplifyPolygon");
  expose<bind_fill_polygon>("fillPolygon");
}

}  // namespace tensorlane::bindings
