#include "support/gpu_api.hpp"

#include <stdexcept>
#include <type_traits>

#include "gpu/vendor.hpp"

namespace windrow::test {
namespace {

void require(gpu::Status status) {
  if (status != WINDROW_VENDOR(Success)) {
    throw std::runtime_error(WINDROW_VENDOR(GetErrorString)(status));
  }
}

}  // namespace

std::shared_ptr<void> make_stream() {
  gpu::NativeStream stream{};
  require(WINDROW_VENDOR(StreamCreateWithFlags)(&stream, WINDROW_VENDOR(StreamNonBlocking)));
  return {stream, WINDROW_VENDOR(StreamDestroy)};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* block = std::malloc(bytes);
  require(WINDROW_VENDOR(HostRegister)(block, bytes, WINDROW_VENDOR(HostRegisterMapped)));
  return {block, [](void* pinned) {
            require(WINDROW_VENDOR(HostUnregister)(pinned));
            std::free(pinned);
          }};
}

int current_gpu() {
  int index = -1;
  require(WINDROW_VENDOR(GetDevice)(&index));
  return index;
}

void wait_for_whole_gpu(int index) {
  require(WINDROW_VENDOR(SetDevice)(index));
  static_cast<void>(WINDROW_VENDOR(DeviceSynchronize)());
}

std::function<void()> capture(void* stream, const std::function<void()>& work) {
  const gpu::NativeStream native = gpu::native(stream);
  require(WINDROW_VENDOR(StreamBeginCapture)(native, WINDROW_VENDOR(StreamCaptureModeGlobal)));
  work();
  WINDROW_VENDOR(Graph_t) graph{};
  require(WINDROW_VENDOR(StreamEndCapture)(native, &graph));
  WINDROW_VENDOR(GraphExec_t) handle{};
  require(WINDROW_VENDOR(GraphInstantiateWithFlags)(&handle, graph, 0));
  require(WINDROW_VENDOR(GraphDestroy)(graph));
  const std::shared_ptr<std::remove_pointer_t<decltype(handle)>> executable(
      handle, WINDROW_VENDOR(GraphExecDestroy));
  return [=] { require(WINDROW_VENDOR(GraphLaunch)(executable.get(), native)); };
}

}  // namespace windrow::test
