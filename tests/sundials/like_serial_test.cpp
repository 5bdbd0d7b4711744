// The corners that SUNDIALS's own checks miss, with the serial vector as the judge.

#include <cmath>
#include <cstdio>
#include <functional>

#include "sundials/testbed.hpp"

namespace windrow::test {
namespace {

using Number = sunrealtype;
const Number no_number = nan<Number>;
const Number infinity = inf<Number>;

class LikeSerial : public NVectorTest {
 protected:
  /// Runs `job` on serial vectors and on Windrow's, and expects the same result and elements.
  void compare(const std::vector<Elements>& vectors, const std::function<Number(N_Vector*)>& job) {
    std::vector<N_Vector> serial;
    std::vector<N_Vector> ours;
    for (const Elements& elements : vectors) {
      const auto length = static_cast<sunindextype>(elements.size());
      serial.push_back(holding(elements, keep(N_VNew_Serial(length, context))));
      N_VEnableFusedOps_Serial(serial.back(), SUNTRUE);
      ours.push_back(on_device(elements));
    }
    expect_same({job(ours.data())}, {job(serial.data())});
    for (std::size_t j = 0; j < vectors.size(); ++j) {
      SCOPED_TRACE("vector " + std::to_string(j));
      expect_same(elements_of(ours[j]), elements_of(serial[j]));
    }
  }

  void compare_map(const std::vector<Elements>& vectors,
                   const std::function<void(N_Vector*)>& job) {
    compare(vectors, [&](N_Vector* v) {
      job(v);
      return 0;
    });
  }

  static void expect_same(const Elements& ours, const Elements& serial) {
    for (std::size_t i = 0; i < serial.size(); ++i) {
      if (std::isnan(ours[i]) && std::isnan(serial[i])) continue;
      ASSERT_EQ(ours[i], serial[i]) << "at " << i;
    }
  }

  /// Small whole numbers, zero among them, so that no order of summation rounds.
  static std::vector<Elements> whole_numbers(int count, int length = 600) {
    std::vector<Elements> vectors(count, Elements(length));
    for (int j = 0; j < count; ++j) {
      for (int i = 0; i < length; ++i) {
        vectors[j][i] = static_cast<Number>((i * (2 * j + 3) + i / 7 + j) % 11 - 5);
      }
    }
    return vectors;
  }

