#pragma once

// safetensors: the length of a JSON header as a uint64, that header, and the elements of all tensors. The
// host parses and writes the JSON.

#include <optional>
#include <string>
#include <string_view>

#include "io/read_plan.h"

namespace tensorlane::io {

// From the first bytes of a file of `size`.
HeaderPlace locate_safetensors_header(std::string_view head, int64_t size);

// Refuses a header that is not UTF-8, or whose JSON would take far more memory than its text: by its nesting,
// or with more than `most_entries` tensors and other values. It is not parsed, so it may still be damaged.
void screen_safetensors_header(std::string_view json, int64_t most_entries);

// What the header says of one tensor. Offsets count from the header's end.
struct SafetensorEntry {
  double dtype;  // A position in the list of names.
  double elements;
  double start;
  double end;
};

struct SafetensorsFault {
  std::optional<size_t> entry;  // The one at fault, unless it is the file's size.
  std::string cause;
};

// Each range must have the size that its dtype and shape take, also for a dtype that we lack. As in the
// reference reader, together they must cover the data exactly, so that a file can hide nothing. `entries` is
// float64, with a SafetensorEntry in each row.
std::optional<SafetensorsFault> find_safetensors_fault(std::span<const std::string_view> dtypes,
                                                       const Tensor& entries, int64_t data_bytes);

// Refuses a dtype or a rank that no tensor has.
StoredArray stored_safetensor(std::string_view dtype, std::span<const int64_t> shape);

// The format's name for a dtype. Refuses one that it lacks.
std::string_view safetensors_name(DType dtype);

// What precedes the elements: the length, and the JSON with padding that aligns them.
Tensor safetensors_header(std::string_view json);

}  // namespace tensorlane::io
