#pragma once

// String tensors. An element is any run of bytes; a string_view of one lasts as long as the storage.

#include <span>
#include <string_view>
#include <vector>

#include "core/tensor.h"

namespace tensorlane {

// Copies `texts`, given in row-major order, whose count must be that of `shape`.
Tensor from_strings(std::span<const std::string_view> texts, const Shape& shape);

// The element at a row-major position, and all of them in that order.
std::string_view string_at(const Tensor& t, int64_t position);
std::vector<std::string_view> strings_of(const Tensor& t);

// Refuses an element that is not UTF-8, and so cannot be read as text.
void require_text(std::string_view element);

// `to` itself if its storage can take the text of `from`, else the same layout over a larger copy of the
// storage, which other views must be moved to if they are to see the write.
Tensor with_room_for(const Tensor& to, const Tensor& from);

// Appends the text of `from` to the storage of `to`, and gives strings of the shape of `from` that are valid
// there, as uint64 for the copy kernels to move.
Tensor append_text(const Tensor& to, const Tensor& from);

// Lets an op that only moves elements serve strings too: it runs on their ids instead.
class StringIds {
 public:
  // A row-major uint32 tensor of the shape of `strings`, which must outlive this object.
  Tensor encode(const Tensor& strings);

  // A new string tensor from any arrangement of the ids that encode() gave. Id 0 is the empty string.
  Tensor decode(const Tensor& ids) const;

 private:
  std::vector<std::string_view> texts_ = {""};
};

}  // namespace tensorlane
