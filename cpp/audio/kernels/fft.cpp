// Every kind of transform comes down to a forward complex one whose length has small factors.

#include "audio/kernels/fft.h"

#include <algorithm>
#include <cstring>

#include "kernels/loops/division.h"
#include "kernels/simd/opaque.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class V>
TL_INLINE V reverse(V v) {
  if constexpr (kLanes<V> == 4) {
    return shuffle<3, 2, 1, 0>(v, v);
  } else {
    return shuffle<1, 0>(v, v);
  }
}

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

// Even and odd samples went in as real and imaginary parts. This parts their spectra at a point and at its
// mirror image, which may be the same, and joins them into that of all samples. On conjugates, it is its own
// inverse.
template <class E, class Root>
TL_INLINE void untangle_pair(Complex<E>& low, Complex<E>& high, const Complex<Root>& root, E half) {
  const Complex<E> even = (low + high.conjugate()) * half;
  const Complex<E> odd = ((low - high.conjugate()) * half).times(root);
  high = {even.re - odd.im, E{} - (even.im + odd.re)};
  low = even + odd.times_minus_i();
}

// The same on one dense line, with neighbouring points in the lanes. Returns the first point that is left.
template <class V>
size_t untangle_neighbours(Complex<Lane<V>>* z, size_t size, UnitRoots roots) {
  constexpr size_t kCount = kLanes<V>;
  const auto reversed = [](Complex<V> points) { return Complex<V>{reverse(points.re), reverse(points.im)}; };
  const V half = splat<V>(opaque(Lane<V>{0.5}));
  Complex<V> lane_roots{};
  for (size_t lane = 0; lane < kCount; ++lane) {
    lane_roots.re[lane] = roots.at<Lane<V>>(lane).re;
    lane_roots.im[lane] = roots.at<Lane<V>>(lane).im;
  }
  size_t k = 1;
#pragma GCC unroll 1
  for (; 2 * (k + kCount) <= size; k += kCount) {
    Complex<Lane<V>>* mirror = z + size - k - (kCount - 1);
    Complex<V> low = load_points<V>(z + k);
    Complex<V> high = reversed(load_points<V>(mirror));
    untangle_pair(low, high, lane_roots.times(roots.at<Lane<V>>(k)), half);
    store_points(z + k, low);
    store_points(mirror, reversed(high));
  }
  return k;
}

// The steps around that transform. E is a vector of T, or with a fold T itself.
template <class E, class T>
class Transform {
 public:
  // With a `source`, the fold reads its points there, and `data` starts undefined.
  Transform(const FftPlan& plan, std::byte* data, std::byte* spare, std::byte* source = nullptr)
      : plan_(plan), z_(reinterpret_cast<Complex<E>*>(data)), spare_(spare), source_(source) {}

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

  // Untangles straight into the powers, which saves a pass over the spectra.
  [[gnu::noinline]] void run_to_powers() const {
    auto* powers = reinterpret_cast<E*>(spare_);
    const Complex<E>* z = z_;
    const size_t size = plan_.size;
    if (size == plan_.n) {
      run();
#pragma GCC unroll 1
      for (size_t k = 0; 2 * k < size; ++k) powers[k] = z[k].power();
      return;
    }
    complex();
    z_[size] = z[0];
    const auto* roots = reinterpret_cast<const Complex<T>*>(plan_.real_table);
    const E half = opaque(T{0.5}) - E{};
#pragma GCC unroll 1
    for (size_t k = 0; 2 * k <= size; ++k) {
      Complex<E> low = z[k];
      Complex<E> high = z[size - k];
      untangle_pair(low, high, roots[k], half);
      powers[k] = low.power();
      powers[size - k] = high.power();
    }
  }

 private:
  static constexpr bool kIsFolded = std::is_same_v<E, T>;

  [[gnu::noinline]] void smooth() const {
    if constexpr (kIsFolded) {
      auto* data = reinterpret_cast<std::byte*>(z_);
      std::byte* middle = source_ != nullptr ? data : spare_;
      run_fold_step(*plan_.fold, true, middle, source_ != nullptr ? source_ : data);
      run_fold_step(*plan_.fold, false, data, middle);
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

  [[gnu::noinline]] void untangle() const {
    const auto* table = reinterpret_cast<const Complex<T>*>(plan_.real_table);
    const UnitRoots roots = plan_.real_roots;
    const E half = opaque(T{0.5}) - E{};
    size_t k = 1;
    if constexpr (kIsFolded) k = untangle_neighbours<Vec<T>>(z_, plan_.size, roots);
#pragma GCC unroll 1
    for (Complex<E>*low = z_ + k, *high = z_ + plan_.size - k; low <= high; ++low, --high, ++k) {
      if constexpr (kIsFolded) {
        untangle_pair(*low, *high, roots.at<T>(k), half);
      } else {
        untangle_pair(*low, *high, table[k], half);
      }
    }
  }

  const FftPlan& plan_;
  Complex<E>* z_;
  std::byte* spare_;
  std::byte* source_;
};

}  // namespace

void transform_group(const FftPlan& plan, std::byte* data, std::byte* spare) {
  with_vector(plan.dtype, [&]<class V>(V) {
    using T = Lane<V>;
    plan.fold == nullptr ? Transform<V, T>(plan, data, spare).run()
                         : Transform<T, T>(plan, data, spare).run();
  });
}

void transform_to_powers(const FftPlan& plan, std::byte* data, std::byte* powers) {
  with_vector(plan.dtype, [&]<class V>(V) { Transform<V, Lane<V>>(plan, data, powers).run_to_powers(); });
}

void transform_block(const FftPlan& plan, std::byte* scratch, const LineSet& to, const LineSet& from,
                     size_t lines, DType from_dtype, const Converter& converter) {
  const LaneGroups block{scratch, plan.pitch, plan.lanes, width_of(plan.dtype)};
  // A long line would leave the cache with each copy. So where nothing comes before its fold, that goes from
  // the source straight to the target.
  const bool starts_with_fold = plan.fold != nullptr && plan.padded == plan.size &&
                                plan.kind == (plan.size == plan.n ? FftKind::Forward : FftKind::RealForward);
  if (starts_with_fold && from_dtype == plan.dtype && from.points == plan.n && from.is_dense(block.width) &&
      to.is_dense(block.width)) {
    return with_vector(plan.dtype, [&]<class V>(V) {
      Transform<Lane<V>, Lane<V>>(plan, to.data, nullptr, from.data).run();
    });
  }
  const size_t groups = divide_up(lines, plan.lanes);
  std::byte* spare = scratch + groups * plan.pitch;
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
