#include "vision/kernels/assignment.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tensorlane::kernels {

size_t assign_rows(const Costs& costs, int32_t* column_of, int32_t* row_of, std::byte* scratch) {
  const auto [values, rows, columns] = costs;
  // A cost less the prices of its row and column is never negative, and is zero for an assigned pair.
  auto* row_prices = reinterpret_cast<double*>(scratch);
  double* column_prices = row_prices + rows;
  double* distances = column_prices + columns;
  auto* reached_from = reinterpret_cast<int32_t*>(distances + columns);
  int32_t* order = reached_from + columns;  // The columns that a search has not settled, then the others.
  std::fill_n(row_prices, rows + columns, 0);
  std::fill_n(column_of, rows, -1);
  std::fill_n(row_of, columns, -1);

  for (size_t newcomer = 0; newcomer < rows; ++newcomer) {
    // From the last, so that equal costs give the diagonal.
#pragma GCC unroll 1
    for (size_t i = 0; i < columns; ++i) {
      order[i] = static_cast<int32_t>(columns - 1 - i);
      distances[i] = INFINITY;
    }
    // Dijkstra's search for the nearest free column.
    size_t open = columns;
    double distance = 0;
    for (auto row = static_cast<int32_t>(newcomer); row >= 0; row = row_of[order[open]]) {
      const double* row_costs = values + row * columns;
      const double row_price = row_prices[row];
      double nearest = INFINITY;
      size_t place = 0;
#pragma GCC unroll 1
      for (size_t i = 0; i < open; ++i) {
        const int32_t column = order[i];
        const double through_row = distance + row_costs[column] - row_price - column_prices[column];
        if (through_row < distances[column]) {
          distances[column] = through_row;
          reached_from[column] = row;
        }
        if (distances[column] < nearest || (distances[column] == nearest && row_of[column] < 0)) {
          nearest = distances[column];
          place = i;
        }
      }
      if (nearest == INFINITY) return newcomer;
      distance = nearest;
      std::swap(order[place], order[--open]);
    }

    row_prices[newcomer] += distance;
#pragma GCC unroll 1
    for (size_t i = open + 1; i < columns; ++i) {
      const double slack = distance - distances[order[i]];
      row_prices[row_of[order[i]]] += slack;
      column_prices[order[i]] -= slack;
    }
    for (int32_t column = order[open]; column >= 0;) {
      row_of[column] = reached_from[column];
      column = std::exchange(column_of[row_of[column]], column);
    }
  }
  return rows;
}

}  // namespace tensorlane::kernels
