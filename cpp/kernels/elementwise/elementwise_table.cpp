#include "kernels/elementwise/elementwise_table.h"

#include "kernels/elementwise/functors/arithmetic.h"
#include "kernels/elementwise/functors/comparison.h"
#include "kernels/elementwise/functors/logic.h"
#include "kernels/elementwise/functors/math.h"
#include "kernels/loops/with_width.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;
using functors::Truth;

// Any non-zero byte is true.
template <class V>
TL_INLINE V load_operand(const std::byte* from) {
  if constexpr (std::is_same_v<V, Truth>) return min(load<Truth>(from), splat<Truth>(1));
  return load<V>(from);
}

template <class Functor, class V>
concept TakesSeveral = requires(V (&several)[1]) { Functor::apply_each(several); };

// A cheap functor is unrolled over the whole group. A dear one gains nothing by that, and its code is long.
template <class Functor, class V, ResultRule Rule, int Cost, size_t... K>
void run_functor(const MapRun& run) {
  constexpr size_t kVectors = kGroup / kLanes<V>;
  std::byte* out = run.out;
  std::array in = {run.in[K]...};
  const std::array advance = {run.advance[K]...};
  for (size_t left = run.groups; left > 0; --left) {
    if constexpr (Rule == ResultRule::Comparison) {
      Mask<V> masks[kVectors];
      for (size_t i = 0; i < kVectors; ++i)
        masks[i] = as<Mask<V>>(Functor::apply(load_operand<V>(in[K] + 16 * i)...));
      store(out, pack_masks(masks) & 1);
      out += kGroup;
    } else if constexpr (TakesSeveral<Functor, V>) {
      // Only float32 is worth the longer code.
      constexpr size_t kAtOnce = kVectors == 4 ? 4 : 1;
#pragma GCC unroll 1
      for (size_t at = 0; at < 16 * kVectors; at += 16 * kAtOnce) {
        V several[kAtOnce];
        for (size_t i = 0; i < kAtOnce; ++i) several[i] = load<V>(in[0] + at + 16 * i);
        Functor::apply_each(several);
        for (size_t i = 0; i < kAtOnce; ++i) store(out + at + 16 * i, several[i]);
      }
      out += 16 * kVectors;
    } else if constexpr (Cost <= 2 && kVectors <= 4) {
      for (size_t i = 0; i < kVectors; ++i)
        store<V>(out + 16 * i, Functor::apply(load_operand<V>(in[K] + 16 * i)...));
      out += 16 * kVectors;
    } else {
#pragma GCC unroll 1
      for (size_t at = 0; at < 16 * kVectors; at += 16)
        store<V>(out + at, Functor::apply(load_operand<V>(in[K] + at)...));
      out += 16 * kVectors;
    }
    ((in[K] += advance[K]), ...);
  }
}

template <class Functor, class V, ResultRule Rule, int Cost, size_t... K>
constexpr MapKernel kernel_for(std::index_sequence<K...> /*operands*/) {
  if constexpr (TakesSeveral<Functor, V> || requires { Functor::apply((static_cast<void>(K), V{})...); }) {
    return run_functor<Functor, V, Rule, Cost, K...>;
  }
  return nullptr;
}

template <class Functor, int Arity, ResultRule Rule, int Cost, class... V>
constexpr OpTraits make_row(std::string_view name) {
  return {
      name, Arity, Rule, Cost, {kernel_for<Functor, V, Rule, Cost>(std::make_index_sequence<Arity>{})...}};
}

#define TL_ROW(functor, name, arity, rule, cost) \
  make_row<functors::functor, arity, ResultRule::rule, cost, Truth, I32, I64, U64, F32, F64>(name),
constexpr std::array kOps = {TL_ELEMENTWISE_OPS(TL_ROW)};
#undef TL_ROW

// Doubles the lanes of a mask until they are `Width` bytes wide, selecting as it goes.
template <size_t Width, class M>
TL_INLINE void select_by(M is_false, std::byte* out, const std::byte* if_true, const std::byte* if_false) {
  if constexpr (sizeof(Lane<M>) == Width) {
    store(out, select(is_false, load<U8>(if_false), load<U8>(if_true)));
  } else {
    constexpr size_t kHalf = kLanes<M> / 2 * Width;
    select_by<Width>(widen_low(is_false), out, if_true, if_false);
    select_by<Width>(widen_high(is_false), out + kHalf, if_true + kHalf, if_false + kHalf);
  }
}

template <size_t Width>
void run_where(const MapRun& run) {
  const auto [out, in, advance, groups, context] = run;
  for (size_t i = 0; i < groups; ++i) {
    select_by<Width>(as<I8>(load<I8>(in[0] + i * advance[0]) == 0), out + i * kGroup * Width,
                     in[1] + i * advance[1], in[2] + i * advance[2]);
  }
}

}  // namespace

std::span<const OpTraits> elementwise_ops() { return kOps; }

MapKernel where_kernel(int width) {
  return with_width(width, []<class T>(T) { return &run_where<sizeof(T)>; });
}

}  // namespace tensorlane::kernels
