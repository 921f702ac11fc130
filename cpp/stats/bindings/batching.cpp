#include "stats/batching.h"

#include "bindings/call.h"
#include "bindings/operand.h"

namespace tensorlane::bindings {
namespace {

using namespace stats;

void bind_one_hot(Call& call) {
  const DType dtype = call.arg(2, "options").options({"dtype"})["dtype"].dtype(DType::Float32);
  call.give(one_hot(tensor_or_values(call.arg(0, "indices"), DType::Int64), call.arg(1, "classes").integer(),
                    dtype));
}

void bind_meshgrid(Call& call) {
  std::vector<Tensor> lines;
  for (const Value& line : call.arg(0, "the list").list())
    lines.push_back(tensor_or_values(line, dtype_of_first(line)));
  const Value indexing = call.arg(1, "options").options({"indexing"})["indexing"];
  const std::vector<Tensor> grids = meshgrid(lines, indexing.choice(kIndexingNames, Indexing::Cartesian));
  call.give_list(grids.size());
  for (const Tensor& grid : grids) call.give(grid);
}

// That in which the tensors meet, or without any that of the first plain value.
DType dtype_of_sequences(const std::vector<Value>& entries) {
  std::optional<DType> common;
  std::optional<DType> plain;
  for (const Value& entry : entries) {
    if (entry.is(Tag::Tensor) || entry.is(Tag::Array)) {
      const Tensor sequence = reals_of(entry);
      sequence.require_computable();
      common = promote(common.value_or(DType::Bool), sequence.dtype());
    } else if (!plain && entry.nesting() != Shape{0}) {
      plain = dtype_of_first(entry);
    }
  }
  return common.value_or(plain.value_or(DType::Float32));
}

void bind_pad_sequences(Call& call) {
  const std::vector<Value> entries = call.arg(0, "the list").list();
  const Value options = call.arg(1, "options").options({"value", "side", "length", "dtype"});
  const DType dtype = options["dtype"].is_given() ? options["dtype"].dtype() : dtype_of_sequences(entries);
  std::vector<Tensor> sequences;
  sequences.reserve(entries.size());
  for (const Value& entry : entries) sequences.push_back(tensor_or_values(entry, dtype));
  const PaddedBatch batch =
      pad_sequences(sequences, dtype, options["value"].is_given() ? options["value"].scalar() : 0,
                    options["side"].choice(kSideNames, Side::Right), options["length"].optional_integer());
  const Record result = call.give_record();
  result["values"].give(batch.values);
  result["mask"].give(batch.mask);
}

}  // namespace

EMSCRIPTEN_BINDINGS(batching) {
  expose<bind_one_hot>("oneHot");
  expose<bind_meshgrid>("meshgrid");
  expose<bind_pad_sequences>("padSequences");
}

}  // namespace tensorlane::bindings
