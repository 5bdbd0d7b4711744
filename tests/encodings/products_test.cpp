// No encoding changes a bit of any product.

#include <numeric>
#include <ostream>

#include "encodings/oracle.hpp"

namespace windrow::test {
namespace {

struct Case {
  std::string name;
  std::function<Sample()> pattern;
  Values values;
  std::string forced;
  std::vector<std::string> expected;  ///< In the description of the Matrix.
  bool special = false;

  Sample sample() const {
    const Sample A = with_values(pattern(), values);
    return special ? with_special_values(A) : A;
  }
};

void PrintTo(const Case& which, std::ostream* out) { *out << which.name; }

std::vector<Case> cases() {
  const auto grid = [] { return stencil(13, 11, 7); };
  const auto whole_tiles = [] { return stencil(16, 16, 3); };
  const auto box = [] { return stencil(7, 7, 6, true); };
  const auto odd_grid = [=] { return with_odd_rows(grid()); };
  const auto holes = [] { return banded(1025, 1025, {-512, -300, -2, -1, 0, 1, 2, 300, 512}, 9); };
  const auto widest = [] {
    std::vector<int> offsets(32);
    std::iota(offsets.begin(), offsets.end(), -15);
    return banded(290, 290, offsets, 20);
  };
  const auto wide = [] { return banded(511, 1200, {-3, 0, 3, 256, 800}); };
  const auto tall = [] { return banded(1300, 500, {-700, -256, -1, 0, 1}); };
  const auto near = [] { return scattered(400, 40); };
  const auto far = [] { return scattered(400, 900); };
  const std::string fitted = "diagonals+uniform+mirrored";

  std::vector<Case> all{
      {"grid", grid, Values::random, "diagonals", {"[diagonals]"}},
      {"widest_band", widest, Values::hermitian, fitted, {"mirrored"}},
      {"wide", wide, Values::symmetric, fitted, {"mirrored"}},
      {"tall", tall, Values::hermitian, fitted, {"mirrored", "bit columns"}},
      {"symmetric", whole_tiles, Values::symmetric, "diagonals+mirrored", {"mirrored"}},
      {"hermitian_box", box, Values::hermitian, "diagonals+mirrored", {"mirrored"}},
      {"holes", holes, Values::almost_hermitian, fitted, {"mirrored"}},
      {"odd_rows",
       odd_grid,
       Values::symmetric,
       fitted,
       {"[diagonals]", "mirrored", "bit columns", "pieces"}},
      {"constant", holes, Values::constant, "diagonals+uniform", {"[diagonals, constant]"}},
      {"partly_constant", grid, Values::partly_constant, fitted, {"partly constant"}},
      {"special_constant", grid, Values::constant, fitted, {"partly", ", constant]"}, true},
      {"special_symmetric", grid, Values::symmetric, fitted, {"mirrored"}, true},
      {"spans", spans_at_limits, Values::random, "offsets", {"[8-bit", "[16-bit", "[32-bit"}},
      {"dictionary", far, Values::few, "dictionary", {"[32-bit columns, dictionary]"}},
      {"single", near, Values::floats, "single", {"[32-bit columns, single precision]"}},
      {"special_few", near, Values::few, "offsets+dictionary", {"[8-bit columns, dict"}, true},
      {"special_floats", far, Values::floats, "offsets+single", {"16-bit columns, single"}, true},
      {"varied", near, Values::varied, "single+dictionary,window=1", {"dict", "single", "ns]"}},
      {"ranked", power_law, Values::random, "ranked", {"order of use"}},
      {"ranked_few",
       power_law,
       Values::few,
       "ranked+offsets+dictionary,long_row=64",
       {"order of use", "dictionary", "pieces"}},
      {"pieces",
       long_rows,
       Values::floats,
       "offsets+lists+single",
       {"pieces", "blocks", "8-bit columns, single"}},
  };
  for (int unknowns = 2; unknowns <= 6; ++unknowns) {
    all.push_back({"blocks_of_" + std::to_string(unknowns),
                   [=] { return finite_elements(unknowns); },
                   unknowns == 4 ? Values::few : Values::random,
                   unknowns % 2 == 0 ? "lists+offsets+dictionary" : "lists",
                   {"[blocks", "pieces"}});
  }
  return all;
}

/// The transposes of wider ones would take long, and show nothing new.
constexpr int most_transposed_rows = 5000;

template <class T>
void check_all_uses(const Matrix<T>& A, const TestMatrix<T>& given) {
  expect_products(A, Oracle(given));
  expect_entries(A, given);
  if (given.cols <= most_transposed_rows) expect_transposed_products(A, given);
}

class Encodings : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(All, Encodings, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

template <class T>
void expect_encodings(const Matrix<T>& A, const Case& which) {
  for (const std::string& phrase : which.expected) {
    const bool is_single_already = sizeof(Real<T>) == 4 && phrase.find("single") != phrase.npos;
    EXPECT_TRUE(is_single_already || uses(A, phrase)) << phrase << " in " << describe(A);
  }
}

TEST_P(Encodings, AreUsedWhereForcedAndKeepEveryBit) {
  const Device device = test_device({.tuning = "encodings=" + GetParam().forced});
  const Sample sample = GetParam().sample();
  for_each_type([&]<class T>() {
    const TestMatrix<T> given = as_type<T>(sample);
    const Matrix<T> A = from_csr(device, given);
    expect_encodings(A, GetParam());
    check_all_uses(A, given);
  });
}

TEST_P(Encodings, NoneAllAndTheDefaultGiveTheSameBits) {
  const auto given = as_type<double>(GetParam().sample());
  const Oracle oracle(given);
  const Matrix plain = from_csr(test_device({.tuning = "encodings=none"}), given);
  EXPECT_TRUE(describe(plain).starts_with("[32-bit columns]")) << describe(plain);
  EXPECT_FALSE(uses(plain, "order of use"));
  expect_products(plain, oracle);
  for (const char* tuning : {"", all_encodings}) {
    SCOPED_TRACE(tuning);
    expect_products(from_csr(test_device({.tuning = tuning}), given), oracle);
  }
}

std::string draw_tuning(Random& random) {
  std::string names;
  for (const char* name :
       {"offsets", "lists", "diagonals", "ranked", "single", "dictionary", "uniform", "mirrored"}) {
    if (!random.one_in(3)) names += (names.empty() ? "" : "+") + std::string(name);
  }
  std::string tuning = "encodings=" + (names.empty() ? "none" : names);
  tuning += ",window=" + std::to_string(random.among({1, 256, 2048}));
  tuning += ",long_row=" + std::to_string(random.among({32, 128, 512}));
  if (random.one_in(2)) tuning += ",stretches=" + std::to_string(random.among({1, 4, 256}));
  return tuning + ",narrow=" + std::to_string(random.among({32, 128}));
}

TEST(Encoding, AnyCombinationKeepsEveryBit) {
  const std::vector<Case> all = cases();
  for (int seed = 0; seed < seed_count(); ++seed) {
    Random random(seed);
    for_each_type([&]<class T>() {
      Case drawn = all[random.between(0, static_cast<int>(all.size()) - 1)];
      drawn.values = static_cast<Values>(random.between(0, static_cast<int>(Values::varied)));
      drawn.special = random.one_in(4);
      const std::string tuning = draw_tuning(random);
      SCOPED_TRACE("seed " + std::to_string(seed) + ", " + drawn.name + ", " + tuning);
      const TestMatrix<T> given = as_type<T>(drawn.sample());
      check_all_uses(given.on(test_device({.tuning = tuning})), given);
    });
  }
}

TEST(GpuEncoding, JobsKeepEveryBit) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const std::vector<std::pair<Sample, std::string>> trials{
      {banded(2100, 2100, {-300, -1, 0, 200}, 3), "offsets,window=1"},
      {scattered(1500, 900), "offsets,window=2048"},
      {spans_at_limits(), "offsets"},
      {power_law(), "ranked,long_row=512"},
      {long_rows(), "none"},
      {finite_elements(3), "lists+offsets"}};
  for (const auto& [pattern, forced] : trials) {
    SCOPED_TRACE(forced);
    const Device device = test_device({.tuning = "stretches=2,encodings=" + forced});
    const Sample sample = with_values(pattern, Values::random);
    for_each_type([&]<class T>() {
      const TestMatrix<T> given = as_type<T>(sample);
      const Matrix<T> A = from_csr(device, given);
      EXPECT_TRUE(uses(A, "as jobs"));
      check_all_uses(A, given);
    });
  }
}

TEST(Encoding, AStencilNeedsNoHint) {
  const Device device = test_device();
  const Sample pattern = stencil(12, 12, 12);
  double most_bytes = 10.5;
  for (const auto& [values, name] : {std::pair{Values::random, "diagonals"},
                                     {Values::symmetric, "diagonals, mirrored"},
                                     {Values::constant, "diagonals, constant"}}) {
    const Matrix A = from_csr(device, as_type<double>(with_values(pattern, values)));
    const MatrixEncodings found = encodings(device, A);
    ASSERT_EQ(found.shares.size(), 1) << describe(A);
    EXPECT_EQ(found.shares[0].name, name);
    EXPECT_LT(A.statistics().bytes_per_entry, most_bytes) << name;
    most_bytes = 0.75 * A.statistics().bytes_per_entry;
  }
}

TEST(Encoding, OddRowsSpoilOnlyThemselvesAndTheSharesAddUp) {
  const Device device = test_device({.tuning = "encodings=diagonals"});
  TestMatrix<float> given = as_type<float>(banded(1000, 1000, {-20, -1, 0, 1, 20}));
  given.entries.push_back({400, 7, 1});
  given.entries.push_back({999, 0, 1});
  const MatrixEncodings found = encodings(device, given.on(device));
  ASSERT_EQ(found.shares.size(), 2);
  EXPECT_EQ(found.shares[0].name, "diagonals");
  EXPECT_EQ(found.shares[0].rows, 998);
  EXPECT_EQ(found.shares[1].rows, 2);
  EXPECT_EQ(found.shares[1].entries, 6 + 4);
  EXPECT_EQ(found.shares[0].entries + found.shares[1].entries, std::ssize(given.entries));
  std::vector<std::uint8_t> of_row(1000, 0);
  of_row[400] = of_row[999] = 1;
  EXPECT_EQ(found.of_row, of_row);

  EXPECT_TRUE(encodings(device, TestMatrix<float>{0, 3, {}}.on(device)).shares.empty());
}

TEST(CpuEncoding, BlocksAndFewValuesNeedNoHint) {
  if (on_gpu()) GTEST_SKIP() << "a GPU has other thresholds";
  const Device device = test_device();
  const Sample blocks = finite_elements(6);
  constexpr int entries_beyond_the_caches = 4'100'000;
  const auto copies = static_cast<int>(entries_beyond_the_caches / blocks.entries.size());
  Sample repeated{copies * blocks.rows, blocks.cols, {}};
  for (int copy = 0; copy < copies; ++copy) {
    for (const auto& entry : blocks.entries)
      repeated.entries.push_back({copy * blocks.rows + entry.row, entry.column, 1});
  }
  const auto built = [&](Values values) {
    return from_csr(device, as_type<double>(with_values(repeated, values)));
  };
  EXPECT_TRUE(uses(built(Values::random), "[blocks]"));
  EXPECT_TRUE(uses(built(Values::floats), "[blocks, single precision]"));
  EXPECT_TRUE(uses(built(Values::few), "[blocks, dictionary]"));
}

template <class V, class T>
concept Multiplies = requires(const Device& device, const Matrix<V>& A, Array<T>& x) {
  multiply(device, A, x, x);
};
using ComplexFloat = std::complex<float>;
static_assert(Multiplies<float, double> && Multiplies<double, ComplexDouble>);
static_assert(!Multiplies<double, float> && !Multiplies<double, ComplexFloat>);
static_assert(!Multiplies<ComplexFloat, float> && !Multiplies<ComplexFloat, double>);
static_assert(!Multiplies<ComplexDouble, double> && !Multiplies<ComplexDouble, ComplexFloat>);

/// The bits are those of the same matrix stored as T.
template <class V, class T>
void check_wider_vectors(const Device& device, const Case& which, const Sample& sample) {
  SCOPED_TRACE(testing::Message() << sizeof(V) << "-byte values, " << sizeof(T) << "-byte vectors");
  const TestMatrix<V> narrow = as_type<V>(sample);
  const TestMatrix<T> wide = as_type<T>(narrow);
  const Matrix<V> A = from_csr(device, narrow);
  expect_encodings(A, which);
  expect_products(A, Oracle(wide));
  expect_transposed_products(A, wide);
}

TEST(Encoding, VectorsMayBeWiderThanTheMatrix) {
  const std::vector<Case> all = cases();
  for (const char* name :
       {"hermitian_box", "odd_rows", "constant", "varied", "ranked_few", "blocks_of_3"}) {
    SCOPED_TRACE(name);
    const auto found =
        std::find_if(all.begin(), all.end(), [&](auto& one) { return one.name == name; });
    ASSERT_NE(found, all.end());
    const Case& which = *found;
    const Device device = test_device({.tuning = "encodings=" + which.forced});
    const Sample sample = which.sample();
    check_wider_vectors<float, double>(device, which, sample);
    check_wider_vectors<float, ComplexFloat>(device, which, sample);
    check_wider_vectors<float, ComplexDouble>(device, which, sample);
    check_wider_vectors<double, ComplexDouble>(device, which, sample);
    check_wider_vectors<ComplexFloat, ComplexDouble>(device, which, sample);
  }
}

TEST(Encoding, FloatStorageHasSumsInDouble) {
  const Device device = test_device();
  const Matrix<float> A = TestMatrix<float>{1, 2, {{0, 0, 1}, {0, 1, 0x1p-24F}}}.on(device);
  EXPECT_EQ(product(device, A, std::vector{1.0, 1.0}, 1), std::vector{1 + 0x1p-24});
}

}  // namespace
}  // namespace windrow::test
