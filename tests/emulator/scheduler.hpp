#pragma once

// Runs a kernel on the CPU, each of its threads on a fiber, in orders that a GPU is free to choose.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "gpu/block_range.hpp"

namespace windrow::emulator {

struct Launch {
  gpu::BlockRange blocks;
  int threads;
  int most_threads;
  int lanes;
  std::size_t shared_bytes;
  std::function<void(void* shared)> thread;
};

/// Throws Error if the kernel breaks a rule.
void run(const Launch& launch);

// The rest is for the kernel that is running.

struct Position {
  int thread;
  int threads;
  int block;
  int blocks;
};
extern Position position;

void block_barrier();
/// Lets the other threads of the block run.
void pause();
int shuffle_word(int word, int lane);
int shuffle_word_down(int word, int distance);
std::uint64_t ballot(bool vote);

/// Makes the launch fail once the block has ended.
void fault(const char* what);

}  // namespace windrow::emulator
