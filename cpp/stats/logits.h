#pragma once

// A language model's scores for its next token, along the last axis.

#include <optional>

#include "core/tensor.h"
#include "stats/kernels/logits.h"

namespace tensorlane::stats {

using kernels::LogitRules;

// `previous` holds the tokens so far along its last axis, and broadcasts with the rows on the others.
// The result is float32, with minus infinity for the tokens that are dropped.
Tensor filter_logits(const Tensor& logits, const LogitRules& rules,
                     const std::optional<Tensor>& previous = std::nullopt);

// An int32 token for each row, drawn from the softmax of the same.
Tensor sample_logits(const Tensor& logits, const LogitRules& rules, uint64_t seed,
                     const std::optional<Tensor>& previous = std::nullopt);

}  // namespace tensorlane::stats
