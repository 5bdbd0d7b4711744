#include "support/gpu_api.hpp"

#include <cstdlib>

#include "gpu/driver.hpp"
#include "stream.hpp"

namespace windrow::test {

std::shared_ptr<void> make_stream() { return std::make_shared<emulator::Stream>(); }

std::shared_ptr<void> allocate_pinned(std::size_t bytes) { return {std::malloc(bytes), std::free}; }

int current_gpu() { return static_cast<int>(&emulator::current_gpu() - emulator::gpus.data()); }

void wait_for_whole_gpu(int index) { ++emulator::gpus.at(index).waits_for_all_streams; }

std::function<void()> capture(void* stream, const std::function<void()>& work) {
  gpu::driver::begin_capture(stream);
  work();
  const std::shared_ptr<void> graph(gpu::driver::end_capture(stream), gpu::driver::destroy_graph);
  return [graph, stream] { gpu::driver::launch_graph(graph.get(), stream); };
}

}  // namespace windrow::test
