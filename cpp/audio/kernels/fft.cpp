// Every kind of transform comes down to a forward complex one whose length has small factors.

#include "audio/kernels/fft.h"

#include <algorithm>
#include <cstring>

#include "kernels/loops/division.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class V>
[[gnu::noinline]] void turn_columns(const FftFold& fold, Complex<V>* points, size_t column) {
  const auto* lane_roots = reinterpret_cast<const Complex<V>*>(fold.lane_roots);
  const UnitRoots roots = fold.roots;
  for (size_t k = 1, rows = fold.down->n; k < rows; ++k)
    points[k] = points[k].times(lane_roots[k].times(roots.at<Lane<V>>(k * column)));
}

// One direction of a fold.
[[gnu::noinline]] void run_fold_step(const FftFold& fold, bool is_down, std::byte* target,
                                     std::byte* source) {
  const FftPlan& plan = is_down ? *fold.down : *fold.across;
  const size_t count = (is_down ? fold.across : fold.down)->n;
  const int width = width_of(plan.dtype);
  const ptrdiff_t point = 2 * ptrdiff_t{width};
  const LineSet from{source, point, static_cast<ptrdiff_t>(count) * point, width, plan.n, 2};
  // The columns become rows, so that the second step ends in the natural order.
  LineSet to =
      is_down ? LineSet{target, static_cast<ptrdiff_t>(plan.n) * point, point, width, plan.n, 2} : from;
  to.data = target;
  const size_t step = plan.block_lines();
  const auto run = [&](int64_t begin, int64_t end, int thread) {
    const LaneGroups block{fold.scratch + thread * fold.scratch_per_thread, plan.pitch, plan.lanes, width};
    for (size_t first = begin * step; first < end * step; first += step) {
      const size_t lines = std::min(step, count - first);
      if (lines < step) std::memset(block.data, 0, plan.groups * plan.pitch);
      lines_to_lanes(block, from.from(first), lines);
      std::byte* group = block.data;
      for (size_t column = first; column < first + lines; column += plan.lanes, group += plan.pitch) {
        transform_group(plan, group, block.data + plan.groups * plan.pitch);
        if (!is_down) continue;
        with_vector(plan.dtype,
                    [&]<class V>(V) { turn_columns(fold, reinterpret_cast<Complex<V>*>(group), column); });
      }
      lanes_to_lines(to.from(first), block, lines);
    }
  };
  parallel_for(static_cast<int64_t>(divide_up(count, step)),
               grain_for(plan.cost() * static_cast<int64_t>(plan.groups)), run);
}

// The steps around that transform. E is a vector of T, or with a fold T itself.
template <class E, class T>
class Transform {
 public:
  Transform(const FftPlan& plan, std::byte* data, std::byte* spare)
      : plan_(plan), z_(reinterpret_cast<Complex<E>*>(data)), spare_(spare) {}

  // An inverse is the conjugate of the forward transform of the conjugate.
  [[gnu::noinline]] void run() const {
    const size_t size = plan_.size;
    const auto scale = static_cast<T>(plan_.scale);
    const bool is_halved = size != plan_.n;
    Complex<E>* z = z_;
    auto* reals = reinterpret_cast<E*>(z);
    switch (plan_.kind) {
      case FftKind::Forward:
        complex();
        if (scale != 1) scale_parts(size, scale, scale);
        break;
      case FftKind::Inverse:
        scale_parts(size, 1, -1);
        complex();
        scale_parts(size, scale, -scale);
        break;
      case FftKind::RealForward:
#pragma GCC unroll 1
        for (size_t k = is_halved ? 0 : size; k-- > 0;) z[k] = {reals[k], E{}};
        complex();
        if (is_halved) {
          z[size] = {z[0].re - z[0].im, E{}};
          z[0].re += z[0].im;
          untangle();
        }
        z[0].im = E{};
        if (scale != 1) scale_parts(plan_.n / 2 + 1, scale, scale);
        break;
      case FftKind::RealInverse:
        scale_parts(plan_.n / 2 + 1, 1, -1);
        z[0].im = E{};
        if (is_halved) {
          z[0] = {(z[size].re + z[0].re) * T{0.5}, (z[size].re - z[0].re) * T{0.5}};
          untangle();
          complex();
          scale_parts(size, 2 * scale, -2 * scale);
        } else {
#pragma GCC unroll 1
          for (size_t k = 1; 2 * k < size; ++k) z[size - k] = z[k].conjugate();
          complex();
#pragma GCC unroll 1
          for (size_t k = 0; k < size; ++k) reals[k] = z[k].re * scale;
        }
    }
  }

