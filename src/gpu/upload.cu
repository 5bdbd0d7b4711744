#include <cstring>

#include "device/device_state.hpp"
#include "gpu/kernel.hpp"

namespace windrow::gpu {
namespace {

/// The words travel as its arguments, which a launch and a graph both copy at once.
struct Upload : KernelDefaults {
  int* target;
  int count;
  int words[detail::DeviceState::most_upload_bytes / sizeof(int)];

  WINDROW_ON_GPU void operator()() const {
    for (int i = thread_index(); i < count; i += most_threads) target[i] = words[i];
  }
};

}  // namespace

void upload(void* stream, void* target, const void* source, std::size_t bytes) {
  Upload kernel{{}, static_cast<int*>(target), static_cast<int>(bytes / sizeof(int)), {}};
  std::memcpy(kernel.words, source, bytes);
  launch_on_stream(stream, {0, 1, 1}, Upload::most_threads, 0, kernel);
}

bool has_code_for_current_gpu() { return can_load<Upload>(); }

}  // namespace windrow::gpu
