#include "audio/fft.h"

#include <cmath>

#include "audio/fft_plan.h"
#include "audio/signal.h"
#include "kernels/loops/lines.h"
#include "ops/create.h"
#include "ops/map.h"

namespace tensorlane::audio {
namespace {

using namespace kernels;

double scale_of(FftKind kind, FftNorm norm, double n) {
  if (norm == FftNorm::Ortho) return 1 / std::sqrt(n);
  const bool is_inverse = kind == FftKind::Inverse || kind == FftKind::RealInverse;
  return is_inverse == (norm == FftNorm::Backward) ? 1 / n : 1;
}

// The lines of one operand of a loop over their places. `data` is left to each tile.
LineSet lines_of(const Tensor& t, int axis, bool is_complex, int64_t points, int64_t line_stride) {
  return {nullptr,
          static_cast<ptrdiff_t>(line_stride),
          byte_stride(t, axis),
          byte_stride(t, -1),
          static_cast<size_t>(std::min(points, t.shape()[axis])),
          is_complex ? size_t{2} : size_t{1}};
}

}  // namespace

Tensor fft(FftKind kind, const Tensor& t, std::optional<int64_t> n, int64_t axis, FftNorm norm) {
  const DType dtype = signal_dtype(t, 1);
  const bool takes_complex = kind != FftKind::RealForward;
  const bool gives_complex = kind != FftKind::RealInverse;
  Shape places = t.shape();
  if (takes_complex) {
    require_complex(t);
    places.erase(t.rank() - 1);
  }
  const int along = resolve_axis(axis, places.rank());
  const int64_t given = places[along];
  const int64_t length = n.value_or(gives_complex || given == 0 ? given : 2 * (given - 1));
  if (n || given > 0) require_between("n", static_cast<double>(length), 1, kMostFftPoints);
  const int64_t half = length == 0 ? 0 : length / 2 + 1;

  Shape shape = places;
  shape[along] = takes_complex ? length : half;
  if (gives_complex) shape.push_back(2);
  if (t.size() == 0) return zeros(shape, dtype);
  Tensor result = Tensor::empty(dtype, shape);

  places[along] = 1;
  std::array operands = {strided(t), strided(result)};
  for (Strided& operand : operands) operand.rank = places.rank();
  LoopPlan loop = plan_loop(places, operands);
  lay_lines_side_by_side(loop, 0, true, 4);
  const LineSet sources =
      lines_of(t, along, takes_complex, gives_complex ? length : half, loop.columns().strides[0]);
  const LineSet targets = lines_of(result, along, gives_complex, length, loop.columns().strides[1]);

  Workspace workspace;
  const FftPlan& plan = plan_fft(workspace, kind, dtype, static_cast<size_t>(length),
                                 scale_of(kind, norm, static_cast<double>(length)), Folding::IfLong);
  // Several groups share the cache lines of a strided line. One alone stays in the first-level cache.
  const size_t groups =
      targets.is_dense(width_of(dtype)) && sources.is_dense(width_of(t.dtype())) ? 1 : plan.groups;
  const TileSize tile_size{1, static_cast<int64_t>(groups * plan.lanes)};
  const int64_t tiles = count_tiles(loop, tile_size);
  // A folded line keeps all threads busy by itself.
  const bool is_shared = plan.fold == nullptr && tiles > 1;
  const ThreadScratch scratch =
      workspace.for_each_thread(plan.scratch_bytes(), is_shared ? thread_count() : 1);
  const Converter converter(t.dtype(), dtype);
  const int64_t grain = is_shared ? grain_for(plan.cost() * static_cast<int64_t>(groups)) : tiles;
  parallel_for(tiles, grain, [&](int64_t begin, int64_t end, int thread) {
    LineSet from = sources;
    LineSet to = targets;
    for (TileWalker tile(loop, tile_size, begin); begin < end; ++begin, tile.next()) {
      from.data = tile.pointers()[0];
      to.data = tile.pointers()[1];
      transform_block(plan, scratch.of(thread), to, from, tile.columns(), t.dtype(), converter);
    }
  });
  return result;
}

}  // namespace tensorlane::audio
