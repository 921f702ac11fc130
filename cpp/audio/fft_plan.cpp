#include "audio/fft_plan.h"

#include <bit>
#include <cmath>
#include <new>
#include <numbers>

#include "audio/signal.h"
#include "core/error.h"

namespace tensorlane::audio {
namespace {

using kernels::Complex;
using kernels::FftFold;
using kernels::UnitRoots;

// Past this many complex points, a group of lines leaves the second-level cache.
constexpr size_t kMostInLanes = 8192;

// From the nearest quarter turn, so that the angle's rounding costs no digits and those turns are exact.
Complex<double> exact_root(int64_t k, int64_t order) {
  const int64_t quarters = (4 * k + order / 2) / order;
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(quarters * order - 4 * k) / static_cast<double>(order);
  Complex<double> root{std::cos(angle), std::sin(angle)};
  for (int64_t left = quarters; left > 0; --left) root = root.times_minus_i();
  return root;
}

UnitRoots roots_of(Workspace& workspace, size_t order) {
  const int bits = static_cast<int>(std::bit_width(order)) / 2;
  const int64_t fine = int64_t{1} << bits;
  const auto count = fine + static_cast<int64_t>(order >> bits) + 1;
  auto* table = workspace.array<Complex<double>>(count);
  for (int64_t i = 0; i < count; ++i)
    table[i] = exact_root(i < fine ? i : (i - fine) << bits, static_cast<int64_t>(order));
  return {table, table + fine, bits};
}

// Complex numbers of a plan's dtype. The parts of each are `lanes` apart.
class RootTable {
 public:
  RootTable(Workspace& workspace, DType dtype, size_t count, size_t lanes = 1)
      : data_(workspace.bytes(bytes_for(dtype, 2 * static_cast<int64_t>(count * lanes)))),
        dtype_(dtype),
        lanes_(lanes) {}

  void put(size_t index, Complex<double> value, size_t lane = 0) const {
    put_real(data_, dtype_, 2 * index * lanes_ + lane, value.re);
    put_real(data_, dtype_, (2 * index + 1) * lanes_ + lane, value.im);
  }
  std::byte* data() const { return data_; }

