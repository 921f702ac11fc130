#include "audio/bands.h"

#include <algorithm>

#include "audio/kernels/math_in_place.h"

namespace tensorlane::audio {
namespace {

constexpr double kHtkCornerHz = 700;

}  // namespace

using kernels::apply_in_place;
using kernels::Band;
using kernels::Bands;
using kernels::Op;

Bands triangular_bands(Workspace& workspace, std::span<const double> edges, std::span<const double> places) {
  const size_t count = edges.size() - 2;
  auto* list = workspace.array<Band>(static_cast<int64_t>(count));
  // A bin lies within two triangles at most.
  auto* weights = workspace.array<double>(2 * std::ssize(places));
  double* next = weights;
  uint32_t first = 0;
  double right = edges[1];
  for (size_t band = 0; band < count; ++band) {
    // Rounding may put edges that nearly meet out of order.
    const double centre = right;
    right = std::max(centre, edges[band + 2]);
    uint32_t bin = first;
    while (band == 0 && bin < places.size() && places[bin] <= edges[0]) first = ++bin;
    for (; bin < places.size() && places[bin] <= centre; ++bin)
      *next++ = (places[bin] - edges[band]) / (centre - edges[band]);
    const uint32_t past_centre = bin;
    for (; bin < places.size() && places[bin] < right; ++bin)
      *next++ = (right - places[bin]) / (right - centre);
    list[band] = {first, bin - first};
    first = past_centre;
  }
  return {count, list, reinterpret_cast<std::byte*>(weights)};
}

Bands rounded_bands(Workspace& workspace, Bands bands, DType dtype) {
  size_t count = 0;
  for (const Band& band : std::span(bands.list, bands.count)) count += band.count;
  std::byte* weights = workspace.bytes(bytes_for(dtype, static_cast<int64_t>(count)));
  kernels::Converter(DType::Float64, dtype)(weights, bands.weights, count);
  bands.weights = weights;
  return bands;
}

std::span<double> evenly_spaced(Workspace& workspace, int64_t count, double first, double step) {
  const std::span values(workspace.array<double>(count), static_cast<size_t>(count));
  for (size_t i = 0; i < values.size(); ++i) values[i] = first + static_cast<double>(i) * step;
  return values;
}

void to_htk_scale(std::span<double> values) {
  for (double& value : values) value /= kHtkCornerHz;
  apply_in_place(Op::Log1p, DType::Float64, values.data(), values.size());
}

void from_htk_scale(std::span<double> values) {
  apply_in_place(Op::Expm1, DType::Float64, values.data(), values.size());
  for (double& value : values) value *= kHtkCornerHz;
}

}  // namespace tensorlane::audio
