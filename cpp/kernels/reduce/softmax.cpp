#include "kernels/reduce/softmax.h"

#include <numeric>

#include "kernels/elementwise/math/exponential.h"
#include "kernels/elementwise/math/logarithm.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class V, size_t N>
void run_shifted_exp(const MapRun& run) {
  auto [out, in, advance, groups, context] = run;
  for (; groups > 0; --groups, in[0] += advance[0], in[1] += advance[1]) {
#pragma GCC unroll 1
    for (size_t at = 0; at < kGroup * sizeof(Lane<V>); at += 16 * N, out += 16 * N) {
      V x[N];
      for (size_t i = 0; i < N; ++i) x[i] = load<V>(in[0] + at + 16 * i) - load<V>(in[1] + at + 16 * i);
      math::exp_each(x);
      for (size_t i = 0; i < N; ++i) store(out + 16 * i, x[i]);
    }
  }
}

// `count` is whole groups.
[[gnu::noinline]] void shifted_exp(float* to, const float* values, const float* shifts, size_t count) {
  constexpr size_t kGroupBytes = kGroup * sizeof(float);
  run_shifted_exp<F32, 4>(
      {reinterpret_cast<std::byte*>(to),
       {reinterpret_cast<const std::byte*>(values), reinterpret_cast<const std::byte*>(shifts)},
       {kGroupBytes, kGroupBytes},
       count / kGroup,
       nullptr});
}

[[gnu::noinline]] F32 log_of(F32 x) { return math::log(x); }

// Dense rows without gaps.
FoldRun fold_run(float* totals, const float* values, size_t rows, size_t columns) {
  return {reinterpret_cast<const std::byte*>(values), static_cast<ptrdiff_t>(columns * sizeof(float)), rows,
          columns, reinterpret_cast<std::byte*>(totals)};
}

// Row sums in the order that a reduction keeps.
class RowAdder {
 public:
  void operator()(float* totals, const float* values, size_t rows, size_t length) const {
    if (length <= kLongestLine) return along_(fold_run(totals, values, rows, length));
    const size_t blocks = length / kLongestLine;
    const size_t rest = length % kLongestLine;
    for (; rows > 0; --rows, values += length) {
      float parts[kLongestLine];
      along_(fold_run(parts, values, blocks, kLongestLine));
      if (rest > 0) parts[blocks] = sum_of_line(values + length - rest, rest);
      *totals++ = sum_of_line(parts, blocks + (rest > 0 ? 1 : 0));
    }
  }

 private:
  [[gnu::noinline]] float sum_of_line(const float* values, size_t length) const {
    if (length <= kShortLine) return std::accumulate(values, values + length, 0.0F);
    float total = 0;
    along_(fold_run(&total, values, 1, length));
    return total;
  }

  FoldKernel along_ = fold_kernels(Fold::Sum, DType::Float32).along;
};

// These maxima are quicker than a reduction's, and may be wrong for a row with a NaN. Its sum is NaN anyway.
TL_INLINE F32 highest_in_group(const float* group) {
  return max(max(load<F32>(group), load<F32>(group + 4)), max(load<F32>(group + 8), load<F32>(group + 12)));
}

TL_INLINE float highest_lane(F32 four) {
  const F32 two = max(four, shuffle<2, 3, 0, 1>(four, four));
  return std::max(two[0], two[1]);
}

float highest_in_row(const float* row, size_t length) {
  F32 highest = highest_in_group(row + length - kGroup);
  for (size_t at = 0; at < length - kGroup; at += kGroup) highest = max(highest, highest_in_group(row + at));
  return highest_lane(highest);
}

// The last group overlaps the one before it, and is read first in case the work is done in place.
template <class Function>
TL_INLINE void map_row(float* to, const float* from, size_t length, Function function) {
  F32 last[4];
  std::memcpy(last, from + length - kGroup, sizeof last);
  for (size_t at = 0; at < length - kGroup; at += kGroup) {
    for (size_t i = 0; i < kGroup; i += 4) store(to + at + i, function(load<F32>(from + at + i)));
  }
  for (size_t i = 0; i < 4; ++i) store(to + length - kGroup + 4 * i, function(last[i]));
}

