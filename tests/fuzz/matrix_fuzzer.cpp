// Builds a Matrix from arrays that may be wrong, and then uses, updates and copies it. It must
// refuse exactly the invalid arrays, and otherwise give the bits of the tests' plain product.

#include "encodings/oracle.hpp"
#include "fuzz/draw_matrix.hpp"
#include "fuzz/require.hpp"

namespace windrow::fuzz {
namespace {

using test::TestMatrix;

void require_success(const testing::AssertionResult& result, std::string_view promise) {
  require(result, promise, result.message());
}

Device draw_device(Choices& choose) {
  const std::string tuning = draw_tuning(choose);
  const int threads = choose.one_in(8) ? 3 : 1;
  try {
    const char* isa = choose.PickValueInArray({"avx512", "avx2", "neon", "portable"});
    return Device::cpu(threads, {.tuning = tuning + ",isa=" + isa});
  } catch (const Error&) {  // This processor lacks it.
    return Device::cpu(threads, {.tuning = tuning});
  }
}

template <class T>
Matrix<T> build(Choices& choose, const GivenMatrix& A, const std::vector<T>& values) {
  // Copies end where their allocations do, so that the sanitizer sees an overrun.
  std::array<std::vector<std::int32_t>, 2> narrow;
  std::array<std::vector<std::int64_t>, 2> wide{A.of_rows, A.columns};
  std::array<IndexView, 2> views;
  for (const int i : {0, 1}) {
    narrow[i] = {wide[i].begin(), wide[i].end()};
    const bool fits = std::equal(wide[i].begin(), wide[i].end(), narrow[i].begin());
    views[i] = fits && choose.one_in(2) ? IndexView(narrow[i]) : IndexView(wide[i]);
  }
  const Device device = draw_device(choose);
  const MatrixOptions options{.values_change_often = choose.one_in(4)};
  if (A.format == Format::csr) {
    return {device, CsrView<T>{A.rows, A.cols, views[0], views[1], values, A.base}, options};
  }
  if (A.format == Format::coo) {
    return {device, CooView<T>{A.rows, A.cols, views[0], views[1], values, A.base}, options};
  }
  return {device, BsrView<T>{A.rows, A.cols, A.block, views[0], views[1], values, A.base}, options};
}

template <class Call>
void require_refusal(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    const ErrorCode code = error.code();
    require(code == ErrorCode::invalid_argument || code == ErrorCode::invalid_matrix,
            "a refusal blames the arguments", error.what());
    return;
  }
  require(false, "wrong arguments are refused");
}

template <class T>
TestMatrix<T> meaning_of(const GivenMatrix& given, const Places& places,
                         const std::vector<T>& values) {
  TestMatrix<T> A{static_cast<int>(given.rows), static_cast<int>(given.cols), {}};
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto row = static_cast<int>(places[k].first);
    const auto column = static_cast<int>(places[k].second);
    if (row < A.rows && column < A.cols) A.entries.push_back({row, column, values[k]});
  }
  return A.merged();
}

template <class T, class Kind>
void check_product(Choices& choose, const Device& device, const Kind& A,
                   const TestMatrix<T>& plain) {
  test::Random random(1);
  std::vector<T> x = random.vector<T>(plain.cols);
  std::vector<T> y = random.vector<T>(plain.rows);
  if (!x.empty() && choose.one_in(2)) x[choose.between(0, plain.cols - 1)] = test::nan<T>;
  const T alpha = choose.one_in(2) ? random.number<T>() : T(1);
  const T beta = choose.one_in(2) ? random.number<T>() : T(0);
  const std::vector<T> expected = test::exact_product(alpha, plain, x, beta, y);
  multiply(device, alpha, A, x, beta, y);
  require_success(test::same_finite_bits(y, expected), "a product has the documented bits");
}

template <class T>
void check_entries(const Matrix<T>& A, const TestMatrix<T>& plain) {
  const CsrArrays<T> csr = to_csr(A.device(), A);
  require_success(test::same_bits(csr.offsets.to_host(), plain.offsets()), "offsets come back");
  require_success(test::same_bits(csr.columns.to_host(), plain.columns()), "columns come back");
  require_success(test::same_finite_bits(csr.values.to_host(), plain.values()), "values come back");

  std::int64_t entries = 0;
  for (const EncodingShare& share : encodings(A.device(), A).shares) entries += share.entries;
  require(entries == std::ssize(plain.entries) && entries == A.statistics().entries,
          "the encodings account for every entry");
}

template <class T>
void check_matrix(Choices& choose) {
  const GivenMatrix given = draw_matrix(choose);
  const std::optional<Places> places = given.places();
  if (!places) {
    return require_refusal([&] { build(choose, given, std::vector<T>(given.value_count)); });
  }

  std::vector<T> values = draw_values<T>(choose, *places);
  Matrix<T> A = build(choose, given, values);
  TestMatrix<T> plain = meaning_of(given, *places, values);
  check_product(choose, A.device(), A, plain);
  for (int steps = choose.between(0, 6); steps > 0; --steps) {
    const int step = choose.between(0, 6);
    if (step == 0) {
      const bool conjugate = choose.one_in(2);
      check_product(choose, A.device(), Transposed<T>{A, conjugate}, plain.transposed(conjugate));
    } else if (step == 1) {
      values = draw_values<T>(choose, *places);
      update_values(A.device(), A, values);
      plain = meaning_of(given, *places, values);
    } else if (step == 2) {
      zero_values(A.device(), A);
      for (auto& entry : plain.entries) entry.value = 0;
    } else if (step == 3) {
      A = Matrix<T>(draw_device(choose), A);
    } else if (step == 4) {
      require_refusal([&] { update_values(A.device(), A, std::vector<T>(values.size() + 1)); });
    } else if (step == 5) {
      using Wide = std::conditional_t<std::is_same_v<T, float>, double, test::ComplexDouble>;
      check_product(choose, A.device(), A, test::as_type<Wide>(plain));
    } else {
      check_product(choose, draw_device(choose), A, plain);
    }
  }
  check_product(choose, A.device(), A, plain);
  check_entries(A, plain);
}

}  // namespace
}  // namespace windrow::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace windrow::fuzz;
  Choices choose(data, size);
  choose.PickValueInArray({check_matrix<double>, check_matrix<float>,
                           check_matrix<std::complex<double>>,
                           check_matrix<std::complex<float>>})(choose);
  return 0;
}
