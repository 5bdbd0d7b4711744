#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace windrow::emulator {

using Work = std::function<void()>;

/// Work runs as soon as it is given, unless it is being recorded for a graph.
struct Stream {
  std::optional<std::vector<Work>> recording;
};

void enqueue(void* stream, Work work);

/// The lane count of the calling thread's current GPU.
int current_lanes();

/// What a profiler would show for the calling thread.
std::vector<std::string>& open_ranges();

}  // namespace windrow::emulator
