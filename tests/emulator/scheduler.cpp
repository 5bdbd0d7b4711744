#include "scheduler.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <random>
#include <vector>

#include "core/fail.hpp"
#include "fiber.hpp"

namespace windrow::emulator {

Position position;

namespace {

constexpr int most_threads_per_block = 1024;

/// Why a thread is not running.
enum class Stop { ready, exchange, barrier, finished };

struct Thread {
  Fiber* fiber = nullptr;
  Stop stop = Stop::finished;
  int offered = 0;
};

/// One launch runs at a time, whichever host thread makes it.
struct Machine {
  std::mutex mutex;
  std::mt19937 random;  // Seeded alike in every run, so a failure repeats.
  std::array<Thread, most_threads_per_block> threads;
  std::vector<Fiber*> abandoned;
  std::array<int, 64> exchanged{};
  const Launch* launch = nullptr;
  void* shared = nullptr;
  const char* fault = nullptr;
};
Machine& machine = *new Machine;

void thread_main() {
  machine.launch->thread(machine.shared);
  machine.threads[position.thread].stop = Stop::finished;
}

void wait(Stop stop) {
  Thread& self = machine.threads[position.thread];
  self.stop = stop;
  self.fiber->yield();
}

/// Returns when every lane's word is in `machine.exchanged`.
void exchange(int word) {
  machine.threads[position.thread].offered = word;
  wait(Stop::exchange);
}

std::vector<int> shuffled(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), machine.random);
  return order;
}

[[noreturn]] void fail_launch(const char* what) {
  fail(ErrorCode::device_failure, "emulated GPU, block ", position.block, ": ", what);
}

/// Runs a lane group alone as far as it can go, which is the worst case for a missing barrier.
Stop run_group(int group, const std::vector<int>& lane_order) {
  const int lanes = machine.launch->lanes;
  Thread* const threads = &machine.threads[group * lanes];
  while (true) {
    for (const int lane : lane_order) {
      position.thread = group * lanes + lane;
      threads[lane].fiber->resume();
    }
    for (int lane = 0; lane < lanes; ++lane) {
      if (threads[lane].stop != threads[0].stop) {
        fail_launch("only some lanes of a group reached a shuffle, a ballot or a barrier");
      }
      machine.exchanged[lane] = threads[lane].offered;
    }
    if (threads[0].stop != Stop::exchange) return threads[0].stop;
  }
}

void run_block() {
  const Launch& launch = *machine.launch;
  // All ones is a NaN and a -1, and the exact size lets AddressSanitizer see an overrun.
  std::vector<unsigned char> shared(launch.shared_bytes, 0xFF);
  machine.shared = shared.data();
  for (int i = 0; i < launch.threads; ++i) {
    Thread& thread = machine.threads[i];
    if (thread.stop != Stop::finished) machine.abandoned.push_back(std::exchange(thread.fiber, {}));
    if (thread.fiber == nullptr) thread.fiber = new Fiber(thread_main);
    thread.stop = Stop::ready;
  }

  const int groups = launch.threads / launch.lanes;
  const std::vector<int> lane_order = shuffled(launch.lanes);
  for (int finished = 0; finished < groups;) {
    for (const int group : shuffled(groups)) {
      if (run_group(group, lane_order) == Stop::finished) ++finished;
    }
    if (finished > 0 && finished < groups) fail_launch("only some threads reached a barrier");
  }
  if (machine.fault != nullptr) fail_launch(machine.fault);
}

}  // namespace

void run(const Launch& launch) {
  const std::lock_guard lock(machine.mutex);
  machine.launch = &launch;
  machine.fault = nullptr;
  position = {0, launch.threads, 0, launch.blocks};
  if (launch.threads <= 0 || launch.threads % launch.lanes != 0 ||
      launch.threads > std::min(launch.most_threads, most_threads_per_block)) {
    fail_launch("its size is not a whole number of lane groups within the kernel's bound");
  }
  for (const int block : shuffled(launch.blocks)) {
    position.block = block;
    run_block();
  }
}

void block_barrier() { wait(Stop::barrier); }

int shuffle_word(int word, int lane) {
  exchange(word);
  return machine.exchanged[lane % machine.launch->lanes];
}

int shuffle_word_down(int word, int distance) {
  exchange(word);
  const int source = position.thread % machine.launch->lanes + distance;
  return source < machine.launch->lanes ? machine.exchanged[source] : word;
}

std::uint64_t ballot(bool vote) {
  exchange(vote ? 1 : 0);
  std::uint64_t votes = 0;
  for (int lane = 0; lane < machine.launch->lanes; ++lane) {
    votes |= static_cast<std::uint64_t>(machine.exchanged[lane]) << lane;
  }
  return votes;
}

void fault(const char* what) { machine.fault = what; }

}  // namespace windrow::emulator
