#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace windrow::emulator {

using Work = std::function<void()>;

/// Work runs as soon as it is given, unless it is being recorded for a graph.
struct Stream {
  std::optional<std::vector<Work>> recording;
  std::array<int, 2> waits_before_recording{};  ///< On each GPU.
};

void enqueue(void* stream, Work work);

struct Gpu {
  int lanes;
  bool lacks_code = false;
  /// Calls for which a real runtime needs a context on it.
  std::atomic<int> uses = 0;
  /// Each spoils the captures that are under way.
  std::atomic<int> waits_for_all_streams = 0;
};
extern std::array<Gpu, 2> gpus;

/// That of the calling thread.
Gpu& current_gpu();

/// What a profiler would show for the calling thread.
std::vector<std::string>& open_ranges();

}  // namespace windrow::emulator
