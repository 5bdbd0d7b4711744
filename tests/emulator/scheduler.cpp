#include "scheduler.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "core/fail.hpp"
#include "fiber.hpp"

namespace windrow::emulator {

Position position;

namespace {

constexpr int most_threads_per_block = 1024;

/// Why a thread is not running.
enum class Stop { ready, paused, exchange, barrier, finished };

struct Thread {
  Fiber* fiber = nullptr;
  Stop stop = Stop::finished;
  int offered = 0;
  Fiber* next = nullptr;  // Going straight to the next lane halves the number of switches.
};

/// One launch runs at a time, whichever host thread makes it.
struct Machine {
  std::mutex mutex;
  std::mt19937 random;  // Seeded alike in every run, so a failure repeats.
  std::array<Thread, most_threads_per_block> threads;
  Fiber* host = new Fiber;
  std::vector<Fiber*> abandoned;
  std::array<int, 64> exchanged{};
  const Launch* launch = nullptr;
  void* shared = nullptr;
  const char* fault = nullptr;
};
Machine& machine = *new Machine;

void wait(Stop stop) {
  const int index = position.thread;
  Thread& self = machine.threads[index];
  self.stop = stop;
  while (self.stop != Stop::ready) self.fiber->switch_to(*self.next);
  position.thread = index;
}

void thread_main(int index) {
  position.thread = index;
  machine.launch->thread(machine.shared);
  wait(Stop::finished);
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

/// Makes each lane hand over to the next in `order`, and the last to the host.
void chain_lanes(int group, const std::vector<int>& order) {
  Thread* const threads = &machine.threads[group * order.size()];
  for (std::size_t i = 0; i < order.size(); ++i) {
    threads[order[i]].next = i + 1 < order.size() ? threads[order[i + 1]].fiber : machine.host;
  }
}

/// Runs a lane group alone as far as it can go, which is the worst case for a missing barrier.
/// While some of its lanes pause, the others stay where they are.
Stop run_group(int group, int first_lane) {
  const std::span threads(&machine.threads[group * machine.launch->lanes], machine.launch->lanes);
  const auto has_paused = [&] {
    return std::ranges::count(threads, Stop::paused, &Thread::stop) > 0;
  };
  for (bool only_paused = has_paused();; only_paused = false) {
    for (Thread& thread : threads) {
      if (!only_paused || thread.stop == Stop::paused) thread.stop = Stop::ready;
    }
    machine.host->switch_to(*threads[first_lane].fiber);
    if (has_paused()) return Stop::paused;
    for (std::size_t lane = 0; lane < threads.size(); ++lane) {
      if (threads[lane].stop != threads[0].stop) {
        fail_launch("only some lanes of a group reached a shuffle, a ballot or a barrier");
      }
      machine.exchanged[lane] = threads[lane].offered;
    }
    if (threads[0].stop != Stop::exchange) return threads[0].stop;
  }
}

/// Returns how many groups have finished, once each has done so or has reached a barrier.
int run_to_barrier(int groups, int first_lane) {
  // Blocks run one after the other, so only a thread of this one can end a wait.
  constexpr int most_pauses = 8 * most_threads_per_block;
  int finished = 0;
  std::vector<int> running = shuffled(groups);
  for (int pauses = 0; !running.empty(); ++pauses) {
    if (pauses == most_pauses) fail_launch("a thread waits for what no running thread will store");
    std::erase_if(running, [&](int group) {
      const Stop stop = run_group(group, first_lane);
      finished += stop == Stop::finished ? 1 : 0;
      return stop != Stop::paused;
    });
  }
  return finished;
}

void run_block() {
  const Launch& launch = *machine.launch;
  // All ones is a NaN and a -1, and the exact size lets AddressSanitizer see an overrun.
  std::vector<unsigned char> shared(launch.shared_bytes, 0xFF);
  machine.shared = shared.data();
  for (int i = 0; i < launch.threads; ++i) {
    Thread& thread = machine.threads[i];
    if (thread.stop != Stop::finished) machine.abandoned.push_back(std::exchange(thread.fiber, {}));
    if (thread.fiber == nullptr) thread.fiber = new Fiber(thread_main, i);
    thread.stop = Stop::ready;
  }

  const int groups = launch.threads / launch.lanes;
  const std::vector<int> lane_order = shuffled(launch.lanes);
  for (int group = 0; group < groups; ++group) chain_lanes(group, lane_order);
  for (int finished = 0; finished < groups;) {
    finished = run_to_barrier(groups, lane_order.front());
    if (finished > 0 && finished < groups) fail_launch("only some threads reached a barrier");
  }
  if (machine.fault != nullptr) fail_launch(machine.fault);
}

}  // namespace

void run(const Launch& launch) {
  const std::lock_guard lock(machine.mutex);
  machine.launch = &launch;
  machine.fault = nullptr;
  position = {0, launch.threads, 0, launch.blocks.total};
  if (launch.threads <= 0 || launch.threads % launch.lanes != 0 ||
      launch.threads > std::min(launch.most_threads, most_threads_per_block)) {
    fail_launch("its size is not a whole number of lane groups within the kernel's bound");
  }
  if (std::int64_t{launch.blocks.count} * launch.threads >= std::int64_t{1} << 32)
    fail_launch("HIP refuses a launch of 2^32 threads or more");
  for (const int block : shuffled(launch.blocks.count)) {
    position.block = launch.blocks.first + block;
    run_block();
  }
}

void block_barrier() { wait(Stop::barrier); }
void pause() { wait(Stop::paused); }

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
