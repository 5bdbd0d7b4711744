// Real files, against the checksums in each folder's index.tsv: w' A x, with x[j] = 1 + j mod 7 and
// w[i] = 1 + i mod 5. WINDROW_DATA names the folder that holds matrices/ and matrix-market/.
//
// After a header line, each line of an index has: file, rows, cols, field, symmetry, longest row,
// the checksum's real and imaginary parts, and the scale of its terms.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/expect.hpp"
#include "support/reference.hpp"
#include "windrow/io.hpp"

namespace windrow::test {
namespace {

struct Listing {
  std::string file;
  int rows = 0;
  int cols = 0;
  std::complex<double> checksum;
  double scale = 0;
};

Listing parse(const std::string& line) {
  Listing listing;
  std::string unused;
  double re = 0;
  double im = 0;
  std::istringstream(line) >> listing.file >> listing.rows >> listing.cols >> unused >> unused >>
      unused >> re >> im >> listing.scale;
  listing.checksum = {re, im};
  return listing;
}

template <class T>
std::vector<T> cycle(int size, int period) {
  std::vector<T> numbers(size);
  for (int i = 0; i < size; ++i) numbers[i] = 1 + i % period;
  return numbers;
}

template <class T>
void expect_checksum(const Listing& listing, const std::vector<T>& a, const std::vector<T>& b) {
  std::complex<long double> sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum += std::complex<long double>(a[i]) * std::complex<long double>(b[i]);
  }
  EXPECT_LE(std::abs(std::complex<double>(sum) - listing.checksum), 1e-13 * listing.scale);
}

template <class T>
void check(const Listing& listing, const io::HostCoo<T>& coo) {
  ASSERT_EQ(coo.rows, listing.rows);
  ASSERT_EQ(coo.cols, listing.cols);
  const auto x = cycle<T>(listing.cols, 7);
  const auto w = cycle<T>(listing.rows, 5);
  const Device device = test_device();
  const Matrix<T> A(device, coo.view());
  const std::vector<T> y = product(device, A, x, listing.rows);
  expect_checksum(listing, w, y);
  expect_checksum(listing, product(device, transposed(A), w, listing.cols), x);

  const Device plain = Device::cpu(1, {.tuning = "isa=portable"});
  EXPECT_TRUE(same_bits(y, product(plain, Matrix<T>(plain, coo.view()), x, listing.rows)));
}

class Collection : public testing::TestWithParam<const char*> {};

TEST_P(Collection, EveryFileGivesItsChecksum) {
  const char* data = std::getenv("WINDROW_DATA");
  if (data == nullptr) GTEST_SKIP() << "WINDROW_DATA is not set";
  const std::filesystem::path folder = std::filesystem::path(data) / GetParam();
  std::ifstream index(folder / "index.tsv");
  std::string line;
  ASSERT_TRUE(std::getline(index, line)) << "cannot read " << folder / "index.tsv";
  int files = 0;
  for (; std::getline(index, line); ++files) {
    const Listing listing = parse(line);
    SCOPED_TRACE(listing.file);
    std::visit([&](const auto& coo) { check(listing, coo); },
               io::read_matrix(folder / listing.file));
  }
  EXPECT_GT(files, 0);
  std::cout << "Checked " << files << " files in " << GetParam() << '\n';
}

INSTANTIATE_TEST_SUITE_P(, Collection, testing::Values("matrices", "matrix-market"));

}  // namespace
}  // namespace windrow::test
