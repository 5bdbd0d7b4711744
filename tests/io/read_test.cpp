// The text of a Matrix Market file: what is read, and what is refused.

#include <cmath>
#include <limits>
#include <stdexcept>

#include "io_checks.hpp"

namespace windrow::test {
namespace {

using namespace std::string_literals;
using namespace std::complex_literals;
using Read = InScratchFolder;

std::string banner(const std::string& kind) { return "%%MatrixMarket matrix " + kind + "\n"; }
std::string general(const std::string& body) { return banner("coordinate real general") + body; }
std::string symmetric(const std::string& body) {
  return banner("coordinate real symmetric") + body;
}

struct Refusal {
  std::string text;
  int line;
  std::string cause;
};

template <class Result>
using Reader = Result (*)(const std::filesystem::path&, const io::ReadOptions&);
constexpr Reader<io::AnyCoo> any_matrix = io::read_matrix;
constexpr Reader<io::AnyVector> any_vector = io::read_vector;

template <class Result>
void expect_refusals(Reader<Result> read, const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    SCOPED_TRACE(refusal.text.substr(0, 200));
    const std::string message =
        error_of(ErrorCode::bad_file, [&] { read(save("A.mtx", refusal.text), {}); });
    EXPECT_TRUE(message.starts_with("A.mtx:" + std::to_string(refusal.line) + ": ")) << message;
    EXPECT_TRUE(contains(message, refusal.cause));
  }
}

TEST_F(Read, AsTheTypeThatIsNamed) {
  save("real", general("2 1 2\n1 1 0.5\n2 1 inf\n"));
  save("complex", banner("array complex general") + "1 1\n1 2\n");
  save("large", "1e300\n");
  const io::HostCoo<float> A = io::read_matrix<float>("real");
  EXPECT_EQ(A.rows, 2);
  EXPECT_EQ(A.row_indices, (std::vector{0, 1}));
  EXPECT_EQ(A.values, (std::vector{0.5F, std::numeric_limits<float>::infinity()}));
  EXPECT_EQ(io::read_vector<Complex>("large"), std::vector{Complex(1e300)});
  EXPECT_EQ(io::read_vector<std::complex<float>>("complex"), std::vector{1.0F + 2.0if});
  EXPECT_TRUE(contains(error_of(ErrorCode::bad_file, [] { io::read_matrix<double>("complex"); }),
                       "complex: its values are complex"));
  EXPECT_TRUE(contains(error_of(ErrorCode::bad_file, [] { io::read_vector<float>("large"); }),
                       "large: 1e+300 is too large for single precision"));
}

TEST_F(Read, EveryLayoutFieldAndSymmetry) {
  struct Case {
    std::string kind;
    std::string body;
    Dense expected;
  };
  const std::vector<Case> cases = {
      {"coordinate real general", "2 3 2\n2 3 1.5\n1 1 -2\n", {{-2, 0, 0}, {0, 0, 1.5}}},
      {"coordinate integer general", "1 2 1\n1 2 -7\n", {{0, -7}}},
      {"coordinate pattern general", "2 1 1\n2 1\n", {{0}, {1}}},
      {"coordinate complex general", "1 1 1\n1 1 2 3\n", {{2.0 + 3i}}},
      {"coordinate real general", "1 1 3\n1 1 1\n1 1 2\n1 1 4\n", {{7}}},
      {"coordinate real general", "1 2 0\n", {{0, 0}}},
      {"coordinate real general", "0 0 0\n", {}},
      {"coordinate real symmetric", "2 2 2\n1 1 4\n2 1 5\n", {{4, 5}, {5, 0}}},
      {"coordinate real symmetric", "2 2 2\n1 1 4\n1 2 5\n", {{4, 5}, {5, 0}}},
      {"coordinate real symmetric",
       "3 3 3\n2 1 5\n2 3 6\n2 1 1\n",
       {{0, 6, 0}, {6, 0, 6}, {0, 6, 0}}},
      {"coordinate pattern symmetric", "2 2 1\n2 1\n", {{0, 1}, {1, 0}}},
      {"coordinate real skew-symmetric", "2 2 1\n2 1 5\n", {{0, -5}, {5, 0}}},
      {"coordinate real skew-symmetric", "2 2 1\n1 2 5\n", {{0, 5}, {-5, 0}}},
      {"coordinate complex symmetric", "2 2 1\n2 1 1 2\n", {{0, 1.0 + 2i}, {1.0 + 2i, 0}}},
      {"coordinate complex hermitian", "2 2 1\n2 1 1 2\n", {{0, 1.0 - 2i}, {1.0 + 2i, 0}}},
      {"coordinate complex hermitian", "2 2 1\n1 2 1 2\n", {{0, 1.0 + 2i}, {1.0 - 2i, 0}}},
      {"array real general", "2 3\n1\n2\n3\n4\n5\n6\n", {{1, 3, 5}, {2, 4, 6}}},
      {"array real general", "0 5\n", {}},
      {"array integer symmetric", "2 2\n1\n2\n3\n", {{1, 2}, {2, 3}}},
      {"array real skew-symmetric", "3 3\n1\n2\n3\n", {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}},
      {"array complex hermitian", "2 2\n1 0\n2 3\n4 0\n", {{1, 2.0 - 3i}, {2.0 + 3i, 4}}},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(c.kind + "\n" + c.body);
    const io::AnyCoo A = io::read_matrix(save("A.mtx", banner(c.kind) + c.body));
    EXPECT_EQ(dense(A), c.expected);
    EXPECT_EQ(std::holds_alternative<io::HostCoo<Complex>>(A), contains(c.kind, "complex"));
  }
}

TEST_F(Read, ZerosAreEntries) {
  for (const std::string& text : {banner("array real general") + "2 2\n0\n0\n0\n0\n",
                                  banner("array real skew-symmetric") + "2 2\n0\n",
                                  symmetric("2 2 3\n1 1 0\n2 1 0\n2 2 0\n")}) {
    EXPECT_EQ(read_real_matrix(save("A.mtx", text)).values, std::vector<double>(4, 0.0)) << text;
  }
}

TEST_F(Read, AsPeopleSaveAndTypeIt) {
  const std::string body = "2 2 2\n1 1 3\n2 1 4\n";
  const std::vector<std::string> spellings = {
      "%%matrixmarket MATRIX Coordinate REAL General\n" + body,
      "%MatrixMarket matrix coordinate real general\n" + body,
      "%% MatrixMarket matrix coordinate double general\n" + body,
      "\xEF\xBB\xBF" + general(body),
      "\n% MatrixMarket file of a test\n  " + general(body),
      "%%MatrixMarket matrix coordinate real general\r\n\r\n2 2 2\r\n1 1 3\r\n2 1 4\r\n",
      "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 3\r2 1 4\r",
      "%%MatrixMarket\tmatrix\tcoordinate\treal\tgeneral\n2\t2\t2\t\n\t1\t1\t3\n 2  1  4 \n",
      general("%\n\n2 2 2 % size\n\n% one\n1 1 3% first\n  % two\n2 1 4\n\n% end\n \n"),
      general("% \0\xFF\xFE\x1A\r 9 9 9\n"s + body),
      general("2 2 2\n1 1 3\n2 1 4"),
      general("+2 02 2\n+1 001 3\n2 1 4\n"),
  };
  for (const std::string& text : spellings) {
    EXPECT_EQ(dense(io::read_matrix(save("A.mtx", text))), (Dense{{3, 0}, {4, 0}})) << text;
  }
}

TEST_F(Read, EverySpellingOfANumber) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  const std::vector<std::pair<std::string, double>> numbers = {
      {"+1", 1},
      {"1.", 1},
      {".5", 0.5},
      {"-.5E1", -5},
      {"1.5D+03", 1500},
      {"+2d-1", 0.2},
      {"inf", inf},
      {"+Inf", inf},
      {"-INFINITY", -inf},
      {"1e999", inf},
      {"1e-999", 0},
      {"5e-324", 5e-324},
      {"0.1000000000000000055511151231257827", 0.1}};
  const auto read = [](const std::string& number) {
    return read_real_matrix(save("A.mtx", general("1 1 1\n1 1 " + number))).values.at(0);
  };
  for (const auto& [text, value] : numbers) EXPECT_EQ(read(text), value) << text;
  for (const char* text : {"nan", "NaN", "-nan", "-nan(ind)"}) EXPECT_TRUE(std::isnan(read(text)));
}

