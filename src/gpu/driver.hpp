#pragma once

// The calls into the GPU's runtime, without its types. They throw Error unless they are noexcept.

#include <cstddef>
#include <string>

#include "windrow/device.hpp"

namespace windrow::gpu::driver {

/// The one kind of GPU that this build serves.
extern const DeviceKind kind;

struct Inventory {
  int count;
  std::string why_none;
};

struct Properties {
  std::string name;
  /// The CMake option that builds for it.
  std::string build_option;
  int lanes;             ///< Threads that run in step: 32 or 64.
  int resident_threads;  ///< How many the whole GPU holds at once.
  int multiprocessors;
  int most_shared_bytes;  ///< Of one block.
};

Inventory inventory();
Properties properties(int index);

/// Makes a GPU current, and returns what `restore_current` needs to undo that. Neither touches any
/// other GPU that the thread has not used. A failure shows in the call that follows.
int make_current(int index) noexcept;
void restore_current(int previous) noexcept;

/// One that `blocks` is ordered with the default stream.
void* create_stream(bool blocks);
void destroy_stream(void* stream) noexcept;
void synchronize(void* stream);
bool capturing(void* stream);

void begin_capture(void* stream);
/// Returns a graph that is ready to launch, or null if the capture was spoilt, as it is when
/// another thread waits for the whole GPU.
void* end_capture(void* stream);
/// Returns whether it was spoilt.
bool abandon_capture(void* stream) noexcept;
void launch_graph(void* graph, void* stream);
void destroy_graph(void* graph) noexcept;

/// Returns null if there is not enough memory.
void* allocate(std::size_t bytes);
void deallocate(void* block) noexcept;
/// Host memory that kernels can write.
void* allocate_pinned(std::size_t bytes);
void deallocate_pinned(void* block) noexcept;
/// Managed memory counts, and pinned memory does not.
bool is_gpu_memory(const void* address) noexcept;
void copy(void* target, const void* source, std::size_t bytes, void* stream);
void zero(void* target, std::size_t bytes, void* stream);

void* create_event();
void destroy_event(void* event) noexcept;
void record(void* event, void* stream) noexcept;
bool has_happened(void* event);
double seconds_between(void* start, void* stop);

/// Ranges for a profiler: NVTX on CUDA, and nothing on HIP.
void open_range(const char* name) noexcept;
void close_range() noexcept;

}  // namespace windrow::gpu::driver
