#pragma once

// Ops that only move elements see them as plain words of their width, whatever they mean.

#include "core/tensor.h"

namespace tensorlane {

// Refuses packed dtypes, whose elements have no address.
void require_movable(DType dtype);

// A view of the same elements without quantization. Strings show as the uint64 that locate their text.
Tensor words_of(const Tensor& t);

// A tensor of the dtype of `source` from a row-major arrangement of its words_of(). A zero word is a zero, or
// an empty string.
Tensor from_words(const Tensor& words, const Tensor& source);

}  // namespace tensorlane
