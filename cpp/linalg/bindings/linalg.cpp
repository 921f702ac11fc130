#include "bindings/call.h"
#include "bindings/operand.h"
#include "linalg/decompose.h"
#include "linalg/einsum.h"
#include "linalg/solve.h"

namespace tensorlane::bindings {
namespace {

using namespace linalg;

template <class Result>
Result of_matrices(const Call& call, Result (*op)(const Tensor&, DType)) {
  const Value a = call.arg(0, "a");
  return op(reals_of(a), real_dtype({a}));
}

std::optional<double> rcond_in(const Value& options) {
  const Value rcond = options.options({"rcond"})["rcond"];
  return rcond.is_given() ? std::optional(rcond.number()) : std::nullopt;
}

template <Tensor (*Op)(const Tensor&, DType)>
void bind_one_result(Call& call) {
  call.give(of_matrices(call, Op));
}

void bind_solve(Call& call) {
  const Value a = call.arg(0, "a");
  const Value b = call.arg(1, "b");
  call.give(solve(reals_of(a), reals_of(b), real_dtype({a, b})));
}

void bind_lstsq(Call& call) {
  const Value a = call.arg(0, "a");
  const Value b = call.arg(1, "b");
  call.give(lstsq(reals_of(a), reals_of(b), real_dtype({a, b}), rcond_in(call.arg(2, "options"))));
}

void bind_pinv(Call& call) {
  const Value a = call.arg(0, "a");
  call.give(pinv(reals_of(a), real_dtype({a}), rcond_in(call.arg(1, "options"))));
}

void bind_slogdet(Call& call) {
  const SignedLog found = of_matrices(call, slogdet);
  const Record result = call.give_record();
  result["sign"].give(found.sign);
  result["logAbsDet"].give(found.log_abs_det);
}

void bind_qr(Call& call) {
  const Qr found = of_matrices(call, qr);
  const Record result = call.give_record();
  result["q"].give(found.q);
  result["r"].give(found.r);
}

void bind_eigh(Call& call) {
  const Eigh found = of_matrices(call, eigh);
  const Record result = call.give_record();
  result["values"].give(found.values);
  result["vectors"].give(found.vectors);
}

void bind_svd(Call& call) {
  const Svd found = of_matrices(call, svd);
  const Record result = call.give_record();
  result["u"].give(found.u);
  result["s"].give(found.s);
  result["vh"].give(found.vh);
}

void bind_einsum(Call& call) {
  const std::string_view equation = call.arg(0, "the equation").string();
  std::vector<Tensor> operands;
  for (const Value& operand : call.arg(1, "each operand").list()) operands.push_back(operand.tensor());
  call.give(einsum(equation, operands));
}

}  // namespace

EMSCRIPTEN_BINDINGS(linalg) {
  expose<bind_solve>("solve");
  expose<bind_one_result<inv>>("inv");
  expose<bind_one_result<det>>("det");
  expose<bind_slogdet>("slogdet");
  expose<bind_lstsq>("lstsq");
  expose<bind_pinv>("pinv");
  expose<bind_one_result<cholesky>>("cholesky");
  expose<bind_qr>("qr");
  expose<bind_eigh>("eigh");
  expose<bind_svd>("svd");
  expose<bind_einsum>("einsum");
}

}  // namespace tensorlane::bindings