 private:
  std::byte* data_;
  DType dtype_;
  size_t lanes_;
};

// Returns false if `size` has a prime factor that no pass takes.
bool choose_radices(kernels::FftPasses& passes, size_t size) {
  passes = {.size = size, .count = 0, .radices = {}, .twiddles = nullptr};
  const auto take = [&](size_t radix) {
    passes.radices[passes.count++] = static_cast<uint8_t>(radix);
    size /= radix;
  };
  // Two fours are faster than an eight and a two.
  while (size % 8 == 0 && size % 32 != 16) take(8);
  while (size % 4 == 0) take(4);
  for (size_t radix = 2; radix <= kernels::kLargestRadix && size > 1; ++radix) {
    while (size % radix == 0) take(radix);
  }
  return size == 1;
}

void make_twiddles(Workspace& workspace, FftPlan& plan) {
  const size_t size = plan.padded;
  const UnitRoots roots = roots_of(workspace, size);
  const RootTable table(workspace, plan.dtype, size + static_cast<size_t>(plan.passes.count));
  size_t at = 0;
  size_t blocks = 1;
  for (const size_t radix : std::span(plan.passes.radices, static_cast<size_t>(plan.passes.count))) {
    for (size_t j = 0; j < radix; ++j) table.put(at++, roots.at(j * (size / radix)));
    for (size_t i = blocks; i < size / radix; i += blocks) {
      for (size_t j = 1; j < radix; ++j) table.put(at++, roots.at(i * j));
    }
    blocks *= radix;
  }
  plan.passes.twiddles = table.data();
}

// The largest divisor up to the square root.
size_t rows_of_fold(size_t size) {
  auto rows = static_cast<size_t>(std::sqrt(static_cast<double>(size)));
  while (size % rows != 0) --rows;
  return rows;
}

const FftFold* make_fold(Workspace& workspace, DType dtype, size_t size) {
  const size_t rows = rows_of_fold(size);
  const FftPlan& down = plan_fft(workspace, FftKind::Forward, dtype, rows);
  const FftPlan& across = plan_fft(workspace, FftKind::Forward, dtype, size / rows);
  const UnitRoots roots = roots_of(workspace, size);
  const RootTable lane_roots(workspace, dtype, rows, down.lanes);
  for (size_t k = 0; k < rows; ++k) {
    for (size_t lane = 0; lane < down.lanes; ++lane) lane_roots.put(k, roots.at(k * lane), lane);
  }
  const ThreadScratch scratch =
      workspace.for_each_thread(std::max(down.scratch_bytes(), across.scratch_bytes()));
  return new (workspace.array<FftFold>(1))
      FftFold{&down, &across, roots, lane_roots.data(), scratch.data, scratch.bytes_each};
}

// The first length from `least` on that has no prime factor above 5.
size_t smooth_size(size_t least) {
  uint64_t best = UINT64_MAX;
  for (uint64_t fives = 1; fives < best; fives *= 5) {
    for (uint64_t odd = fives; odd < best; odd *= 3) {
      uint64_t size = odd;
      while (size < least) size *= 2;
      best = std::min(best, size);
    }
  }
  return static_cast<size_t>(best);
}

void make_chirp(Workspace& workspace, FftPlan& plan) {
  const UnitRoots roots = roots_of(workspace, 2 * plan.size);
  const RootTable chirp(workspace, plan.dtype, plan.size);
  const RootTable filter(workspace, plan.dtype, plan.padded);
  for (size_t k = plan.size; k < plan.padded; ++k) filter.put(k, {});
  for (size_t k = 0; k < plan.size; ++k) {
    const Complex<double> root = roots.at(static_cast<size_t>(uint64_t{k} * k % (2 * plan.size)));
    chirp.put(k, root);
    filter.put(k, root);
    if (k > 0) filter.put(plan.padded - k, root);
  }
  FftPlan inverse = plan;
  inverse.kind = FftKind::Inverse;
  inverse.n = inverse.size = plan.padded;
  inverse.scale = 1 / static_cast<double>(plan.padded);
  const ptrdiff_t width = width_of(plan.dtype);
  const kernels::LineSet line{filter.data(), 0, 2 * width, width, plan.padded, 2};
  const Storage scratch = Storage::allocate(inverse.scratch_bytes());
  kernels::transform_block(inverse, scratch.data(), line, line, 1, plan.dtype, {});
  plan.chirp = chirp.data();
  plan.filter = filter.data();
}

}  // namespace

const FftPlan& plan_fft(Workspace& workspace, FftKind kind, DType dtype, size_t n, double scale,
                        Folding folding) {
  FftPlan& plan = *new (workspace.array<FftPlan>(1)) FftPlan{};
  plan.kind = kind;
  plan.dtype = dtype;
  plan.scale = scale;
  plan.n = n;
  plan.size = kind >= FftKind::RealForward && n % 2 == 0 ? n / 2 : n;

  // A fold needs enough rows to fill the lanes. The plans of its two sides deal with their own large factors.
  const bool is_folded = folding == Folding::IfLong && plan.size > kMostInLanes;
  const bool is_direct = is_folded ? rows_of_fold(plan.size) >= 4 : choose_radices(plan.passes, plan.size);
  plan.padded = is_direct ? plan.size : smooth_size(2 * plan.size - 1);
  plan.lanes = is_folded ? 1 : kernels::kVectorBytes / width_of(dtype);
  plan.groups = std::clamp<size_t>(kMostInLanes / plan.padded, 1, 16);
  // A real transform has one more point. The other keeps groups from sharing the sets of a cache.
  const int64_t pitch =
      bytes_for(dtype, 2 * static_cast<int64_t>(plan.lanes) * (static_cast<int64_t>(plan.padded) + 2));
  if (pitch > INT32_MAX)
    fail(ErrorCode::Limit, "a transform of {} points needs more room than the address space holds", n);
  plan.pitch = static_cast<size_t>(pitch);

  if (is_folded) {
    plan.fold = make_fold(workspace, dtype, plan.padded);
  } else {
    choose_radices(plan.passes, plan.padded);
    make_twiddles(workspace, plan);
  }
  if (!is_direct) make_chirp(workspace, plan);
  if (plan.size != n) plan.real_roots = roots_of(workspace, n);
  if (plan.size != n && !is_folded) {
    const RootTable table(workspace, dtype, plan.size / 2 + 1);
    for (size_t k = 0; k <= plan.size / 2; ++k) table.put(k, plan.real_roots.at(k));
    plan.real_table = table.data();
  }
  return plan;
}

}  // namespace tensorlane::audio