TEST_F(Read, RefusesBadEntries) {
  expect_refusals(
      any_matrix,
      {{general("2 2 2\n1 1 1\n"), 3,
        "too few entries: the file ends after 1 of the 2 that line 2"},
       {general("2 2 1\n1 1 1\n\n2 2 1\n"), 5, "too many entries"},
       {banner("array real general") + "2 2\n1\n2\n3\n", 5, "after 3 of the 4"},
       {banner("array real symmetric") + "2 2\n1\n2\n2\n3\n", 6, "too many entries"},
       {banner("array real general") + "2 2\n1 2\n3 4\n", 3, "only one real value"},
       {general("2 2 1\n0 1 1\n"), 3, "the row index is 0, but Matrix Market counts from 1"},
       {general("2 3 1\n1 4 1\n"), 3, "column index '4' is out of the range 1 to 3"},
       {general("2 3 1\n-1 1 1\n"), 3, "row index '-1' is out of the range 1 to 2"},
       {general("2 2 1\n18446744073709551617 1 1\n"), 3, "out of the range"},
       {general("2 2 1\n1 1.5\n"), 3, "'1.5' is not written as a whole number"},
       {general("2 2 1\n1 1\n"), 3, "ends before the value"},
       {general("2 2 1\n1 1 1,5\n"), 3, "decimal comma"},
       {general("2 2 1\n1,1,1.5\n"), 3, "separate fields with spaces"},
       {general("2 2 1\n1 1 1.#INF\n"), 3, "'1.#INF' is not a number"},
       {general("2 2 1\n1 1 +-1\n"), 3, "is not a number"},
       {general("2 2 1\n1 1 1e\n"), 3, "is not a number"},
       {general("2 2 1\n1 1 \u22121\n"), 3, "typographic minus"},
       {general("2 2 1\n1 1 1 2\n"), 3, "unexpected '2'"},
       {banner("coordinate pattern general") + "2 2 1\n1 1 5\n", 3, "the banner says pattern"},
       {banner("coordinate complex general") + "2 2 1\n1 1 5\n", 3, "imaginary part"},
       {symmetric("2 2 2\n2 1 1\n1 2 1\n"), 4, "(1, 2) is also listed as (2, 1)"},
       {symmetric("3 3 6\n3 1 1\n1 2 1\n% note\n3 3 1\n1 3 1\n2 1 1\n2 2 1\n"), 7,
        "entry (1, 3)"}});
}