  /// Every pair of awkward values, and a third vector.
  static std::vector<Elements> awkward_pairs() {
    const Elements values{1,  0,    -0.0,     -1,        0.5,       1.5,           2,
                          -2, 0.75, infinity, -infinity, no_number, SUN_SMALL_REAL};
    std::vector<Elements> vectors(3);
    for (const Number first : values) {
      for (const Number second : values) {
        vectors[0].push_back(first);
        vectors[1].push_back(second);
        vectors[2].push_back(9);
      }
    }
    return vectors;
  }
};

TEST_F(LikeSerial, ElementwiseOnAwkwardValuesAndInPlace) {
  for (const int z : {0, 1, 2}) {
    SCOPED_TRACE(z);
    const auto pairs = awkward_pairs();
    compare_map(pairs, [&](N_Vector* v) { N_VDiv(v[0], v[1], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VProd(v[0], v[1], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VAbs(v[0], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VInv(v[0], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VScale(1, v[0], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VAddConst(v[0], 3, v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VCompare(1.5, v[0], v[z]); });
    compare_map(pairs, [&](N_Vector* v) { N_VLinearSum(2, v[0], -4, v[1], v[z]); });
    compare(pairs, [&](N_Vector* v) { return N_VInvTest(v[0], v[z]); });
  }
  compare(awkward_pairs(), [](N_Vector* v) { return N_VConstrMask(v[0], v[1], v[2]); });
}

TEST_F(LikeSerial, ExtremesPassOverNaNUnlessItComesFirst) {
  for (const Elements& x : {Elements{3, no_number, -7, 5}, Elements{no_number, -7, 5},
                            Elements{no_number}, Elements{infinity}, Elements{2, -infinity}}) {
    compare({x}, [](N_Vector* v) { return N_VMin(v[0]); });
    compare({x}, [](N_Vector* v) { return N_VMaxNorm(v[0]); });
    compare({x}, [](N_Vector* v) { return N_VL1Norm(v[0]); });
    compare({x}, [](N_Vector* v) { return N_VWL2Norm(v[0], v[0]); });
  }
}

TEST_F(LikeSerial, OneElementDecidesWhereverItIs) {
  constexpr int length = 9001;
  for (const int place : {0, 255, 256, 4096, length - 1}) {
    SCOPED_TRACE(place);
    const Elements twos(length, 2);
    const auto but_one = [&](Number value) {
      Elements elements = twos;
      elements[place] = value;
      return elements;
    };
    compare({but_one(1)}, [](N_Vector* v) { return N_VMin(v[0]); });
    compare({but_one(-3)}, [](N_Vector* v) { return N_VMaxNorm(v[0]); });
    compare({twos, but_one(8)}, [](N_Vector* v) { return N_VMinQuotient(v[0], v[1]); });
    compare({but_one(0), twos}, [](N_Vector* v) { return N_VInvTest(v[0], v[1]); });
    compare({twos, but_one(0), twos}, [](N_Vector* v) { return N_VConstrMask(v[0], v[1], v[2]); });
  }
}

TEST_F(LikeSerial, MinQuotientSkipsZeroDenominators) {
  const auto job = [](N_Vector* v) { return N_VMinQuotient(v[0], v[1]); };
  compare({{-1, 6, 0}, {0, 2, 0}}, job);
  compare({{-1, 6}, {0, -0.0}}, job);
  compare({{infinity, 1}, {1, 0}}, job);
  compare(whole_numbers(2), job);
}

TEST_F(LikeSerial, MaskedNormDividesByTheWholeLength) {
  compare({{no_number, 3, 4, 1}, {1, 1, 1, 1}, {0, 1, 2, -1}},
          [](N_Vector* v) { return N_VWrmsNormMask(v[0], v[1], v[2]); });
}

TEST_F(LikeSerial, EmptyVectors) {
  const std::vector<Elements> empty(3);
  compare(empty, [](N_Vector* v) { return N_VDotProd(v[0], v[1]); });
  compare(empty, [](N_Vector* v) { return N_VMaxNorm(v[0]); });
  compare(empty, [](N_Vector* v) { return N_VL1Norm(v[0]); });
  compare(empty, [](N_Vector* v) { return N_VWSqrSumLocal(v[0], v[1]); });
  compare(empty, [](N_Vector* v) { return N_VMinQuotient(v[0], v[1]); });
  compare(empty, [](N_Vector* v) { return N_VInvTest(v[0], v[1]); });
  compare(empty, [](N_Vector* v) { return N_VConstrMask(v[0], v[1], v[2]); });
  compare_map(empty, [](N_Vector* v) { N_VDiv(v[0], v[1], v[2]); });
  // Here the serial vector reads past its end, or divides 0 by 0.
  N_Vector none = on_device(0);
  EXPECT_EQ(N_VMin(none), SUN_BIG_REAL);
  EXPECT_EQ(N_VWrmsNorm(none, none), 0);
}

TEST_F(LikeSerial, LaterVectorsMayBeLonger) {
  const std::vector<Elements> vectors{{1, 2}, {3, 4, 5}, {6, 7, 8}};
  compare_map(vectors, [](N_Vector* v) { N_VLinearSum(2, v[0], -2, v[1], v[0]); });
  compare_map(vectors, [](N_Vector* v) { N_VScale(2, v[0], v[2]); });
  compare(vectors, [](N_Vector* v) { return N_VDotProd(v[0], v[1]); });
}

TEST_F(LikeSerial, DifferenceQuotientsCancelExactly) {
  const std::vector<Elements> close{{0.1, 0.7, 1e9 / 3}, {0.1, 0.7000001, 1e9 / 3}, {1, 1, 1}};
  constexpr Number inverse = 1e8 / 3;
  compare_map(close, [&](N_Vector* v) { N_VLinearSum(inverse, v[0], -inverse, v[1], v[0]); });
  compare_map(close, [&](N_Vector* v) { N_VLinearSum(inverse, v[0], inverse, v[1], v[2]); });
  compare(close, [&](N_Vector* v) {
    return N_VLinearSumVectorArray(1, inverse, v, -inverse, v + 1, v + 2);
  });
}

TEST_F(LikeSerial, LinearSumRoundsBothProducts) {
  // Fused, a x - y would leave the rounding error of a x.
  constexpr Number a = 0.1;
  std::vector<Elements> vectors(3, Elements(600));
  for (std::size_t i = 0; i < vectors[0].size(); ++i) {
    vectors[0][i] = 1 / static_cast<Number>(i + 3);
    vectors[1][i] = a * vectors[0][i];
  }
  N_Vector x = on_device(vectors[0]);
  N_Vector y = on_device(vectors[1]);
  N_Vector z = on_device(vectors[0]);
  N_VLinearSum(a, x, -1, y, z);
  EXPECT_EQ(elements_of(z), vectors[2]);
  N_VLinearSum(-2, y, 2 * a, x, y);
  EXPECT_EQ(elements_of(y), vectors[2]);
}

TEST_F(LikeSerial, ShortCombinationsAllowAnyAliasing) {
  Number c[] = {2, -3};
  for (const int terms : {1, 2}) {
    for (const int z : {0, 1, 2}) {
      compare(whole_numbers(3),
              [&](N_Vector* v) { return N_VLinearCombination(terms, c, v, v[z]); });
    }
    compare(whole_numbers(1), [&](N_Vector* v) {
      N_Vector same[] = {v[0], v[0]};
      return N_VLinearCombination(terms, c, same, v[0]);
    });
    for (const int z : {0, 1, 2, 3}) {
      compare(whole_numbers(5), [&](N_Vector* v) {
        N_Vector* X[] = {v, v + 2};
        return N_VLinearCombinationVectorArray(2, terms, c, X, v + z);
      });
    }
  }
}

TEST_F(LikeSerial, ChainedArraysRunInOrder) {
  // More than fit among a kernel's arguments, too.
  for (const int count : {4, 18}) {
    SCOPED_TRACE(count);
    const auto vectors = whole_numbers(count + 2);
    Elements c(count, -1);
    c[1] = 2;
    // IDA updates its history with such a running sum.
    compare(vectors,
            [&](N_Vector* v) { return N_VLinearSumVectorArray(count, 1, v + 1, 1, v, v + 1); });
    compare(vectors,
            [&](N_Vector* v) { return N_VLinearSumVectorArray(4, 2, v + 1, -2, v, v + 1); });
    compare(vectors, [&](N_Vector* v) { return N_VScaleVectorArray(count, c.data(), v, v + 1); });
    compare(vectors,
            [&](N_Vector* v) { return N_VScaleAddMulti(count, c.data(), v[0], v + 1, v + 2); });
    compare(vectors, [&](N_Vector* v) { return N_VScaleAddMulti(count, c.data(), v[2], v, v); });
  }
  compare(whole_numbers(8), [](N_Vector* v) {
    Number c[] = {2, -1};
    N_Vector* Y[] = {v + 2, v + 4};
    N_Vector* Z[] = {v + 4, v + 6};
    return N_VScaleAddMultiVectorArray(2, 2, c, v, Y, Z);
  });
}

TEST_F(LikeSerial, PrintsTheSameText) {
  const auto text_of = [](N_Vector v) {
    std::FILE* const file = std::tmpfile();
    N_VPrintFile(v, file);
    EXPECT_EQ(std::fseek(file, 0, SEEK_SET), 0);
    std::string text(200, ' ');
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    return text;
  };
  N_Vector serial = holding({2.5, -2e-9}, keep(N_VNew_Serial(2, context)));
  serial->ops->nvprintfile = N_VPrintFile_Serial;
  N_Vector ours = on_device({-2.5, 2e-9});
  N_VScale(-1, ours, ours);  // The host array is now out of date.
  EXPECT_EQ(text_of(ours), text_of(serial));
  EXPECT_NE(text_of(ours).find("2.5"), std::string::npos);
}

TEST_F(LikeSerial, ExceptThatAZeroCoefficientHidesItsVector) {
  N_Vector x = on_device({no_number, infinity});
  N_Vector y = on_device({1, 2});
  N_VLinearSum(0, x, 3, y, x);
  EXPECT_EQ(elements_of(x), (Elements{3, 6}));
}

}  // namespace
}  // namespace windrow::test
