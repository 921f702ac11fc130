#include "linalg/equation.h"

#include "core/error.h"

namespace tensorlane::linalg {
namespace {

constexpr std::string_view kEllipsis = "...";
constexpr int64_t kMostOperands = 64;  // Choosing their order takes cubic time.
constexpr size_t kNowhere = std::string::npos;

// An axis has a letter for its name, or, within an ellipsis, a digit that counts from the last.
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

int letters_in(std::string_view term) { return static_cast<int>(std::ranges::count_if(term, is_letter)); }

// The name of each axis, where an ellipsis stands for `hidden` of them.
std::string names_in(std::string_view term, int hidden) {
  std::string names;
  const size_t ellipsis = term.find(kEllipsis);
  for (size_t i = 0; i < term.size(); ++i) {
    if (i == ellipsis) {
      while (hidden > 0) names += static_cast<char>('0' + --hidden);
      i += kEllipsis.size() - 1;
    } else if (is_letter(term[i])) {
      names += term[i];
    } else if (term[i] != ' ') {
      fail(ErrorCode::InvalidArgument, "'{}' must be made of letters and at most one '...'", term);
    }
  }
  return names;
}

// Without an arrow: the ellipsis, then the letters that appear once, in order.
std::string implicit_result(std::string_view inputs) {
  std::string term(kEllipsis);
  for (char c = 'A'; c <= 'z'; ++c) {
    if (is_letter(c) && std::ranges::count(inputs, c) == 1) term += c;
  }
  return term;
}

}  // namespace

Equation parse_equation(std::string_view text, std::span<const Tensor> operands) {
  const size_t arrow = text.find("->");
  const std::string_view inputs = text.substr(0, arrow);
  const int64_t term_count = std::ranges::count(inputs, ',') + 1;
  if (term_count != std::ssize(operands))
    fail(ErrorCode::InvalidArgument, "'{}' is for {} operands, got {}", text, term_count, operands.size());

  if (term_count > kMostOperands)
    fail(ErrorCode::Limit, "got {} operands, and the most is {}", term_count, kMostOperands);

  std::vector<std::string> terms;
  int most_hidden = 0;
  size_t start = 0;
  for (const Tensor& t : operands) {
    const std::string_view term = inputs.substr(start, inputs.find(',', start) - start);
    start += term.size() + 1;
    const int hidden = t.rank() - letters_in(term);
    terms.push_back(names_in(term, hidden));
    if (std::ssize(terms.back()) != t.rank())
      fail(ErrorCode::Shape, "'{}' does not suit shape {}", term, t.shape());
    most_hidden = std::max(most_hidden, hidden);
  }

  const std::string result(arrow == kNowhere ? implicit_result(inputs) : text.substr(arrow + 2));
  std::string order = names_in(result, most_hidden);
  bool is_valid = most_hidden == 0 || result.find(kEllipsis) != kNowhere;
  for (const char name : order)
    is_valid &= !is_letter(name) || (inputs.find(name) != kNowhere && order.find(name) == order.rfind(name));
  if (!is_valid) {
    fail(ErrorCode::InvalidArgument,
         "the result of '{}' may have each letter of the operands once, and must keep their '...'", text);
  }
  if (order.size() > kMaxRank) Dims::refuse_rank(std::ssize(order));

  Equation equation{{}, std::vector<int64_t>(order.size(), 1), static_cast<int>(order.size())};
  for (size_t k = 0; k < terms.size(); ++k) {
    const Shape& shape = operands[k].shape();
    Dims& labels = equation.labels.emplace_back();
    for (const char name : terms[k]) {
      if (order.find(name) == kNowhere) {
        order += name;
        equation.extents.push_back(1);
      }
      const int64_t own = shape[labels.rank()];
      int64_t& extent = equation.extents[order.find(name)];
      // An extent of 1 broadcasts, but not along a diagonal.
      if ((own != extent && own != 1 && extent != 1) || own != shape[static_cast<int>(terms[k].find(name))]) {
        fail(ErrorCode::Shape, "'{}' has length {} in operand {}, of shape {}, but {} before",
             is_letter(name) ? std::string_view(&name, 1) : kEllipsis, own, k, shape,
             own == extent || extent == 1 ? shape[static_cast<int>(terms[k].find(name))] : extent);
      }
      if (own != 1) extent = own;
      labels.push_back(static_cast<int64_t>(order.find(name)));
    }
  }
  return equation;
}

}  // namespace tensorlane::linalg