TEST_F(Read, RefusesBadHeaders) {
  expect_refusals(any_matrix,
                  {{"% only this\n", 1, "only blank lines and comments"},
                   {"2 2 1\n1 1 1\n", 1, "not a Matrix Market file"},
                   {"%%MatrixMarket\u00A0matrix array real general\n", 1, "outside ASCII"},
                   {banner("coordinate real"), 1, "ends before the banner's symmetry"},
                   {banner("sparse real general"), 1, "'sparse' is not one of: coordinate, array"},
                   {banner("array pattern general"), 1, "cannot be pattern"},
                   {general(""), 1, "ends before the line that gives its size"},
                   {general("2 2\n"), 2, "number of entries"},
                   {general("-2 2 0\n"), 2, "number of rows"},
                   {general("1 2147483648 0\n"), 2, "out of the range 0 to 2147483647"},
                   {general("9 9 9000000000000000000\n"), 2, "GB of memory"},
                   {banner("array real general") + "2000000000 2000000000\n", 2, "GB of memory"},
                   {symmetric("2 3 0\n"), 2, "must be square"}});
  EXPECT_EQ(refusal_of(save("A.mtx", "")), "A.mtx: the file is empty");
  EXPECT_EQ(refusal_of("none.mtx"), "none.mtx: cannot open it: No such file or directory");
  EXPECT_EQ(refusal_of("."), ".: cannot read it: Is a directory");
}

