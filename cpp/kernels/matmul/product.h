#pragma once

// Matrix products, a block of the result at a time. Both operands are given with the depth along their
// columns, so the result is a times the transpose of b. The order in which an element is summed depends on
// the kernel and the depth alone: not on strides, on storage dtypes or on how the result is cut into blocks.

#include <cstddef>

#include "core/dtype.h"
#include "kernels/convert/convert.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::kernels {

// How a matrix is stored, and the conversion between that and what the kernel computes in.
struct MatrixFormat {
  DType dtype;
  Converter converter;
};

// What all blocks of one product share.
struct Product {
  // What is multiplied: float32, float64, int32, int64, or int16, which goes two at a time into int32 sums.
  // Int8 stands for bytes of either sign, four at a time (tiles.h).
  DType factor;
  MatrixFormat a;
  MatrixFormat b;
  MatrixFormat result;
  size_t depth;  // At least 1.
  size_t block_rows;
  size_t block_columns;
};

constexpr DType sum_dtype(DType factor) {
  return factor == DType::Int16 || factor == DType::Int8 ? DType::Int32 : factor;
}

// At most block_rows by block_columns. The result must not overlap the operands.
struct ProductBlock {
  Plane a;
  Plane b;
  Plane result;
  size_t rows;
  size_t columns;
};

// The packed kernel. Its blocks work best at multiples of kGemmAlignment, of about these sizes.
inline constexpr size_t kGemmAlignment = 24;
inline constexpr size_t kGemmBlockRows = 528;
inline constexpr size_t kGemmBlockColumnBytes = 1056;
size_t gemm_scratch_bytes(const Product& product);
void gemm(const Product& product, const ProductBlock& block, std::byte* scratch);

// The kernel for a result of one column or very few: `a` is streamed from where it lies, once for each.
// int16 factors need an `a` of int8 or uint8 that is not read by columns.
inline constexpr size_t kGemvAlignment = 16;
inline constexpr size_t kGemvBlockRows = 4096;
bool gemv_reads_by_columns(const Plane& a, size_t rows);
size_t gemv_scratch_bytes(const Product& product);
void gemv(const Product& product, const ProductBlock& block, std::byte* scratch);

// The kernel for many tiny products, each of block_rows by block_columns. It sums in the order of
// either kernel above, within one slab. The factor is 32 or 64 bits wide.
struct ProductRun {
  ProductBlock first;
  size_t count;  // At most tiny_run_length().
  ptrdiff_t a_distance;
  ptrdiff_t b_distance;
  ptrdiff_t result_distance;
};
size_t tiny_run_length(const Product& product);
size_t tiny_scratch_bytes(const Product& product);
void tiny_products(const Product& product, bool sums_as_gemv, const ProductRun& run, std::byte* scratch);

}  // namespace tensorlane::kernels
