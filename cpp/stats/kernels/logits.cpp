#include "stats/kernels/logits.h"

#include "kernels/elementwise/math/exponential.h"
#include "kernels/sort/sort.h"
#include "stats/kernels/nucleus.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr size_t kBlock = 16;

constexpr size_t padded(size_t tokens) { return (tokens + kBlock - 1) / kBlock * kBlock; }

bool limits_count(size_t tokens, const LogitRules& rules) {
  return rules.top_k > 0 && rules.top_k < static_cast<int64_t>(tokens);
}

SortRows descending(const float* scores, size_t tokens) {
  return {reinterpret_cast<const std::byte*>(scores), DType::Float32, tokens, true};
}

TL_INLINE double block_total(const float* weights) {
  F64 sums[4];
  for (size_t k = 0; k < 4; ++k) {
    const F32 four = load<F32>(weights + 4 * k);
    sums[k] = math::promote_low(four) + math::promote_high(four);
  }
  const F64 pair = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return pair[0] + pair[1];
}

}  // namespace

// The scores and the weights, and then what top-k or top-p needs.
int64_t LogitFilter::scratch_bytes(size_t tokens, const LogitRules& rules) {
  const int64_t row = 4 * static_cast<int64_t>(padded(tokens));
  int64_t spare = rules.top_p < 1 ? 2 * row + 8 * int64_t{kNucleusBuckets} : 0;
  if (limits_count(tokens, rules))
    spare =
        std::max(spare, rank_scratch_bytes(descending(nullptr, tokens), static_cast<size_t>(rules.top_k)));
  return 2 * row + spare;
}

LogitFilter::LogitFilter(size_t tokens, const LogitRules& rules, std::byte* scratch)
    : tokens_(tokens),
      padded_(padded(tokens)),
      rules_(rules),
      scores_(reinterpret_cast<float*>(scratch)),
      weights_(scores_ + padded_),
      spare_(reinterpret_cast<std::byte*>(weights_ + padded_)) {}

TL_SMALL bool LogitFilter::apply(const float* logits, std::span<const int32_t> previous) {
  std::fill(std::copy_n(logits, tokens_, scores_), scores_ + padded_, -INFINITY);
  const auto penalty = static_cast<float>(rules_.repetition_penalty);
  for (const int32_t token : previous)
    scores_[token] = logits[token] < 0 ? logits[token] * penalty : logits[token] / penalty;
  if (!scale()) return false;
  is_weighed_ = false;
  if (rules_.temperature == 0) {
    float* best = std::find(scores_, scores_ + tokens_, highest_);
    drop_below(scores_, INFINITY);
    *best = highest_;
    return true;
  }
  if (limits_count(tokens_, rules_)) keep_top_k();
  if (rules_.top_p < 1) keep_top_p();
  if (rules_.min_p > 0) {
    weigh();
    drop_below(weights_, static_cast<float>(rules_.min_p));
  }
  return true;
}

[[gnu::noinline]] bool LogitFilter::scale() {
  const F32 divisor = splat<F32>(rules_.temperature == 0 ? 1 : static_cast<float>(rules_.temperature));
  F32 highest = splat<F32>(-INFINITY);
  I32 are_below_infinity = splat<I32>(-1);
  float* const end = scores_ + padded_;
  for (float* at = scores_; at != end; at += 4) {
    const F32 scaled = load<F32>(at) / divisor;
    store(at, scaled);
    highest = max(highest, scaled);
    are_below_infinity &= scaled < INFINITY;
  }
  highest_ = std::max({highest[0], highest[1], highest[2], highest[3]});
  return !any(~are_below_infinity) && highest_ > -INFINITY;
}

[[gnu::noinline]] void LogitFilter::drop_below(const float* measures, float least) {
  float* const scores = scores_;
  for (size_t i = 0, end = padded_; i < end; i += 4)
    store(scores + i, select(load<F32>(measures + i) < least, splat<F32>(-INFINITY), load<F32>(scores + i)));
}

// Tokens that tie with the last place stay.
void LogitFilter::keep_top_k() {
  const auto count = static_cast<size_t>(rules_.top_k);
  auto* best = reinterpret_cast<int32_t*>(weights_);
  rank_rows(descending(scores_, tokens_), 0, 1, count, best, nullptr, spare_);
  drop_below(scores_, scores_[best[count - 1]]);
}

TL_SMALL void LogitFilter::keep_top_p() {
  const double total = weigh();
  // All the tokens that weigh so little cannot fill the share that is dropped. The highest always stays.
  const double negligible = std::min((1 - rules_.top_p) * total / static_cast<double>(tokens_), 1.0) * 0.999;
  auto* kept = reinterpret_cast<float*>(spare_);
  auto [lowest, spare_ties] = find_nucleus(
      scores_, weights_, padded_, rules_.top_p * total, static_cast<float>(negligible),
      reinterpret_cast<uint32_t*>(kept + padded_), kept, reinterpret_cast<double*>(kept + 2 * padded_));
  drop_below(scores_, lowest);
  // The first ties go, as after a stable ascending sort.
  for (float* at = scores_; spare_ties > 0; --spare_ties)
    *(at = std::find(at, scores_ + tokens_, lowest)) = -INFINITY;
}

// Gives the dropped tokens no weight, and returns the total. The exponentials are worked out only the first
// time.
[[gnu::noinline]] double LogitFilter::weigh() {
  const bool is_weighed = std::exchange(is_weighed_, true);
  const F32 highest = splat<F32>(highest_);
  const float* scores = scores_;
  double total = 0;
  for (float *at = weights_, *end = at + padded_; at != end; at += kBlock, scores += kBlock) {
    F32 block[4];
    I32 counts[4];
    for (size_t k = 0; k < 4; ++k) {
      block[k] = load<F32>(scores + 4 * k) - highest;
      // Less than this would give a subnormal weight, which is slow and changes no total.
      counts[k] = block[k] > constant<F32, -87>;
      block[k] = as<F32>(as<I32>(block[k]) & counts[k]);
    }
    if (is_weighed) {
      for (size_t k = 0; k < 4; ++k) block[k] = load<F32>(at + 4 * k);
    } else if (any(counts[0] | counts[1] | counts[2] | counts[3])) {
      math::exp_each(block);
    }
    for (size_t k = 0; k < 4; ++k) store(at + 4 * k, as<I32>(block[k]) & counts[k]);
    total += block_total(at);
  }
  return total;
}

int32_t LogitFilter::draw(double share) {
  const double goal = share * weigh();
  // These are the very sums that made the total, so some block passes the goal.
  double before = 0;
  size_t at = 0;
  for (; at + kBlock < padded_; at += kBlock) {
    const double after = before + block_total(weights_ + at);
    if (after > goal) break;
    before = after;
  }
  size_t token = at;
#pragma GCC unroll 1
  for (size_t i = at; i < at + kBlock && before <= goal; before += weights_[i++])
    token = weights_[i] > 0 ? i : token;
  return static_cast<int32_t>(token);
}

}  // namespace tensorlane::kernels
