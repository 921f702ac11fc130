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
      if constexpr (IntoLanes) {
        store(parts, load_points<V>(pairs));
      } else {
        store_points(pairs, load<Complex<V>>(parts));
      }
    }
  }
}

// A whole group of dense lines, each of at least as many `values` as there are lanes. The last square of them
// may overlap the one before. change(square's row, its place in the line in bytes) is what is moved.
template <class V, bool IntoLanes, class Change>
TL_INLINE void move_dense(std::byte* group, const LineSet& set, Change change) {
  constexpr size_t kSide = kLanes<V>;
  const size_t last = set.points * set.parts * sizeof(Lane<V>) - sizeof(V);
  std::byte* lines[kSide];
  for (size_t i = 0; i < kSide; ++i) lines[i] = set.from(i).data;
#pragma GCC unroll 1
  for (size_t at = 0;; at = std::min(at + sizeof(V), last)) {
    std::byte* lanes = group + at * kSide;
    V square[kSide];
    for (size_t i = 0; i < kSide; ++i)
      square[i] = change(load<V>(IntoLanes ? lines[i] + at : lanes + i * sizeof(V)), at);
    transpose(square);
    for (size_t i = 0; i < kSide; ++i) store(IntoLanes ? lanes + i * sizeof(V) : lines[i] + at, square[i]);
    if (at == last) return;
  }
}

template <class V, bool IntoLanes>
void move_dense_groups(LaneGroups groups, LineSet set, size_t count) {
  for (size_t group = 0; group < count; ++group)
    move_dense<V, IntoLanes>(groups.data + group * groups.pitch, set.from(group * kLanes<V>),
                             [](V row, size_t) { return row; });
}

[[gnu::noinline]] void move_lines(const LaneGroups& groups, const LineSet& set, size_t lines,
                                  bool into_lanes) {
  const int width = groups.width;
  const size_t row = groups.lanes * width;
  size_t group = 0;
  if (row == kVectorBytes) {
    using Mover = void (*)(LaneGroups, LineSet, size_t);
    const auto run = [&](Mover in_fours, Mover out_of_fours, Mover in_pairs, Mover out_of_pairs) {
      group = lines / groups.lanes;
      (groups.lanes == 4 ? into_lanes ? in_fours : out_of_fours
       : into_lanes      ? in_pairs
                         : out_of_pairs)(groups, set, group);
    };
    if (set.is_dense(width) && set.points * set.parts >= groups.lanes) {
      run(move_dense_groups<U32, true>, move_dense_groups<U32, false>, move_dense_groups<U64, true>,
          move_dense_groups<U64, false>);
    } else if (set.parts == 2 && set.part_stride == width && set.line_stride == 2 * set.part_stride) {
      run(move_neighbours<U32, true>, move_neighbours<U32, false>, move_neighbours<U64, true>,
          move_neighbours<U64, false>);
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

void weigh_into_lanes(DType dtype, std::byte* group, const LineSet& from, const std::byte* weights) {
  with_vector(dtype, [&]<class V>(V) {
    move_dense<V, true>(group, from, [weights](V row, size_t at) { return row * load<V>(weights + at); });
  });
}

void lanes_to_lines(const LineSet& to, const LaneGroups& from, size_t lines) {
  move_lines(from, to, lines, false);
}

}  // namespace tensorlane::kernels