// Writes e^(from - shift). The arithmetic leaves time to fetch another row, whose maximum it returns.
float shifted_exp_row(float* to, const float* from, size_t length, float shift, const float* other) {
  const size_t last = length - kGroup;
  float last_group[kGroup];
  std::memcpy(last_group, from + last, sizeof last_group);
  const F32 shifts = splat<F32>(shift);
  F32 highest = load<F32>(other);
  for (size_t at = 0;; at = std::min(at + kGroup, last)) {
    highest = max(highest, highest_in_group(other + at));
    const float* group = at == last ? last_group : from + at;
    F32 x[4];
    for (size_t i = 0; i < 4; ++i) x[i] = load<F32>(group + 4 * i) - shifts;
    math::exp_each(x);
    for (size_t i = 0; i < 4; ++i) store(to + at + 4 * i, x[i]);
    if (at == last) return highest_lane(highest);
  }
}

// Each step of a row waits for the one before, so short rows take each step together, in batches this large.
constexpr size_t kBatchElements = 1024;

void softmax_batches(float* to, const float* from, size_t rows, size_t length, bool is_log) {
  const RowAdder add_rows;
  const size_t batch = std::max<size_t>(kBatchElements / length, 1);
  float shifts[kBatchElements / kShortLine];
  float next_shifts[kBatchElements / kShortLine];
  float totals[kBatchElements / kShortLine];
  for (size_t row = 0; row < std::min(batch, rows); ++row)
    next_shifts[row] = highest_in_row(from + row * length, length);

  for (size_t now = 0; rows > 0; rows -= now) {
    now = std::min(batch, rows);
    for (size_t row = 0; row < now; ++row) {
      const size_t ahead = row + batch < rows ? row + batch : row;
      shifts[row] = next_shifts[row];
      next_shifts[row] =
          shifted_exp_row(to + row * length, from + row * length, length, shifts[row], from + ahead * length);
    }
    add_rows(totals, to, now, length);
    for (size_t row = 0; row < now; ++row, to += length, from += length) {
      const F32 shift = splat<F32>(shifts[row]);
      const F32 total = splat<F32>(totals[row]);
      if (is_log) {
        map_row(to, from, length, [=, log_total = log_of(total)](F32 x) { return x - shift - log_total; });
      } else {
        map_row(to, to, length, [share = 1 / total](F32 x) { return x * share; });
      }
    }
  }
}

template <bool IsLog>
void softmax_columns(const LineBlock& block) {
  auto* values = reinterpret_cast<float*>(block.values);
  const size_t rows = block.rows;
  const size_t columns = block.columns;
  float highest[kMostBlockLines];
  float totals[kMostBlockLines];
  float spare[IsLog ? StagingBlock::kCapacity : 1];
  float* powers = IsLog ? spare : values;
  fold_kernels(Fold::Max, DType::Float32).across(fold_run(highest, values, rows, columns));
  for (size_t at = 0; at < rows * columns; at += columns)
    shifted_exp(powers + at, values + at, highest, columns);
  fold_kernels(Fold::Sum, DType::Float32).across(fold_run(totals, powers, rows, columns));
  for (size_t column = 0; column < columns; column += 4) {
    const F32 shift = load<F32>(highest + column);
    const F32 total = load<F32>(totals + column);
    const F32 scale = IsLog ? log_of(total) : 1 / total;
    for (size_t at = column; at < rows * columns; at += columns) {
      const F32 x = load<F32>(values + at);
      store(values + at, IsLog ? x - shift - scale : x * scale);
    }
  }
}

}  // namespace

MapKernel shifted_exp_kernel(DType dtype) {
  return dtype == DType::Float32 ? run_shifted_exp<F32, 4> : run_shifted_exp<F64, 1>;
}

LineTask short_softmax_task(bool is_log) {
  return {is_log ? softmax_columns<true> : softmax_columns<false>, DType::Float32, kGroup, 8};
}

void softmax_rows(float* to, const float* from, size_t rows, size_t length, bool is_log) {
  const auto run = [&](int64_t begin, int64_t end, int /*thread*/) {
    const size_t first = static_cast<size_t>(begin) * length;
    softmax_batches(to + first, from + first, static_cast<size_t>(end - begin), length, is_log);
  };
  parallel_for(static_cast<int64_t>(rows), grain_for(8 * static_cast<int64_t>(length)), run);
}

}  // namespace tensorlane::kernels
