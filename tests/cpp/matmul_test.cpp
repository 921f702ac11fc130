// matmul against three nested loops. Each operand's storage ends with its last element, so AddressSanitizer
// sees a kernel that reads past it.

#include "ops/matmul.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"

namespace tensorlane {
namespace {

using Engine = std::mt19937;

size_t pick(Engine& engine, size_t count) { return engine() % count; }

// Small whole numbers, whose products and sums are exact, in a random layout.
class Matrix {
 public:
  Matrix(Engine& engine, DType dtype, int64_t rows, int64_t columns)
      : values_(Tensor::empty(DType::Int64, {rows, columns})), stored_(values_) {
    for (int64_t i = 0; i < rows * columns; ++i) {
      values_.data<int64_t>()[i] = static_cast<int64_t>(pick(engine, 5)) - (is_unsigned(dtype) ? 0 : 2);
    }
    TensorInfo info = TensorInfo::dense(dtype, {rows, columns});
    const int inner = static_cast<int>(pick(engine, 2));
    info.strides[inner] = pick(engine, 5) == 0 ? 2 : 1;
    info.strides[1 - inner] = info.strides[inner] * info.shape[inner] + (pick(engine, 3) == 0 ? 1 : 0);
    const size_t bytes = bytes_for(dtype, info.reach().end);
    bytes_ = std::make_unique<std::byte[]>(bytes);
    if (pick(engine, 5) == 0) info = views::flip(info, Dims{static_cast<int64_t>(pick(engine, 2))});
    stored_ = Tensor(info, Storage::borrow(bytes_.get(), bytes));
    assign(stored_, astype(values_, dtype));
  }

  const int64_t* values() const { return values_.data<int64_t>(); }
  const Tensor& stored() const { return stored_; }

