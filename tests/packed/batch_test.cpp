// Batches, in every way that their operands may lie.

#include "packed/test_packed.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

template <class T>
using VectorOf = std::vector<T>;

/// An operand of each problem, in one array whose gaps hold NaN.
template <class T>
class ScatteredOperand {
 public:
  enum class Role { matrix, x, y };

  ScatteredOperand(const Device& device, Random& random, int count, int length, Role role)
      : count_(count), length_(length), by_pointers_(random.one_in(2)) {
    increment_ = role == Role::matrix ? 1 : random.among({1, 1, -1, 2, -3});
    const int span = (length - 1) * std::abs(increment_) + 1;
    stride_ = role != Role::y && random.one_in(4) ? 0 : span + random.among({0, 0, 1, 3});
    offset_ = random.among({0, 0, 1, 2});
    host_.assign(offset_ + (count - 1) * stride_ + span, nan<T>);
    for (int problem = 0; problem < count; ++problem) {
      for (int i = 0; i < length; ++i) host_[place(problem, i)] = random.number<T>();
    }
    placed_ = {device, host_, random.one_in(3)};
    VectorOf<T*> pointers;
    for (int problem = 0; problem < count; ++problem)
      pointers.push_back(placed_.data() + start(problem));
    pointers_ = {device, pointers};
  }

  BatchView<T> view() {
    if (by_pointers_) return pointer_batch(pointers_, offset_, increment_);
    BatchView<T> strided = strided_batch(placed_, stride_, increment_);
    strided.offset = offset_;
    return strided;
  }

  VectorOf<T> given(int problem) const { return gather(host_, problem); }

  /// What each problem holds now. The gaps must be as they were.
  VectorOf<VectorOf<T>> results() const {
    VectorOf<T> now = placed_.to_host();
    VectorOf<VectorOf<T>> found;
    for (int problem = 0; problem < count_; ++problem) {
      found.push_back(gather(now, problem));
      for (int i = 0; i < length_; ++i) now[place(problem, i)] = host_[place(problem, i)];
    }
    EXPECT_TRUE(same_bits(now, host_));
    return found;
  }

 private:
  /// Pointers go backwards, as no stride could.
  int start(int problem) const { return (by_pointers_ ? count_ - 1 - problem : problem) * stride_; }
  int place(int problem, int i) const {
    return start(problem) + offset_ + (increment_ > 0 ? i : i - (length_ - 1)) * increment_;
  }
  VectorOf<T> gather(const VectorOf<T>& array, int problem) const {
    VectorOf<T> elements(length_);
    for (int i = 0; i < length_; ++i) elements[i] = array[place(problem, i)];
    return elements;
  }

  int count_;
  int length_;
  bool by_pointers_;
  int increment_;
  int stride_;
  int offset_;
  VectorOf<T> host_;
  Placed<T> placed_;
  Array<T*> pointers_;
};

TEST_P(PackedConformance, RandomBatchesAreAccurateAndLeaveTheirGapsAlone) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    for_each_type([&]<class T>() {
      const int n = random.between(1, random.among({4, 12, 40, 70, 200}));
      const int count = random.between(1, std::clamp(20'000 / (n * n), 2, 150));
      SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << count << " of order " << n);
      using Operand = ScatteredOperand<T>;
      Operand A(device, random, count, n * (n + 1) / 2, Operand::Role::matrix);
      Operand x(device, random, count, n, Operand::Role::x);
      Operand y(device, random, count, n, Operand::Role::y);
      const T alpha = random.one_in(8) ? T(0) : random.number<T>();
      const T beta = random.one_in(2) ? T(0) : random.number<T>();

      multiply(device, alpha, batch(count, n, A.view()), x.view(), beta, y.view());
      const auto results = y.results();
      for (int problem = 0; problem < count; ++problem) {
        ASSERT_TRUE(accurate(results[problem], alpha, packed(n, A.given(problem)).unpacked(),
                             x.given(problem), beta, y.given(problem)))
            << "problem " << problem;
      }
    });
  }
}

TEST(PackedBatch, ThatSharesAMatrixTakesNoMoreScratchForBeingLarger) {
  constexpr int n = 150;
  const auto scratch_for = [](int count) {
    const Device device = test_device({.tuning = "row_wise=1,band=128,scratch=8192"});
    const Array<float> ones(device, VectorOf<float>(n * (n + 1) / 2, 1));
    Array<float> y(device, count * n);
    multiply(device, PackedBatch{count, n, Triangle::lower, strided_batch(ones, 0)},
             strided_batch(ones, 0), strided_batch(y, n));
    EXPECT_EQ(y.to_host(), VectorOf<float>(count * n, n));
    return device.memory_usage().scratch_bytes;
  };
  // Enough for every thread of a CPU.
  const int many = 20 * std::max(test_device().threads(), 1);
  EXPECT_EQ(scratch_for(3 * many), scratch_for(many));
}

TEST_P(PackedConformance, OperandsMayBeInterleaved) {
  Placed<double> all(device, {1, 2, 3, 1, 1, 0, 0, 4, 5, 6, 1, -1, 0, 0});
  const auto from = [&](int first) {
    return VectorView<double>(all.data() + first, all.size() - first, all.memory());
  };
  // Each problem is a record of A, x and y.
  multiply(device, 1, batch(2, 2, strided_batch(all, 7)), strided_batch(from(3), 7), 0,
           strided_batch(from(5), 7));
  EXPECT_EQ(all.to_host(), (VectorOf<double>{1, 2, 3, 1, 1, 3, 5, 4, 5, 6, 1, -1, -1, -1}));

  // x and y are rows of a matrix that is stored by columns.
  const Placed<double> values(device, {1, 2, 3});
  all = {device, {1, 0, 10, 0}};
  multiply(device, 1, filled(2, 0.0).view(values), spaced(all, 2), 0, spaced(from(1), 2));
  EXPECT_EQ(all.to_host(), (VectorOf<double>{1, 21, 10, 32}));

  // The problems' results take turns.
  const Placed<double> x(device, {1, 0, 0, 1});
  multiply(device, batch(2, 2, strided_batch(values, 0)), strided_batch(x, 2),
           strided_batch(all, 1, 2));
  EXPECT_EQ(all.to_host(), (VectorOf<double>{1, 2, 2, 3}));
}

}  // namespace
}  // namespace windrow::test