TEST_F(Read, NamesOtherFormats) {
  expect_refusals(any_matrix,
                  {{"MATLAB 5.0 MAT-file, Platform", 1, "MATLAB"},
                   {"\x89HDF\r\n\x1A\n", 1, "HDF5"},
                   {"\0\x12\x7B\x50\0\0\0\2"s, 1, "PETSc"},
                   {"\xFF\xFE%\0%\0M\0"s, 1, "UTF-16"},
                   {"%\0%\0M\0a\0"s, 1, "UTF-16"},
                   {"<!DOCTYPE html>\n", 1, "HTML"},
                   {"Title   KEY\n  3 1 1 1\nRUA     2 2 2 0\n(16I5)  (16I5)\n", 1, "Boeing"}});
}

TEST_F(Read, LimitsALineToOneMebibyte) {
  const std::string longest(1 << 20, '%');
  EXPECT_EQ(dense(io::read_matrix(save("A.mtx", general(longest + "\n1 1 1\n1 1 2\n")))),
            Dense{{2}});
  expect_refusals(any_matrix, {{general(longest + "%\n"), 2, "limit of 1048576 bytes"}});
}

TEST_F(Read, MemoryFollowsTheFileAndNotItsHeader) {
#ifdef __linux__
  save("A.mtx", general("9 9 60000000\n1 1 1\n"));
  const auto peak_address_space_kb = [] {
    const std::string status = contents("/proc/self/status");
    return std::stol(status.substr(status.find("VmPeak:") + 7));
  };
  const long before = peak_address_space_kb();
  EXPECT_TRUE(contains(refusal_of("A.mtx"), "too few entries"));
  EXPECT_LT(peak_address_space_kb() - before, 20'000);
#else
  GTEST_SKIP() << "it measures memory through Linux's /proc";
#endif
}

TEST_F(Read, StreamsALongFileAndReportsProgress) {
  constexpr int n = 200'000;
  save("A.mtx", diagonal_matrix(n));
  std::vector<std::int64_t> reports;
  const auto note = [&](std::int64_t done, std::int64_t total) {
    reports.push_back(done);
    EXPECT_EQ(total, n);
  };
  const auto A = std::get<io::HostCoo<double>>(io::read_matrix("A.mtx", {.progress = note}));
  ASSERT_EQ(A.values.size(), n);
  for (int i = 0; i < n; ++i) {
    ASSERT_EQ(std::tuple(A.row_indices[i], A.columns[i], A.values[i]), std::tuple(i, i, i + 1.0));
  }
  ASSERT_GT(reports.size(), 1);
  EXPECT_EQ(reports.back(), n);

  const auto cancel = [](std::int64_t, std::int64_t) { throw std::range_error("cancelled"); };
  EXPECT_THROW(io::read_matrix("A.mtx", {.progress = cancel}), std::range_error);
}

TEST_F(Read, VectorsInEveryForm) {
  for (const std::string& text :
       {banner("array real general") + "3 1\n4\n0\n6\n",
        banner("array real general") + "1 3\n4\n0\n6\n", general("3 1 2\n3 1 6\n1 1 4\n"),
        general("1 3 3\n1 3 1\n1 1 4\n1 3 5\n"), "4\n0\n6"s, "\"4\",\r\n0,\r\n6;\r\n"s,
        "\xEF\xBB\xBF# x\r\n4.0e+00\r\n\r\n0\r\n+6\r\n"s}) {
    EXPECT_EQ(read_real_vector(save("x", text)), (std::vector<double>{4, 0, 6})) << text;
  }
  save("x", banner("array complex general") + "1 1\n1 2\n");
  EXPECT_EQ(io::read_vector("x"), io::AnyVector(std::vector{1.0 + 2i}));

  expect_refusals(any_vector, {{general("2 3 0\n"), 2, "expected a vector"},
                               {"1\n2 3\n", 2, "only one number"},
                               {"1\n2,5\n", 2, "decimal comma"},
                               {"1\n\"2,5\"\n", 2, "decimal comma"},
                               {"1\n,\n", 2, "ends before the value"},
                               {"#N/A\n1\n", 1, "'#N/A' is not a number"},
                               {"1\nx\n", 2, "'x' is not a number"}});
}

TEST_F(Read, AColumnUnderAHeaderAndBesideRowLabels) {
  for (const char* text : {"b\n4.0\n0.5\n", "load (kN) in %\r\n4\r\n.5\r\n", "inflow;\n4;\n.5;\n",
                           "\u03C3\n4\n.5\n", "\"b, kN\"\n4\n.5\n", ",0\n0,4.0\n1,0.5\n",
                           "; b\n7; 4\n9; .5\n", "\"\",\"x\"\n\"a,b\",4\n\"2\",\"0.5\"\n"}) {
    EXPECT_EQ(read_real_vector(save("x", text)), (std::vector{4, 0.5})) << text;
  }
  EXPECT_EQ(read_real_vector(save("x", "inf % first\n1\n")).size(), 2);

  expect_refusals(any_vector, {{"b\n", 1, "a column's name, but no numbers"},
                               {"i,b\n0,4\n", 1, "names several columns"},
                               {",a,b\n0,4,5\n", 2, "several columns"},
                               {"0,4.0\n1,0.5\n", 1, "without row labels"},
                               {",b\n4\n", 2, "only one column"},
                               {";b\n0;4,5\n", 2, "decimal comma"},
                               {",5\n1,5\n", 1, "decimal comma"},
                               {"b\n1\n\"\"\n", 3, "ends before the value"},
                               {"NA\n1\n", 1, "'NA' is not a number"},
                               {"\u22121\n1\n", 1, "typographic minus"}});
}

TEST_F(Read, PlainComplexNumbers) {
  for (const char* text :
       {" (4.0e+00+0.0e+00j)\n (1.0e-01-2.0e+00j)\n (0.0e+00+3.0e+00j)\n",
        "(4+0j)\n(0.1+-2j)\n3j\n", "4\n1E-1-2i\n+3e+0i\n", ",z\n0,(4+0j)\n1,(0.1-2j)\n2,3j\n"}) {
    EXPECT_EQ(io::read_vector(save("x", text)), io::AnyVector(std::vector{4.0 + 0i, 0.1 - 2i, 3i}))
        << text;
  }
  EXPECT_EQ(io::read_vector(save("x", "1j\n2\n")), io::AnyVector(std::vector{1i, 2.0 + 0i}));
}

TEST_F(Read, RefusesAUnitOrASeparatorInAValue) {
  for (const std::string value : {"50%", "50 %", "50%\r", "50%;"}) {
    expect_refusals(any_vector,
                    {{"1\n" + value, 2, "percentage"},
                     {banner("array real general") + "1 1\n" + value, 3, "percentage"},
                     {banner("array complex general") + "1 1\n1 " + value, 3, "percentage"},
                     {general("1 1 1\n1 1 " + value), 3, "percentage"}});
  }
  for (const std::string value : {"\"50%\"", "50% more", "50%,60%"}) {
    expect_refusals(any_vector, {{value + "\n1\n", 1, "percentage"}});
  }
  for (const std::string value : {"5kg", "5 kg", "5J", "5d", "$5", "\u20AC5", "(5)", "5-", "1/2",
                                  "1:30", "1,234", "1 234", "1'234", "1_234", "1.234.567"}) {
    expect_refusals(any_vector,
                    {{value + "\n1\n", 1, ""}, {general("1 1 1\n1 1 " + value), 3, ""}});
  }
}

}  // namespace
}  // namespace windrow::test
