// Run with OMP_NUM_THREADS=3, in a process of its own, since it counts the process's threads.

#include <omp.h>

#include <filesystem>

#include "conformance/subject.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

std::ptrdiff_t threads_in_process() {
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  return std::distance(begin(tasks), end(tasks));
}

TEST(Threads, FollowTheEnvironmentAndStartOnlyForLargeWork) {
  const Device device = Device::cpu();
  ASSERT_EQ(device.threads(), 3);
  Random random(60);
  for (const auto& [rows, threads] : {std::pair{100, 1}, {100'000, 3}}) {
    const auto given = random.matrix<double>(std::vector<int>(rows, 5));
    const auto x = random.vector<double>(given.cols);
    EXPECT_TRUE(same_bits(product(device, given.on(device), x, rows), exact_product(given, x)));
    EXPECT_EQ(threads_in_process(), threads);
  }
}

TEST(Threads, MayBeOneOfTheCallersOwnTeam) {
  Random random(61);
  const auto given = mixed_matrix<double>(random, 50'000);
  const auto x = random.vector<double>(given.cols);
  std::vector<double> y;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    const Device device = Device::cpu(3);
    y = product(device, given.on(device), x, given.rows);
  }
  EXPECT_TRUE(same_bits(y, exact_product(given, x)));
}

}  // namespace
}  // namespace windrow::test
