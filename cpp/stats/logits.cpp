#include "stats/logits.h"

#include <cfloat>

#include "core/error.h"
#include "core/views.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/pieces.h"
#include "stats/checks.h"
#include "stats/draws.h"

namespace tensorlane::stats {
namespace {

void require_valid(const LogitRules& rules) {
  const auto require = [](const char* name, double value, double low, double high, const char* range) {
    if (!(value >= low && value <= high))
      fail(ErrorCode::InvalidArgument, "{} must be {}, got {}", name, range, value);
  };
  require("repetitionPenalty", rules.repetition_penalty, FLT_MIN, FLT_MAX, "positive and finite");
  if (rules.temperature != 0)
    require("temperature", rules.temperature, FLT_MIN, FLT_MAX, "0, or positive and finite");
  require("topK", static_cast<double>(rules.top_k), 0, kMaxCount, "at least 0");
  require("topP", rules.top_p, 0, 1, "from 0 to 1");
  require("minP", rules.min_p, 0, 1, "from 0 to 1");
}

// With a line for each row.
Tensor history_of(const std::optional<Tensor>& previous, const LogitRules& rules, Shape rows,
                  int64_t tokens) {
  if (!previous && rules.repetition_penalty != 1)
    fail(ErrorCode::InvalidArgument, "repetitionPenalty needs the tokens so far, as previous");
  const Tensor given = previous ? *previous : Tensor::empty(DType::Int32, {0});
  given.require_computable();
  require_below(given, tokens, "previous");
  rows.push_back(given.rank() > 0 ? given.shape().back() : 1);
  return given.view(views::broadcast_to(given.info(), rows));
}

// With a seed it gives the draws, and without one the scores.
Tensor process(const Tensor& logits, const LogitRules& rules, const std::optional<Tensor>& previous,
               std::optional<uint64_t> seed) {
  const Shape rows = rows_of(logits, "the logits");
  require_valid(rules);
  const auto tokens = static_cast<size_t>(logits.shape().back());
  const Tensor history = history_of(previous, rules, rows, logits.shape().back());
  const auto length = static_cast<size_t>(history.shape().back());
  Tensor result = seed ? Tensor::empty(DType::Int32, rows) : Tensor::empty(DType::Float32, logits.shape());
  const int64_t scratch_bytes = kernels::LogitFilter::scratch_bytes(tokens, rules);
  const Storage scratch = Storage::allocate(scratch_bytes * kernels::thread_count());

  for (Pieces piece = whole_items(rows, 4 * (logits.shape().back() + history.shape().back()) + 9); piece;
       piece.next()) {
    const int64_t count = checked_count(piece.shape);
    const Tensor scores = contiguous_as(piece.of(logits), DType::Float32);
    const Tensor seen = contiguous_as(piece.of(history), DType::Int32);
    const Tensor shares = uniforms(seed.value_or(0), piece.elements_before, {seed ? count : 0});
    const Storage outcomes = Storage::allocate(count);
    bool* const is_sound = outcomes.as<bool>();
    const int64_t grain = kernels::grain_for(8 * logits.shape().back() + 100);
    kernels::parallel_for(count, grain, [&](int64_t begin, int64_t end, int thread) {
      kernels::LogitFilter filter(tokens, rules, scratch.data() + thread * scratch_bytes);
      for (auto i = static_cast<size_t>(begin); i < static_cast<size_t>(end); ++i) {
        is_sound[i] =
            filter.apply(scores.data<float>() + i * tokens, {seen.data<int32_t>() + i * length, length});
        if (!is_sound[i]) continue;
        const size_t row = static_cast<size_t>(piece.elements_before) + i;
        if (seed) {
          result.data<int32_t>()[row] = filter.draw(shares.data<double>()[i]);
        } else {
          std::copy_n(filter.scores(), tokens, result.data<float>() + row * tokens);
        }
      }
    });
    if (const int64_t fault = std::find(is_sound, is_sound + count, false) - is_sound; fault < count) {
      fail(ErrorCode::InvalidArgument,
           "{} has NaN, Infinity, or nothing but -Infinity, after the penalty and temperature",
           row_name(piece.elements_before + fault, rows));
    }
  }
  return result;
}

}  // namespace

Tensor filter_logits(const Tensor& logits, const LogitRules& rules, const std::optional<Tensor>& previous) {
  return process(logits, rules, previous, std::nullopt);
}

Tensor sample_logits(const Tensor& logits, const LogitRules& rules, uint64_t seed,
                     const std::optional<Tensor>& previous) {
  return process(logits, rules, previous, seed);
}

}  // namespace tensorlane::stats
