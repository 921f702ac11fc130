#include "linalg/batch.h"

#include <vector>

#include "core/error.h"
#include "core/views.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/pieces.h"

namespace tensorlane::linalg {
namespace {

constexpr size_t kMostMatrices = 4;

Shape with_matrix(Shape batch, int64_t rows, int64_t columns) {
  batch.push_back(rows);
  batch.push_back(columns);
  return batch;
}

// On dense float64 operands of `count` matrices each. Returns the position of the first fault, or `count`.
int64_t run_kernel(const BatchTask& task, const std::vector<Tensor>& operands, int64_t count) {
  std::array<kernels::Matrix, kMostMatrices> firsts{};
  for (size_t k = 0; k < operands.size(); ++k) {
    const Tensor& t = operands[k];
    firsts[k] = {t.data<double>(), static_cast<size_t>(rows_of(t)), static_cast<size_t>(columns_of(t))};
  }
  const int64_t rows = rows_of(operands[0]);
  const int64_t columns = columns_of(operands[0]);
  const Tensor work = Tensor::empty(DType::Float64, {kernels::thread_count(), task.work});
  const Storage outcomes = Storage::allocate(count);
  bool* const succeeded = outcomes.as<bool>();
  auto* const scratch = work.data<double>();
  const int64_t grain = kernels::grain_for(rows * columns * (std::min(rows, columns) + 16));
  kernels::parallel_for(count, grain, [&](int64_t begin, int64_t end, int thread) {
    std::array own = firsts;
    for (auto i = static_cast<size_t>(begin); i < static_cast<size_t>(end); ++i) {
      for (size_t k = 0; k < operands.size(); ++k) own[k].data = firsts[k][i * own[k].rows];
      succeeded[i] = task.kernel(own.data(), scratch + thread * task.work, task.parameter);
    }
  });
  return std::find(succeeded, succeeded + count, false) - succeeded;
}

}  // namespace

Tensor matrices(const Tensor& t) {
  t.require_computable();
  if (t.rank() < 2)
    fail(ErrorCode::Shape, "expected matrices of shape [..., rows, columns], got {}", t.shape());
  return t;
}

Tensor square_matrices(const Tensor& t) {
  if (rows_of(matrices(t)) != columns_of(t))
    fail(ErrorCode::Shape, "the matrices must be square, got shape {}", t.shape());
  return t;
}

Shape batch_of(const Tensor& t) { return Shape(std::span(t.shape().begin(), t.shape().end() - 2)); }

Tensor transposed(const Tensor& t) { return t.view(views::swap_axes(t.info(), -1, -2)); }
Tensor as_column(const Tensor& t) { return t.view(views::expand_dims(t.info(), {-1})); }
Tensor as_vector(const Tensor& t) { return t.view(views::select(t.info(), -1, 0)); }

Tensor widest_way(const Tensor& t) { return rows_of(matrices(t)) < columns_of(t) ? t : transposed(t); }

Tensor empty_matrices(DType dtype, Shape batch, int64_t rows, int64_t columns) {
  return Tensor::empty(dtype, with_matrix(batch, rows, columns));
}

void map_matrices(const BatchTask& task, std::initializer_list<Tensor> inputs,
                  std::initializer_list<Tensor> outputs) {
  if (std::ranges::all_of(outputs, [](const Tensor& t) { return t.size() == 0; })) return;
  const Shape batch = batch_of(*outputs.begin());
  int64_t elements = 0;
  for (const auto& side : {inputs, outputs}) {
    for (const Tensor& t : side) elements += rows_of(t) * columns_of(t);
  }
  for (Pieces piece = whole_items(batch, 8 * elements); piece; piece.next()) {
    std::vector<Tensor> operands;
    for (const Tensor& t : inputs) {
      const Tensor spread =
          t.view(views::broadcast_to(t.info(), with_matrix(batch, rows_of(t), columns_of(t))));
      operands.push_back(astype(piece.of(spread), DType::Float64));
    }
    for (const Tensor& t : outputs)
      operands.push_back(empty_matrices(DType::Float64, piece.shape, rows_of(t), columns_of(t)));
    const int64_t count = checked_count(piece.shape);
    const int64_t fault = run_kernel(task, operands, count);
    if (fault < count) {
      const Dims place = index_at(piece.elements_before + fault, batch);
      fail(ErrorCode::InvalidArgument, "the matrix {}{}", batch.empty() ? "" : format("at {} ", {place}),
           task.fault);
    }
    const Tensor* result = &operands[inputs.size()];
    for (const Tensor& t : outputs) cast_into(piece.of(t), *result++);
  }
}

}  // namespace tensorlane::linalg