 private:
  Tensor values_;
  std::unique_ptr<std::byte[]> bytes_;
  Tensor stored_;
};

std::vector<double> to_vector(const Tensor& t) {
  const Tensor wide = astype(t, DType::Float64);
  return {wide.data<double>(), wide.data<double>() + wide.size()};
}

void expect_product(Engine& engine, DType a_dtype, DType b_dtype, int64_t rows, int64_t depth,
                    int64_t columns) {
  const Matrix a(engine, a_dtype, rows, depth);
  const Matrix b(engine, b_dtype, depth, columns);
  const Matrix out(engine, matmul_dtype(a_dtype, b_dtype), rows, columns);
  const Tensor expected = Tensor::empty(DType::Int64, {rows, columns});
  const int64_t* left = a.values();
  const int64_t* right = b.values();
  for (int64_t i = 0; i < rows * columns; ++i) {
    int64_t sum = 0;
    for (int64_t k = 0; k < depth; ++k)
      sum += left[i / columns * depth + k] * right[k * columns + i % columns];
    expected.data<int64_t>()[i] = sum;
  }
  matmul(a.stored(), b.stored(), &out.stored());
  ASSERT_EQ(to_vector(out.stored()), to_vector(astype(expected, out.stored().dtype())))
      << format("{} {} by {} times {} {} by {}", {a_dtype, a.stored().shape(), a.stored().strides(), b_dtype,
                                                  b.stored().shape(), b.stored().strides()});
}

TEST(Matmul, MatchesNestedLoopsOnAnyLayout) {
  using enum DType;
  constexpr std::pair<DType, DType> kPairs[] = {
      {Float32, Float32}, {Float64, Float64}, {Float16, Float32}, {BFloat16, Float32}, {Int8, Float32},
      {UInt8, Float32},   {Float16, Float16}, {Int8, Int8},       {UInt8, Int8},       {Int16, Int16},
      {Int32, Int32},     {Int64, Int64},     {Int8, Float64}};
  constexpr int64_t kExtents[] = {1,  1,  1,  2,  3,  4,  5,   7,   8,   9,   15,
                                  16, 17, 24, 31, 33, 64, 255, 257, 513, 1025};
  Engine engine(1);
  const auto extent = [&] { return kExtents[pick(engine, std::size(kExtents))]; };
  for (int done = 0; done < 2000 && !HasFailure();) {
    const int64_t rows = extent();
    const int64_t depth = extent();
    const int64_t columns = extent();
    if (rows * depth * columns > 200'000) continue;
    auto [a, b] = kPairs[done++ % std::size(kPairs)];
    if (pick(engine, 2) == 0) std::swap(a, b);
    expect_product(engine, a, b, rows, depth, columns);
  }
}

// A matrix alone goes to the kernels above, and a batch of them to that for tiny products.
TEST(Matmul, ABatchOfTinyProductsEqualsEachAlone) {
  using enum DType;
  constexpr DType kDTypes[] = {Float32, Float64, Float16, UInt8, Int32, Int64};
  Engine engine(2);
  const auto extent = [&](size_t most) { return static_cast<int64_t>(1 + pick(engine, most)); };
  const auto batch = [&](DType dtype, int64_t count, int64_t rows, int64_t columns) {
    const Tensor t = Tensor::empty(Float32, {count, rows, columns});
    std::uniform_real_distribution<float> values(0, 9);
    for (int64_t i = 0; i < t.size(); ++i) t.data<float>()[i] = values(engine);
    const Tensor stored = astype(t, dtype);
    return pick(engine, 4) == 0 ? stored.view(views::flip(stored.info())) : stored;
  };
  const auto one = [](const Tensor& t, int64_t k) { return t.view(views::select(t.info(), 0, k)); };
  for (int done = 0; done < 300 && !HasFailure(); ++done) {
    const DType dtype = kDTypes[pick(engine, std::size(kDTypes))];
    const int64_t count = 20 + extent(150);
    const int64_t depth = extent(pick(engine, 2) == 0 ? 5 : 40);
    const Tensor a = batch(dtype, count, extent(4), depth);
    const Tensor b = batch(dtype, count, depth, extent(4));
    const Tensor products = matmul(a, b);
    for (const int64_t k : {int64_t{0}, count / 2, count - 1})
      EXPECT_EQ(to_vector(one(products, k)), to_vector(matmul(one(a, k), one(b, k)))) << done;
  }
}

// Counts what is allocated during its life.
class CountingAllocator final : public Allocator {
 public:
  CountingAllocator() : previous_(set_default_allocator(*this)) {}
  ~CountingAllocator() override { set_default_allocator(previous_); }

  void* allocate(size_t bytes) override {
    total_ += bytes;
    return std::malloc(bytes);
  }
  void deallocate(void* block, size_t /*bytes*/) noexcept override { std::free(block); }
  size_t total() const { return total_; }

 private:
  Allocator& previous_;
  size_t total_ = 0;
};

// Widened, the matrix would take 16 MB, and a copy at least 4.
TEST(Matmul, NeitherWidensNorCopiesAMatrix) {
  for (const DType dtype : {DType::Float16, DType::BFloat16, DType::Int8}) {
    const Tensor matrix = Tensor::empty(dtype, {2000, 2000});
    std::memset(matrix.bytes(), 0, matrix.storage().size());
    for (const int64_t count : {1, 4}) {
      const Tensor few = Tensor::empty(DType::Float32, {2000, count});
      fill(few, 1);
      for (const bool matrix_is_first : {true, false}) {
        const CountingAllocator allocator;
        if (matrix_is_first) {
          matmul(matrix.view(views::transpose(matrix.info())), few);
        } else {
          matmul(few.view(views::transpose(few.info())), matrix.view(views::transpose(matrix.info())));
        }
        EXPECT_GT(allocator.total(), 0U);
        EXPECT_LT(allocator.total(), 1'000'000U) << name_of(dtype) << " with " << count;
      }
    }
  }
}

}  // namespace
}  // namespace tensorlane
