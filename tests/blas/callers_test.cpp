// The places that a program may call from.

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "blas/routines.hpp"
#include "support/heap.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace windrow::test {
namespace {

/// Large enough for eight threads.
constexpr int large = 1030;

/// Runs `job` in a new process, in which the library has never been called.
template <class Job>
void expect_in_fresh_process(const Job& job) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(std::exit(job() ? 0 : 1), testing::ExitedWithCode(0), "");
}

bool succeeds_in_forked_child(const ExactProblem& problem) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // A fault here is a hang.
    std::_Exit(problem.is_multiplied_right() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

TEST(BlasCallers, ManyThreadsAtOnce) {
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads;
  for (const int n : {9, 64, 65, 300, 301, 520}) {
    threads.emplace_back([&wrong, problem = ExactProblem(n)] {
      for (int call = 0; call < 200; ++call) wrong += problem.is_multiplied_right() ? 0 : 1;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
}

TEST(BlasCallers, AForkedChild) {
  const ExactProblem problem(large);
  EXPECT_TRUE(problem.is_multiplied_right());
  EXPECT_TRUE(succeeds_in_forked_child(problem));
}

/// Made before `main`, and so destroyed after all that the libraries make when they are called.
struct CallerAtExit {
  bool armed = false;

  ~CallerAtExit() {
    if (!armed) return;
    bool right = ExactProblem(large).is_multiplied_right();
    std::thread([&] { right = right && ExactProblem(large).is_multiplied_right(); }).join();
    std::_Exit(right ? 0 : 1);
  }
} caller_at_exit;

TEST(BlasCallers, AStaticDestructor) {
  expect_in_fresh_process([] {
    caller_at_exit.armed = ExactProblem(large).is_multiplied_right();
    return false;  // Only the destructor can make it succeed.
  });
}

TEST(BlasCallers, AProcessThatHasRunOutOfMemory) {
  // There is room for nothing, for a Device alone, and for all but a thread's stack.
  for (const std::size_t spare_bytes : {0, 4000, 100'000}) {
    expect_in_fresh_process([spare_bytes] {
      const ExactProblem problem(520);
      std::vector<Z> result(problem.n);
      void* volatile spare = spare_bytes > 0 ? std::malloc(spare_bytes) : nullptr;
      const rlimit nothing_more{0, 0};
      if (setrlimit(RLIMIT_AS, &nothing_more) != 0) return false;
      for (std::size_t bytes = 1024; bytes > 0; bytes -= 8) {
        for (void* volatile block = &bytes; block != nullptr;) block = std::malloc(bytes);
      }
      std::free(spare);
      return problem.is_multiplied_right(result);
    });
  }
}

// A second product, by the plain loop, would count y twice if the first had written it.
TEST(BlasCallers, AThreadThatLacksMemoryAtEachAllocation) {
  const ExactProblem problem(large);
  std::vector<Z> result(problem.n);
  ASSERT_TRUE(problem.is_multiplied_right());  // The threads that this starts are kept.
  std::int64_t failing = 0;
  for (bool was_refused = true; was_refused; ++failing) {
    const std::int64_t blocks = live_blocks;
    bool right = false;
    std::thread([&] {
      was_refused =
          refuse_allocation(failing, [&] { right = problem.is_multiplied_right(result); });
    }).join();
    EXPECT_TRUE(right) << failing;
    EXPECT_EQ(live_blocks, blocks) << failing;
  }
  EXPECT_GT(failing, 1);
}

#ifdef _OPENMP
TEST(BlasCallers, SomeThreadsOfAParallelRegion) {
  const ExactProblem problem(large);
  const int levels_before = omp_get_max_active_levels();
  for (const int levels : {1, 2}) {
    omp_set_max_active_levels(levels);
    int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int call = 0; call < 4; ++call) right += problem.is_multiplied_right() ? 1 : 0;
    EXPECT_EQ(right, 4);
  }
  omp_set_max_active_levels(levels_before);
}

TEST(BlasCallers, AChildForkedAfterTheProgramsOwnParallelRegion) {
  expect_in_fresh_process([] {
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads += 1;
    return threads == 3 && succeeds_in_forked_child(ExactProblem(large));
  });
}

TEST(BlasCallers, GetTheThreadsThatOpenMpAllows) {
  expect_in_fresh_process([] {
    const auto threads_after_a_call = [](int allowed) {
      omp_set_num_threads(allowed);
      const bool right = ExactProblem(large).is_multiplied_right();
      return right ? std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) : 0;
    };
    return threads_after_a_call(1) == 1 && threads_after_a_call(5) == 5;
  });
}
#endif

}  // namespace
}  // namespace windrow::test
