// Stands in for src/gpu/driver.cpp with two GPUs: hip:0 has 32 lanes, and hip:1 has 64.

#include "gpu/driver.hpp"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "core/fail.hpp"
#include "stream.hpp"

namespace windrow {
namespace {

thread_local int current_index = 0;

void use_current_gpu() { ++emulator::current_gpu().uses; }

/// The start and the end of each block of GPU memory, from the highest down.
struct Blocks {
  std::mutex mutex;
  std::map<const void*, const void*, std::greater<>> ends;
};

Blocks& gpu_blocks() {
  static Blocks& blocks = *new Blocks;  // Static Devices are destroyed later than it would be.
  return blocks;
}

bool is_spoilt(void* stream) {
  return static_cast<emulator::Stream*>(stream)->waits_before_recording.at(current_index) !=
         emulator::current_gpu().waits_for_all_streams;
}

}  // namespace

std::array<emulator::Gpu, 2> emulator::gpus{{{32}, {64}}};

std::vector<std::string>& emulator::open_ranges() {
  thread_local std::vector<std::string> names;
  return names;
}

emulator::Gpu& emulator::current_gpu() { return gpus.at(current_index); }

void emulator::enqueue(void* stream, Work work) {
  if (gpu::driver::capturing(stream)) {
    if (is_spoilt(stream)) fail(ErrorCode::device_failure, "emulated GPU: the capture is spoilt");
    static_cast<Stream*>(stream)->recording->push_back(std::move(work));
  } else {
    work();
  }
}

namespace gpu::driver {

const DeviceKind kind = DeviceKind::hip;

Inventory inventory() { return {2, ""}; }

// So small a GPU makes the same choices for a test's matrices as a real one does for large ones.
Properties properties(int index) {
  // So little shared memory that small tests outgrow it.
  const int lanes = emulator::gpus.at(index).lanes;
  return {
      join("emulated GPU with ", lanes, " lanes"), join("-DLANES=", lanes), lanes, 512, 2, 1024};
}

int make_current(int index) noexcept { return std::exchange(current_index, index); }
void restore_current(int previous) noexcept { current_index = previous; }

void* create_stream(bool /*blocks*/) {
  use_current_gpu();
  return new emulator::Stream;
}
void destroy_stream(void* stream) noexcept {
  use_current_gpu();
  delete static_cast<emulator::Stream*>(stream);
}

bool capturing(void* stream) {
  use_current_gpu();
  return stream != nullptr && static_cast<emulator::Stream*>(stream)->recording.has_value();
}

using Graph = std::vector<emulator::Work>;

void begin_capture(void* stream) {
  *static_cast<emulator::Stream*>(stream) = {
      Graph(), {emulator::gpus[0].waits_for_all_streams, emulator::gpus[1].waits_for_all_streams}};
}
void* end_capture(void* stream) {
  Graph graph = std::move(*static_cast<emulator::Stream*>(stream)->recording);
  return abandon_capture(stream) ? nullptr : new Graph(std::move(graph));
}
bool abandon_capture(void* stream) noexcept {
  static_cast<emulator::Stream*>(stream)->recording.reset();
  return is_spoilt(stream);
}
void launch_graph(void* graph, void* stream) {
  for (const emulator::Work& step : *static_cast<Graph*>(graph)) emulator::enqueue(stream, step);
}
void destroy_graph(void* graph) noexcept {
  use_current_gpu();
  delete static_cast<Graph*>(graph);
}

void synchronize(void* stream) {
  if (capturing(stream)) fail(ErrorCode::device_failure, "emulated GPU: a wait during a capture");
}

void* allocate_pinned(std::size_t bytes) {
  use_current_gpu();
  constexpr std::size_t capacity = std::size_t{4} << 30;
  void* block = nullptr;
  if (bytes > capacity || posix_memalign(&block, 256, bytes) != 0) return nullptr;
  return std::memset(block, 0xFF, bytes);
}

void deallocate_pinned(void* block) noexcept {
  use_current_gpu();
  std::free(block);
}

void* allocate(std::size_t bytes) {
  void* const block = allocate_pinned(bytes);
  const std::scoped_lock lock(gpu_blocks().mutex);
  if (block != nullptr) gpu_blocks().ends[block] = static_cast<char*>(block) + bytes;
  return block;
}

void deallocate(void* block) noexcept {
  const std::scoped_lock lock(gpu_blocks().mutex);
  gpu_blocks().ends.erase(block);
  deallocate_pinned(block);
}

bool is_gpu_memory(const void* address) noexcept {
  const std::scoped_lock lock(gpu_blocks().mutex);
  const auto block = gpu_blocks().ends.lower_bound(address);
  return block != gpu_blocks().ends.end() && std::less<>()(address, block->second);
}

void copy(void* target, const void* source, std::size_t bytes, void* stream) {
  emulator::enqueue(stream, [=] { std::memmove(target, source, bytes); });
}

void zero(void* target, std::size_t bytes, void* stream) {
  emulator::enqueue(stream, [=] { std::memset(target, 0, bytes); });
}

using Event = std::chrono::steady_clock::time_point;

void* create_event() {
  use_current_gpu();
  return new Event;
}
void destroy_event(void* event) noexcept {
  use_current_gpu();
  delete static_cast<Event*>(event);
}
void record(void* event, void* /*stream*/) noexcept {
  *static_cast<Event*>(event) = Event::clock::now();
}
bool has_happened(void* /*event*/) { return true; }

double seconds_between(void* start, void* stop) {
  return std::chrono::duration<double>(*static_cast<Event*>(stop) - *static_cast<Event*>(start))
      .count();
}

void open_range(const char* name) noexcept { emulator::open_ranges().emplace_back(name); }
void close_range() noexcept { emulator::open_ranges().pop_back(); }

}  // namespace gpu::driver
}  // namespace windrow
