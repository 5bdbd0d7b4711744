// An encoded Matrix stays right when its values change, and when it is copied or transposed.

#include "encodings/oracle.hpp"
#include "support/counting_allocator.hpp"

namespace windrow::test {
namespace {

using Complex = std::complex<double>;

/// It has diagonals, slices and pieces, if they are forced.
Sample odd_grid(Values values) { return with_values(with_odd_rows(stencil(9, 9, 8)), values); }

/// Large enough for the default choice to be diagonals.
Sample grid(Values values) { return with_values(stencil(11, 11, 10), values); }

template <class T>
void expect_holds(const Matrix<T>& A, const TestMatrix<T>& given, bool transposed_too = true) {
  expect_products(A, Oracle(given));
  expect_entries(A, given);
  if (transposed_too) expect_transposed_products(A, given);
}

/// Updates come from the host and from the device by turns.
template <class T>
void check_updates(const Device& device, Sample (*sample)(Values), bool with_transpose) {
  SCOPED_TRACE(with_transpose ? "with its transpose" : "without its transpose");
  Matrix<T> A = from_csr(device, as_type<T>(sample(Values::hermitian)));
  if (with_transpose) prepare(device, transposed(A));
  bool from_host = true;
  for (const Values values : {Values::constant, Values::symmetric, Values::almost_hermitian,
                              Values::few, Values::random, Values::hermitian}) {
    SCOPED_TRACE(static_cast<int>(values));
    const TestMatrix<T> given = as_type<T>(sample(values));
    if (std::exchange(from_host, !from_host)) {
      update_values(device, A, given.values());
    } else {
      update_values(device, A, Placed<T>(device, given.values(), true));
    }
    expect_holds(A, given, with_transpose);
  }
}

TEST(EncodedMatrix, TakesValuesThatAreNoLongerSymmetricOrFewAndBack) {
  const Device forced = test_device({.tuning = all_encodings});
  check_updates<double>(test_device(), grid, false);
  check_updates<Complex>(test_device(), grid, true);
  check_updates<float>(forced, odd_grid, true);
  check_updates<std::complex<float>>(forced, odd_grid, false);
}

TEST(EncodedMatrix, IsFittedAgainUntilItsValuesArePlainAndThenUpdatesInPlace) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  Matrix A = from_csr(device, as_type<double>(grid(Values::constant)));
  const auto allocations_to_update = [&](Values values) {
    const Array<double> on_device(device, as_type<double>(grid(values)).values());
    const int before = allocator->allocations;
    update_values(device, A, on_device);
    return allocator->allocations - before;
  };
  EXPECT_GT(allocations_to_update(Values::symmetric), 0);
  EXPECT_TRUE(uses(A, "[diagonals, mirrored]"));
  EXPECT_GT(allocations_to_update(Values::random), 0);
  EXPECT_TRUE(uses(A, "[diagonals]"));
  EXPECT_EQ(allocations_to_update(Values::constant), 0);
  EXPECT_TRUE(uses(A, "[diagonals]"));
}

TEST(EncodedMatrix, TakesRepeatedEntriesInAnyOrder) {
  const Device device = test_device({.tuning = all_encodings});
  const auto disordered = [](Values values) {
    TestMatrix<double> A = as_type<double>(odd_grid(values));
    // Two halves add up to exactly the whole.
    for (auto& entry : A.entries) entry.value /= 2;
    const auto halves = A.entries;
    A.entries.insert(A.entries.begin(), halves.rbegin(), halves.rend());
    return A;
  };
  Matrix A = disordered(Values::constant).on(device);
  EXPECT_TRUE(uses(A, "[diagonals, constant]"));
  expect_holds(A, as_type<double>(odd_grid(Values::constant)));
  update_values(device, A, disordered(Values::symmetric).values());
  EXPECT_TRUE(uses(A, "mirrored"));
  expect_holds(A, as_type<double>(odd_grid(Values::symmetric)));
}

TEST(EncodedMatrix, WhoseValuesChangeOftenNeverAllocatesToUpdate) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator, .tuning = all_encodings});
  const Matrix original =
      from_csr(device, as_type<double>(grid(Values::symmetric)), {.values_change_often = true});
  Matrix A = original;  // A copy keeps the option.
  EXPECT_TRUE(uses(A, "[diagonals]"));
  prepare(device, transposed(A));
  for (const Values values : {Values::constant, Values::random, Values::few}) {
    const TestMatrix<double> given = as_type<double>(grid(values));
    const Array<double> on_device(device, given.values());
    const int before = allocator->allocations;
    update_values(device, A, on_device);
    EXPECT_EQ(allocator->allocations, before);
    expect_holds(A, given);
  }
}

