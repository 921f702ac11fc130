#include "bindings/call.h"

#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "core/error.h"
#include "kernels/threads/pool.h"
#include "ops/copy.h"

namespace tensorlane::bindings {
namespace {

// The argument tape is the number of cells, where the position of each one's record is listed, and then the
// arguments, which end where that list starts.
constexpr size_t kTapePrefix = 2;

// Calls are synchronous and never nest, so one set of tapes serves them all.
constinit Slot* arguments = nullptr;
constinit std::vector<Slot> results;
constinit std::vector<Storage> handed_over;
constinit std::array<char, 768> error_text{};
constinit size_t error_length = 0;
constinit ErrorCode error_code{};
constinit bool has_lost_work = false;

Slot slot_of(const void* address) { return static_cast<Slot>(reinterpret_cast<uintptr_t>(address)); }

Slot* cell_positions() { return arguments + static_cast<size_t>(arguments[1]); }

void append_bytes(const void* bytes, size_t count) {
  const size_t start = results.size();
  results.resize(start + (count + sizeof(Slot) - 1) / sizeof(Slot));
  if (count > 0) std::memcpy(results.data() + start, bytes, count);
}

// The cell of the call that lends this storage.
const CellRecord* lender_of(const Storage& storage) {
  if (storage.is_owned()) return nullptr;
  for (const Slot position : std::span(cell_positions(), static_cast<size_t>(arguments[0]))) {
    auto& cell = *reinterpret_cast<CellRecord*>(arguments + static_cast<size_t>(position));
    if (bytes_of(cell) == storage.data()) return &cell;
  }
  return nullptr;
}

// The lists that outlive a call get their usual room before it starts. Allocated after a large result, they
// would go on splitting the heap when that is gone.
void reset_results() {
  constexpr size_t kUsualSlots = 4096;
  if (results.capacity() != kUsualSlots) {
    results = std::vector<Slot>();
    handed_over = std::vector<Storage>();
    handed_over.reserve(16);
    results.reserve(kUsualSlots);
  }
  results.clear();
  results.push_back(0);
}

uint32_t record_error(ErrorCode code, std::string_view message) {
  handed_over.clear();
  error_code = code;
  error_length = message.copy(error_text.data(), error_text.size());
  return 0;
}

}  // namespace

Value Call::arg(size_t position, std::string_view name) const {
  const Slot* end = cell_positions();
  Slot* at = arguments + kTapePrefix;
  for (; position > 0 && at < end; --position) at = Value(at, name).end();
  return {at < end ? at : nullptr, name};
}

// On the result tape a value has no length, since JavaScript reads all of it in order.
void Call::begin(Tag tag, std::initializer_list<Slot> payload) {
  results.push_back(static_cast<Slot>(tag));
  for (const Slot slot : payload) results.push_back(slot);
}

void Call::give(const Tensor& t) {
  const Storage& storage = t.storage();
  const auto size = static_cast<Slot>(storage.size());
  if (const CellRecord* cell = lender_of(storage)) {
    begin(Tag::Tensor, {static_cast<Slot>(Origin::Argument), cell->index});
  } else if (storage.size() <= kTinyBytes) {
    begin(Tag::Tensor, {static_cast<Slot>(Origin::Tiny), size});
    append_bytes(storage.data(), storage.size());
  } else {
    const bool is_taken = !storage.is_sole_owner() &&
                          std::ranges::find(handed_over, storage.data(), &Storage::data) != handed_over.end();
    // A block can have only one cell as its keeper.
    if (is_taken || !storage.is_owned()) return give(clone(t));
    begin(Tag::Tensor, {static_cast<Slot>(Origin::Heap), slot_of(storage.data()), size});
    handed_over.push_back(storage);
  }
  give_layout(t.info());
}

void Call::give(const Scalar& value) {
  if (value.dtype() == DType::Float64) return begin(Tag::Number, {value.real()});
  if (value.dtype() == DType::Bool) return begin(Tag::Boolean, {value.real()});
  const uint64_t bits = value.integer_bits();
  const Slot high = static_cast<Slot>(bits >> 32) - (value.real() < 0 ? 0x1p32 : 0);
  begin(Tag::BigInt, {high, static_cast<Slot>(bits & UINT32_MAX)});
}

void Call::give(const Dims& dims) {
  give_list(dims.rank());
  for (const int64_t value : dims) give(static_cast<double>(value));
}

void Call::give_string(std::string_view text) {
  begin(Tag::String, {static_cast<Slot>(text.size())});
  append_bytes(text.data(), text.size());
}

void Call::give_layout(const TensorInfo& info) {
  begin(Tag::Layout, {0});
  const size_t start = results.size();
  write_layout(results, info);
  results[start - 1] = static_cast<Slot>(results.size() - start);
}

void Call::give_undefined() { begin(Tag::Undefined, {}); }

void Call::give_unless(const std::optional<Tensor>& out, const Tensor& result) {
  if (out) return give_undefined();
  give(result);
}

// The dtype, the address and the size of the elements, and a block for JavaScript to release afterwards.
void Call::give_array(const Tensor& t) {
  const bool is_lent = lender_of(t.storage()) != nullptr;
  if (!is_lent && !t.storage().is_owned()) return give_array(clone(t));
  begin(Tag::Array, {static_cast<Slot>(t.dtype()), slot_of(t.bytes()),
                     static_cast<Slot>(t.info().byte_size()), is_lent ? 0 : slot_of(t.storage().data())});
  if (!is_lent) handed_over.push_back(t.storage());
}

void Call::give_list(size_t count) { begin(Tag::List, {static_cast<Slot>(count)}); }

Record Call::give_record() {
  begin(Tag::Record, {0});
  return {*this, results.size() - 1};
}

Call& Record::operator[](Key key) const {
  ++results[count_slot_];
  results.push_back(static_cast<Slot>(reinterpret_cast<uintptr_t>(key.text.data())));
  results.push_back(static_cast<Slot>(key.text.size()));
  return call_;
}

uint32_t dispatch(Handler handler) {
  // Nothing may escape: an exception that leaves wasm leaks the stack that it was using.
  try {
    reset_results();
    Call call;
    handler(call);
    if (results.size() == 1) call.give_undefined();
    results[0] = static_cast<Slot>(results.size());
  } catch (const Error& error) {
    return record_error(error.code(), error.what());
  } catch (const kernels::LostWork&) {
    has_lost_work = true;
    return record_error({}, "");
  } catch (const std::exception&) {
    // The standard library throws only for want of room: bad_alloc, or length_error.
    return record_error(ErrorCode::OutOfMemory, "out of memory");
  }
  for (Storage& storage : handed_over) std::move(storage).detach();
  handed_over.clear();
  return reinterpret_cast<uintptr_t>(results.data());
}

uint32_t resize_tape(uint32_t slots) {
  void* resized = slots < SIZE_MAX / sizeof(Slot) ? std::realloc(arguments, slots * sizeof(Slot)) : nullptr;
  if (resized != nullptr) arguments = static_cast<Slot*>(resized);
  return reinterpret_cast<uintptr_t>(resized);
}

bool take_lost_work() { return std::exchange(has_lost_work, false); }

ErrorCode last_error_code() { return error_code; }

std::string_view last_error_text() { return {error_text.data(), error_length}; }

}  // namespace tensorlane::bindings
