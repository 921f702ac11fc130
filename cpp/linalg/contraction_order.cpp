#include "linalg/contraction_order.h"

#include <bit>
#include <numeric>

namespace tensorlane::linalg {
namespace {

constexpr size_t kMostAtOnce = 10;

// The cheapest way to multiply a subset of the chosen terms, which has a bit for each.
struct Product {
  LabelSet labels = 0;  // Of its terms together.
  LabelSet kept = 0;    // Those that something else needs.
  double cost = 0;
  size_t left = 0;  // The part that holds its first term.
};

double size_of(LabelSet labels, std::span<const int64_t> extents) {
  double size = 1;
  for (; labels != 0; labels &= labels - 1) size *= static_cast<double>(extents[std::countr_zero(labels)]);
  return size;
}

// Writing the product counts too, so that of two equal orders the one with smaller steps wins.
double cost_of(LabelSet a, LabelSet b, LabelSet kept, std::span<const int64_t> extents) {
  constexpr double kTooManyAxes = 1e100;
  return size_of(a | b, extents) + size_of(kept, extents) +
         (std::popcount(kept) > kMaxRank ? kTooManyAxes : 0);
}

// Of the terms that are `left`, the cheapest pair that shares a label, or else the cheapest of all.
Contraction cheapest_pair(const std::vector<LabelSet>& terms, const std::vector<size_t>& left,
                          LabelSet result, std::span<const int64_t> extents) {
  LabelSet once = 0;
  LabelSet twice = 0;
  LabelSet thrice = 0;
  for (const size_t k : left) {
    thrice |= twice & terms[k];
    twice |= once & terms[k];
    once |= terms[k];
  }
  Contraction best{};
  std::pair<bool, double> least;
  for (size_t j = 1; j < left.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const LabelSet a = terms[left[i]];
      const LabelSet b = terms[left[j]];
      const LabelSet kept = (a | b) & (result | thrice | (twice & (a ^ b)));
      const std::pair cost((a & b) == 0, cost_of(a, b, kept, extents));
      if (j > 1 && cost >= least) continue;
      least = cost;
      best = {left[i], left[j], kept};
    }
  }
  return best;
}

std::vector<Product> cheapest_products(const std::vector<LabelSet>& terms, const std::vector<size_t>& chosen,
                                       LabelSet result, std::span<const int64_t> extents) {
  const size_t all = (size_t{1} << chosen.size()) - 1;
  std::vector<Product> products(all + 1);
  for (size_t set = 1; set <= all; ++set)
    products[set].labels = products[set & (set - 1)].labels | terms[chosen[std::countr_zero(set)]];
  for (size_t set = 1; set <= all; ++set) {
    Product& product = products[set];
    product.kept = product.labels & (result | products[all ^ set].labels);
    const size_t others = set & (set - 1);
    for (size_t right = others; right != 0; right = (right - 1) & others) {
      const Product& a = products[set ^ right];
      const Product& b = products[right];
      const double cost = a.cost + b.cost + cost_of(a.kept, b.kept, product.kept, extents);
      if (product.left != 0 && cost >= product.cost) continue;
      product.cost = cost;
      product.left = set ^ right;
    }
  }
  return products;
}

void list_steps(const std::vector<Product>& products, const std::vector<size_t>& chosen, size_t set,
                std::vector<Contraction>& steps) {
  const size_t left = products[set].left;
  if (left == 0) return;
  list_steps(products, chosen, left, steps);
  list_steps(products, chosen, set ^ left, steps);
  steps.push_back({chosen[std::countr_zero(left)], chosen[std::countr_zero(set ^ left)], products[set].kept});
}

}  // namespace

std::vector<Contraction> plan_contractions(std::vector<LabelSet> terms, LabelSet result,
                                           std::span<const int64_t> extents) {
  std::vector<Contraction> steps;
  std::vector<size_t> left(terms.size());
  std::iota(left.begin(), left.end(), 0);
  while (left.size() > kMostAtOnce) {
    const auto [into, from, kept] = steps.emplace_back(cheapest_pair(terms, left, result, extents));
    terms[into] = kept;
    std::erase(left, from);
  }
  const std::vector<Product> products = cheapest_products(terms, left, result, extents);
  list_steps(products, left, products.size() - 1, steps);
  return steps;
}

}  // namespace tensorlane::linalg