TEST(EncodedMatrix, KeepsItsOldValuesIfAnUpdateRunsOutOfMemory) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator, .tuning = all_encodings});
  const Sample pattern = with_odd_rows(banded(300, 300, {-1, 0, 1}));
  const auto old = as_type<double>(with_values(pattern, Values::constant));
  const auto changed = as_type<double>(with_values(pattern, Values::symmetric));
  Matrix A = from_csr(device, old);
  prepare(device, transposed(A));
  const Array<double> values(device, changed.values());
  const std::vector<double> x = Random(76).vector<double>(300);

  int failures = 0;
  for (;; ++failures) {
    allocator->failing_allocation = allocator->allocations + failures;
    try {
      update_values(device, A, values);
      break;
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), ErrorCode::out_of_memory);
    }
    ASSERT_TRUE(same_bits(product(device, A, x, 300), exact_product(old, x))) << failures;
  }
  EXPECT_GT(failures, 0);
  allocator->failing_allocation = -1;
  expect_holds(A, changed);
}

TEST(EncodedMatrix, IsCopiedBetweenDevicesAndZeroed) {
  const Device device = test_device({.tuning = all_encodings});
  for (const Values values : {Values::hermitian, Values::partly_constant, Values::varied}) {
    SCOPED_TRACE(static_cast<int>(values));
    const Sample given = with_special_values(odd_grid(values));
    const Matrix on_cpu(Device::cpu(2), from_csr(device, given));
    expect_entries(on_cpu, given);
    Matrix A(device, on_cpu);
    expect_holds(A, given);

    zero_values(device, A);
    Sample zeros = given;
    for (auto& entry : zeros.entries) entry.value = 0;
    expect_entries(A, zeros);
    expect_products(A, Oracle(zeros));
    expect_transposed_products(A, zeros);
    update_values(device, A, given.values());
    expect_entries(A, given);
  }
}

TEST(EncodedMatrix, BuildsNoSecondLayoutForATransposeThatEqualsIt) {
  for (const char* tuning : {"", "encodings=none"}) {
    for (const Values values : {Values::symmetric, Values::hermitian, Values::almost_hermitian}) {
      SCOPED_TRACE(testing::Message() << tuning << " " << static_cast<int>(values));
      const Device device = test_device({.tuning = tuning});
      const Sample given = grid(values);
      const Matrix A = from_csr(device, given);
      const auto kept = [&] {
        return device.memory_usage().held_bytes - device.memory_usage().scratch_bytes;
      };
      const std::int64_t before = kept();
      expect_transposed_products(A, given);
      EXPECT_EQ(kept() - before, A.statistics().transposed_bytes);
      EXPECT_EQ(kept() > before, values == Values::almost_hermitian);
    }
  }
}

TEST(EncodedMatrix, OneEntryWithoutItsMirrorKeepsItFromBeingItsOwnTranspose) {
  const Device device = test_device();
  constexpr int n = 9;
  for (int missing = 1; missing < n * n - 1; ++missing) {
    SCOPED_TRACE(missing);
    TestMatrix<double> ones{n, n, {}};
    for (int at = 0; at < n * n; ++at) {
      if (at != missing) ones.entries.push_back({at / n, at % n, 1});
    }
    expect_transposed_products(from_csr(device, ones), ones);
  }
}

TEST(EncodedMatrix, TheCheckOfNumericsFindsAnEncodedNaN) {
  const Device device = test_device({.tuning = all_encodings});
  const Device strict = test_device({.check_numerics = true});
  for (const Sample& pattern : {banded(300, 300, {-1, 0, 1}), long_rows()}) {
    auto given = as_type<double>(with_values(pattern, Values::few));
    auto& entry = given.entries[given.entries.size() / 2];
    entry.value = nan<double>;
    const Matrix A = from_csr(device, given);
    const std::string place =
        "A(" + std::to_string(entry.row) + ", " + std::to_string(entry.column) + ") is NaN";
    expect_error([&] { product(strict, A, std::vector<double>(given.cols), given.rows); },
                 ErrorCode::not_finite, {place.c_str()});
  }
}

}  // namespace
}  // namespace windrow::test
