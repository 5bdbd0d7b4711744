// Run with OMP_NUM_THREADS=3, in a process of its own, since it counts the process's threads.

#include <omp.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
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

/// Large enough for three threads, and with rows that they share.
class LargeProduct {
 public:
  bool is_right() const { return same_bits(product(device_, A_, x_, given_.rows), expected_); }

 private:
  Device device_ = Device::cpu(3);
  Random random_{62};
  TestMatrix<double> given_ = mixed_matrix<double>(random_, 50'000);
  Matrix<double> A_ = given_.on(device_);
  std::vector<double> x_ = random_.vector<double>(given_.cols);
  std::vector<double> expected_ = exact_product(given_, x_);
};

template <class Job>
bool holds_in_forked_child(const Job& job) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // A fault here may be a hang.
    std::_Exit(job() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

TEST(Threads, StartAgainInAForkedChild) {
  const LargeProduct work;
  ASSERT_TRUE(work.is_right());
  EXPECT_TRUE(holds_in_forked_child([&] { return work.is_right() && threads_in_process() == 3; }));
}

TEST(Threads, AreDoneWithoutIfTheSystemRefusesThem) {
  const LargeProduct work;
  EXPECT_TRUE(holds_in_forked_child([&] {
    pthread_attr_t huge_stack;
    pthread_attr_init(&huge_stack);
    pthread_attr_setstacksize(&huge_stack, std::size_t{1} << 60);
    pthread_setattr_default_np(&huge_stack);
    return work.is_right() && threads_in_process() == 1;
  }));
}

std::vector<pid_t> other_threads() {
  std::vector<pid_t> threads;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
    threads.push_back(std::stoi(task.path().filename()));
  std::erase(threads, getpid());
  return threads;
}

TEST(Threads, AreNotWaitedForWhileTheyHaveNoCore) {
  const LargeProduct work;
  EXPECT_TRUE(holds_in_forked_child([&] {
    static std::atomic<int> stopped = 0;
    std::signal(SIGUSR1, [](int) {
      for (++stopped;;) pause();
    });
    if (!work.is_right()) return false;
    for (const pid_t thread : other_threads()) tgkill(getpid(), thread, SIGUSR1);
    while (stopped < 2) sched_yield();
    return work.is_right();
  }));
}

TEST(Threads, SpreadOverTheProcessorsThoughOpenMpHasPinnedTheCaller) {
  ASSERT_TRUE(LargeProduct().is_right());
  cpu_set_t all{};
  for (const pid_t thread : other_threads()) {
    cpu_set_t own{};
    ASSERT_EQ(sched_getaffinity(thread, sizeof(own), &own), 0);
    CPU_OR(&all, &all, &own);
  }
  EXPECT_GE(CPU_COUNT(&all), std::min(2, omp_get_num_procs()));
}

TEST(Threads, GiveTheSameBitsBetweenTheProgramsOwnParallelRegionsAndAfterAFork) {
  const LargeProduct work;
  for (int turn = 0; turn < 200; ++turn) {
    int threads = 0;
#pragma omp parallel num_threads(std::min(3, omp_get_num_procs())) reduction(+ : threads)
    threads += 1;
    ASSERT_TRUE(work.is_right()) << "after a region of " << threads;
  }
  EXPECT_TRUE(holds_in_forked_child([&] { return work.is_right(); }));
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
