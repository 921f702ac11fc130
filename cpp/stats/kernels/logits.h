#pragma once

// One row of float32 logits through Hugging Face's processors. Scores are penalised and divided in float32,
// as there. A token's weight is exp(score - highest), within 1.1 ULP, and weights add up in float64.

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlane::kernels {

// The defaults change nothing.
struct LogitRules {
  double repetition_penalty = 1;
  double temperature = 1;  // 0 keeps only the first of the highest scores.
  int64_t top_k = 0;
  double top_p = 1;
  double min_p = 0;
};

class LogitFilter {
 public:
  static int64_t scratch_bytes(size_t tokens, const LogitRules& rules);

  LogitFilter(size_t tokens, const LogitRules& rules, std::byte* scratch);

  // `previous` are in range. Returns false if a score is NaN or infinity, or all are minus infinity.
  bool apply(const float* logits, std::span<const int32_t> previous);

  // After apply(), with minus infinity for the tokens that were dropped.
  const float* scores() const { return scores_; }

  // After apply(): the token at which the running weight passes this share of the total, which is below 1.
  int32_t draw(double share);

 private:
  bool scale();
  void drop_below(const float* measures, float least);
  void keep_top_k();
  void keep_top_p();
  double weigh();

  size_t tokens_;
  size_t padded_;
  LogitRules rules_;
  float highest_ = 0;
  bool is_weighed_ = false;
  float* scores_;
  float* weights_;
  std::byte* spare_;
};

}  // namespace tensorlane::kernels
