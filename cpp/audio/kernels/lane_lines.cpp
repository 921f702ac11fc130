#include "audio/kernels/lane_lines.h"

#include <algorithm>

#include "audio/kernels/complex.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Complex lines that lie side by side. All groups move together, so that a cache line is fetched once.
template <class V, bool IntoLanes>
void move_neighbours(LaneGroups groups, LineSet set, size_t count) {
  for (size_t point = 0; point < set.points; ++point) {
    std::byte* pairs = set.data + static_cast<ptrdiff_t>(point) * set.point_stride;
    std::byte* parts = groups.data + point * 2 * sizeof(V);
#pragma GCC unroll 1
    for (size_t left = count; left > 0; --left, pairs += 2 * sizeof(V), parts += groups.pitch) {
      const V a = load<V>(IntoLanes ? pairs : parts);
      const V b = load<V>((IntoLanes ? pairs : parts) + sizeof(V));
      std::byte* to = IntoLanes ? parts : pairs;
      if constexpr (IntoLanes && kLanes<V> == 4) {
        store(to, shuffle<0, 2, 4, 6>(a, b));
        store(to + sizeof(V), shuffle<1, 3, 5, 7>(a, b));
      } else {
        store(to, zip_low(a, b));
        store(to + sizeof(V), zip_high(a, b));
      }
    }
  }
}

[[gnu::noinline]] void move_lines(const LaneGroups& groups, const LineSet& set, size_t lines,
                                  bool into_lanes) {
  const int width = groups.width;
  const size_t row = groups.lanes * width;
  size_t group = 0;
  if (row == kVectorBytes && set.parts == 2 && set.part_stride == width &&
      set.line_stride == 2 * set.part_stride) {
    group = lines / groups.lanes;
    if (groups.lanes == 4) {
      (into_lanes ? move_neighbours<U32, true> : move_neighbours<U32, false>)(groups, set, group);
    } else {
      (into_lanes ? move_neighbours<U64, true> : move_neighbours<U64, false>)(groups, set, group);
    }
  }
  // Parts that are evenly spaced along a line move as one plane.
  const bool is_even = set.parts == 2 && set.point_stride == 2 * set.part_stride;
  const size_t planes = is_even ? 1 : set.parts;
  for (size_t first = group * groups.lanes; first < lines; first += groups.lanes, ++group) {
#pragma GCC unroll 1
    for (size_t part = 0; part < planes; ++part) {
      const Plane lanes{groups.data + group * groups.pitch + part * row, static_cast<ptrdiff_t>(planes * row),
                        width};
      const Plane memory{set.from(first).data + static_cast<ptrdiff_t>(part) * set.part_stride,
                         is_even ? set.part_stride : set.point_stride, set.line_stride};
      copy_plane(into_lanes ? lanes : memory, into_lanes ? memory : lanes, set.points * set.parts / planes,
                 std::min(groups.lanes, lines - first), width);
    }
  }
}

}  // namespace

void lines_to_lanes(const LaneGroups& to, const LineSet& from, size_t lines) {
  move_lines(to, from, lines, true);
}

void lanes_to_lines(const LineSet& to, const LaneGroups& from, size_t lines) {
  move_lines(from, to, lines, false);
}

}  // namespace tensorlane::kernels
