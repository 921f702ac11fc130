#include "linalg/einsum.h"

#include <bit>

#include "core/views.h"
#include "linalg/contraction_order.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/fold.h"
#include "ops/matmul.h"

namespace tensorlane::linalg {
namespace {

constexpr LabelSet bit(int64_t label) { return LabelSet{1} << label; }

// A tensor with an axis for each of its labels, in their order. None has extent 1.
struct Term {
  Tensor values;
  LabelSet labels;
};

// A view of `t`, whose axes have these labels. Axes of one label step together, which takes their diagonal.
Term term_of(const Tensor& t, const Dims& labels) {
  LabelSet set = 0;
  for (int axis = 0; axis < t.rank(); ++axis) set |= t.shape()[axis] == 1 ? 0 : bit(labels[axis]);
  TensorInfo info = t.info();
  info.shape = info.strides = Dims::filled(std::popcount(set), 0);
  for (int axis = 0; axis < t.rank(); ++axis) {
    if (t.shape()[axis] == 1) continue;
    const int place = std::popcount(set & (bit(labels[axis]) - 1));
    info.shape[place] = t.shape()[axis];
    info.strides[place] += t.strides()[axis];
  }
  return {t.view(std::move(info)), set};
}

// The labels of each set in turn.
Dims listed(std::initializer_list<LabelSet> sets) {
  Dims labels;
  for (LabelSet set : sets) {
    for (; set != 0; set &= set - 1) labels.push_back(std::countr_zero(set));
  }
  return labels;
}

// A view with an axis for each of `labels`, which has extent 1 if the term lacks it.
Tensor arranged(const Term& term, const Dims& labels) {
  TensorInfo info = term.values.info();
  info.shape = info.strides = Dims::filled(labels.rank(), 1);
  for (int axis = 0; axis < labels.rank(); ++axis) {
    if ((term.labels & bit(labels[axis])) == 0) continue;
    const int place = std::popcount(term.labels & (bit(labels[axis]) - 1));
    info.shape[axis] = term.values.shape()[place];
    info.strides[axis] = term.values.strides()[place];
  }
  return term.values.view(std::move(info));
}

class Contractor {
 public:
  Contractor(std::span<const int64_t> extents, DType work) : extents_(extents), work_(work) {}

  // Sums over the labels that are not `kept`.
  Term summed(const Term& term, LabelSet kept) const {
    const LabelSet dropped = term.labels & ~kept;
    if (dropped == 0) return term;
    const Dims labels = listed({term.labels});
    Dims axes;
    for (int axis = 0; axis < labels.rank(); ++axis) {
      if ((dropped & bit(labels[axis])) != 0) axes.push_back(axis);
    }
    const bool is_bool = work_ == DType::Bool;
    const DType total = is_bool || is_float(work_) || work_ == DType::UInt64 ? work_ : DType::Int64;
    const Tensor sums =
        fold(is_bool ? Fold::Max : Fold::Sum, term.values, AxisSet(term.values.shape(), axes), total);
    return term_of(contiguous_as(sums, work_), labels);
  }

  Term product(Term a, Term b, LabelSet kept) const {
    // The other is widened as it is read.
    Tensor& smaller = (a.values.size() < b.values.size() ? a : b).values;
    if (a.values.dtype() != work_ && b.values.dtype() != work_) smaller = astype(smaller, work_);
    const LabelSet shared = a.labels & b.labels;
    const LabelSet depth = shared & ~kept;
    if (depth == 0) {
      const Dims labels = listed({kept});
      return {elementwise(Op::Mul, {arranged(a, labels), arranged(b, labels)}), kept};
    }
    // The earlier labels make the rows, so that the last product tends to be the result as it lies.
    if (std::countr_zero(a.labels & ~shared) > std::countr_zero(b.labels & ~shared)) std::swap(a, b);
    const LabelSet batch = shared & kept;
    const LabelSet rows = a.labels & ~shared;
    const LabelSet columns = b.labels & ~shared;
    const Tensor products = matmul(as_matrices(a, batch, rows, depth), as_matrices(b, batch, depth, columns));
    const Dims labels = listed({batch, rows, columns});
    return term_of(reshape(products, shape_of(labels)), labels);
  }

  Shape shape_of(Dims labels) const {
    for (int64_t& label : labels) label = extents_[static_cast<size_t>(label)];
    return labels;
  }

 private:
  // Merging axes may copy, so those of the batch stay apart if the rank allows.
  Tensor as_matrices(const Term& term, LabelSet batch, LabelSet rows, LabelSet columns) const {
    Shape shape = shape_of(listed({batch}));
    if (shape.rank() + 2 > kMaxRank) shape = {checked_count(shape)};
    for (const LabelSet merged : {rows, columns}) shape.push_back(checked_count(shape_of(listed({merged}))));
    return reshape(arranged(term, listed({batch, rows, columns})), shape);
  }

  std::span<const int64_t> extents_;
  DType work_;
};

DType result_dtype(std::span<const Tensor> operands) {
  DType common = DType::Bool;
  bool are_bytes = operands.size() > 1;
  for (const Tensor& t : operands) {
    t.require_computable();
    // A float comes first, since it holds integers that have no dtype in common.
    if (is_float(t.dtype())) common = promote(common, t.dtype());
    are_bytes &= is_integer(t.dtype()) && bits_of(t.dtype()) == 8;
  }
  for (const Tensor& t : operands) common = promote(common, t.dtype());
  return are_bytes ? DType::Int32 : common;
}

}  // namespace

Tensor einsum(std::string_view equation, std::span<const Tensor> operands) {
  const auto [labels, extents, result_rank] = parse_equation(equation, operands);
  const DType dtype = result_dtype(operands);
  const LabelSet result = bit(result_rank) - 1;
  // Two 8-bit operands would give int32, so narrow integers work in that too. They wrap to the same in the
  // end.
  const bool is_narrow = dtype != DType::Bool && bits_of(dtype) < 32;
  const Contractor contractor(extents, is_narrow ? arithmetic_dtype(dtype) : dtype);
  const Shape shape = contractor.shape_of(listed({result}));
  if (std::ranges::find(extents, 0) != extents.end()) return zeros(shape, dtype);

  std::vector<Term> terms;
  LabelSet seen = 0;
  LabelSet needed = result;
  for (size_t k = 0; k < operands.size(); ++k) {
    const LabelSet own = terms.emplace_back(term_of(operands[k], labels[k])).labels;
    needed |= seen & own;
    seen |= own;
  }
  std::vector<LabelSet> sets;
  for (Term& term : terms) {
    term = contractor.summed(term, needed);
    sets.push_back(term.labels);
  }
  for (const auto [into, from, kept] : plan_contractions(sets, result, extents))
    terms[into] = contractor.product(std::move(terms[into]), std::move(terms[from]), kept);
  const Tensor values = arranged(terms[0], listed({result}));
  const bool is_fresh = values.storage().data() != operands[0].storage().data();
  return reshape(is_fresh ? contiguous_as(values, dtype) : astype(values, dtype), shape);
}

}  // namespace tensorlane::linalg
