#pragma once

// safetensors: the length of a JSON header as a uint64, that header, and the elements of all tensors. The
// host parses and writes the JSON.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_elements.h"

namespace tensorlane::io {

// From the first bytes of a file of `size`.
HeaderPlace locate_safetensors_header(std::string_view head, int64_t size);

// Offsets count from the end of the header.
struct ByteRange {
  int64_t start;
  int64_t end;
};

struct SafetensorEntry {
  std::string_view dtype;
  std::vector<int64_t> shape;
  ByteRange range;
};

// Refuses a range of another size than the dtype and shape take, also for a dtype that we lack.
void check_safetensor(const SafetensorEntry& entry);

// Refuses a dtype or a rank that no tensor has.
ElementFormat safetensor_format(const SafetensorEntry& entry);

struct CoverageFault {
  std::optional<size_t> range;  // The one at fault, unless it is the file's size.
  std::string cause;
};

// As in the reference reader, the tensors must cover the data exactly, so that a file can hide nothing.
// `ranges` is float64 [n, 2].
std::optional<CoverageFault> find_coverage_fault(const Tensor& ranges, int64_t data_bytes);

// The format's name for a dtype. Refuses one that it lacks.
std::string_view safetensors_name(DType dtype);

// What precedes the elements: the length, and the JSON with padding that aligns them.
Tensor safetensors_header(std::string_view json);

}  // namespace tensorlane::io