 private:
  static constexpr bool kIsFolded = std::is_same_v<E, T>;

  [[gnu::noinline]] void smooth() const {
    if constexpr (kIsFolded) {
      run_fold_step(*plan_.fold, true, spare_, reinterpret_cast<std::byte*>(z_));
      run_fold_step(*plan_.fold, false, reinterpret_cast<std::byte*>(z_), spare_);
    } else {
      run_passes(plan_.passes, z_, reinterpret_cast<Complex<E>*>(spare_));
    }
  }

  [[gnu::noinline]] void complex() const {
    if (plan_.padded == plan_.size) return smooth();
    multiply(plan_.chirp, plan_.size, 1);
    std::memset(static_cast<void*>(z_ + plan_.size), 0, (plan_.padded - plan_.size) * sizeof(Complex<E>));
    smooth();
    multiply(plan_.filter, plan_.padded, -1);
    smooth();
    multiply(plan_.chirp, plan_.size, -1);
  }

  // With a `sign` of -1, of the conjugates.
  [[gnu::noinline]] void multiply(const std::byte* table, size_t count, T sign) const {
    const auto* factor = reinterpret_cast<const Complex<T>*>(table);
#pragma GCC unroll 1
    for (Complex<E>* z = z_; count > 0; --count, ++z) *z = Complex<E>{z->re, z->im * sign}.times(*factor++);
  }

  // The added zero keeps a conjugate from having parts of -0.
  [[gnu::noinline]] void scale_parts(size_t count, T re, T im) const {
#pragma GCC unroll 1
    for (Complex<E>* z = z_; count > 0; --count, ++z) *z = {z->re * re, z->im * im + T{0}};
  }

  // Even and odd samples went in as real and imaginary parts. This parts their spectra, and joins them into
  // that of all samples. On conjugates, it is its own inverse.
  [[gnu::noinline]] void untangle() const {
    const auto* table = reinterpret_cast<const Complex<T>*>(plan_.real_table);
    const UnitRoots roots = plan_.real_roots;
    const E half = T{0.5} - E{};
    size_t k = 1;
#pragma GCC unroll 1
    for (Complex<E>*low = z_ + 1, *high = z_ + plan_.size - 1; low <= high; ++low, --high, ++k) {
      const Complex<T> root = kIsFolded ? roots.at<T>(k) : table[k];
      const Complex<E> even = (*low + high->conjugate()) * half;
      const Complex<E> odd = ((*low - high->conjugate()) * half).times(root);
      *high = {even.re - odd.im, E{} - (even.im + odd.re)};
      *low = even + odd.times_minus_i();
    }
  }

  const FftPlan& plan_;
  Complex<E>* z_;
  std::byte* spare_;
};

}  // namespace

void transform_group(const FftPlan& plan, std::byte* data, std::byte* spare) {
  with_vector(plan.dtype, [&]<class V>(V) {
    using T = Lane<V>;
    plan.fold == nullptr ? Transform<V, T>(plan, data, spare).run()
                         : Transform<T, T>(plan, data, spare).run();
  });
}

void transform_block(const FftPlan& plan, std::byte* scratch, const LineSet& to, const LineSet& from,
                     size_t lines, DType from_dtype, const Converter& converter) {
  const LaneGroups block{scratch, plan.pitch, plan.lanes, width_of(plan.dtype)};
  const size_t groups = divide_up(lines, plan.lanes);
  std::byte* spare = scratch + plan.groups * plan.pitch;
  const size_t wanted = plan.kind == FftKind::RealInverse ? plan.n / 2 + 1 : plan.n;
  if (lines % plan.lanes != 0 || from.points < wanted) std::memset(scratch, 0, groups * plan.pitch);
  if (from_dtype == plan.dtype) lines_to_lanes(block, from, lines);
#pragma GCC unroll 1
  for (size_t group = 0; group < groups; ++group) {
    std::byte* data = scratch + group * plan.pitch;
    if (from_dtype != plan.dtype) {
      const size_t first = group * plan.lanes;
      const size_t values = from.points * from.parts * plan.lanes;
      if (lines - first < plan.lanes) std::memset(spare, 0, values * width_of(from_dtype));
      lines_to_lanes({spare, 0, plan.lanes, width_of(from_dtype)}, from.from(first),
                     std::min(plan.lanes, lines - first));
      converter(data, spare, values);
    }
    transform_group(plan, data, spare);
  }
  lanes_to_lines(to, block, lines);
}

}  // namespace tensorlane::kernels
