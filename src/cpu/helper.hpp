#pragma once

// One thread of a team (cpu/team.hpp), and the mailbox through which it is given work.

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "cpu/streaming.hpp"
#include "cpu/team.hpp"

namespace windrow::cpu {

using Clock = std::chrono::steady_clock;

class Helper {
 public:
  /// Pins it to `processors`, if there are any. Throws if the system refuses a thread.
  static Helper* start(const std::vector<int>& processors) {
    auto helper = std::make_unique<Helper>();
    sem_init(&helper->alarm_, 0, 0);
    std::thread thread(&Helper::serve, helper.get());
    if (!processors.empty()) {
      cpu_set_t set{};
      for (const int processor : processors) CPU_SET(processor, &set);
      pthread_setaffinity_np(thread.native_handle(), sizeof(set), &set);
    }
    thread.detach();
    return helper.release();
  }

  void offer(const SharedJob& job, int index) {
    job_ = job;
    index_ = index;
    state_.store(State::offered, std::memory_order_release);
  }

  /// A fence must come between the offer and this, or the helper could sleep through both.
  void wake_if_asleep() {
    if (is_asleep_.load(std::memory_order_relaxed) && is_asleep_.exchange(false)) sem_post(&alarm_);
  }

  /// Returns false if the helper has started on its share.
  bool take_back() { return claim(State::idle); }

  void wait_until_done() const {
    const auto is_done = [&] { return state_.load(std::memory_order_acquire) == State::idle; };
    while (!spin_until(is_done)) sched_yield();
  }

 private:
  enum class State { idle, offered, working };

  /// Between these, a thread lets others have its core. A helper that competes for one thus loses
  /// it between two shares, where nobody waits for it, and seldom in the middle of one.
  static constexpr std::chrono::microseconds turn{100};
  /// An idle helper stays awake so long, since waking it takes as long as a small job.
  static constexpr std::chrono::milliseconds patience{2};

  void serve() {
    Clock::time_point last_work = Clock::now();
    Clock::time_point last_yield = last_work;
    for (;;) {
      const bool has_work = spin_until([&] { return claim(State::working); });
      if (has_work) {
        job_.run_share(job_.context, index_, job_.count);
        state_.store(State::idle, std::memory_order_release);
      }
      const Clock::time_point now = Clock::now();
      if (has_work) last_work = now;
      if (now - last_work > patience) {
        sleep();
        last_work = last_yield = Clock::now();
      } else if (now - last_yield > turn) {
        sched_yield();
        last_yield = Clock::now();
      }
    }
  }

  bool claim(State next) {
    State seen = state_.load(std::memory_order_relaxed);
    return seen == State::offered &&
           state_.compare_exchange_strong(seen, next, std::memory_order_acquire);
  }

  void sleep() {
    is_asleep_ = true;
    if (state_ != State::offered) sem_wait(&alarm_);
    is_asleep_ = false;
  }

  /// Gives up after a turn.
  template <class Condition>
  static bool spin_until(const Condition& holds) {
    if (holds()) return true;
    constexpr int tries_per_look = 32;
    for (const Clock::time_point end = Clock::now() + turn; Clock::now() < end;) {
      for (int i = 0; i < tries_per_look; ++i) {
        relax();
        if (holds()) return true;
      }
    }
    return false;
  }

  static void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

  alignas(cache_line) std::atomic<State> state_ = State::idle;
  SharedJob job_{};
  int index_ = 0;

  // Apart, so that the caller can read it while the helper writes the line above.
  alignas(2 * cache_line) std::atomic<bool> is_asleep_ = false;
  sem_t alarm_{};
};

}  // namespace windrow::cpu
