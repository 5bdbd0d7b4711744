#include "gpu/driver.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "gpu/vendor.hpp"

#if !WINDROW_HIP
#include <cudaTypedefs.h>
#include <nvtx3/nvToolsExt.h>
#endif

namespace windrow::gpu {
namespace {

using NativeEvent = WINDROW_VENDOR(Event_t);
using NativeGraph = WINDROW_VENDOR(Graph_t);
using ReadyGraph = WINDROW_VENDOR(GraphExec_t);

constexpr Status success = WINDROW_VENDOR(Success);

/// The runtime remembers a failure, and would report it again after an unrelated launch.
bool succeeded(Status status) noexcept {
  if (status != success) static_cast<void>(WINDROW_VENDOR(GetLastError)());
  return status == success;
}

constexpr Status spoilt_capture = WINDROW_VENDOR(ErrorStreamCaptureInvalidated);

#if !WINDROW_HIP
/// To CUDA's runtime, a thread that has used no GPU is on GPU 0, and going back there would create
/// a context on it. Only the driver can tell the two apart, and go back to none.
struct Contexts {
  PFN_cuCtxGetCurrent_v4000 get = find<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent");
  PFN_cuCtxSetCurrent_v4000 set = find<PFN_cuCtxSetCurrent_v4000>("cuCtxSetCurrent");

  bool has_current() const {
    CUcontext context = nullptr;
    return get == nullptr || set == nullptr ||
           (get(&context) == CUDA_SUCCESS && context != nullptr);
  }

  template <class Function>
  static Function find(const char* name) {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    succeeded(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
#else
    succeeded(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault));
#endif
    return reinterpret_cast<Function>(function);
  }
};

const Contexts& contexts() {
  static const Contexts found;
  return found;
}
#endif

}  // namespace

void check(Status status, const char* action) {
  if (succeeded(status)) return;
  fail(status == WINDROW_VENDOR(ErrorMemoryAllocation) ? ErrorCode::out_of_memory
                                                       : ErrorCode::device_failure,
       "the GPU could not ", action, ": ", WINDROW_VENDOR(GetErrorString)(status));
}

bool means_no_code(Status status) {
#if WINDROW_HIP
  constexpr std::array causes{hipErrorNoBinaryForGpu, hipErrorInvalidDeviceFunction,
                              hipErrorInvalidImage, hipErrorSharedObjectInitFailed};
#else
  constexpr std::array causes{cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction,
                              cudaErrorUnsupportedPtxVersion, cudaErrorJitCompilerNotFound,
                              cudaErrorJitCompilationDisabled};
#endif
  if (!succeeded(status) && std::count(causes.begin(), causes.end(), status) > 0) return true;
  check(status, "load a kernel");
  return false;
}

namespace driver {

#if WINDROW_HIP
const DeviceKind kind = DeviceKind::hip;
using NativeProperties = hipDeviceProp_t;
#else
const DeviceKind kind = DeviceKind::cuda;
using NativeProperties = cudaDeviceProp;
#endif

Inventory inventory() {
  int count = 0;
  const Status status = WINDROW_VENDOR(GetDeviceCount)(&count);
  if (succeeded(status)) return {count, "none is present"};
  return {0, join("no GPU or no driver was found (", WINDROW_VENDOR(GetErrorString)(status), ")")};
}

Properties properties(int index) {
  NativeProperties native{};
  check(WINDROW_VENDOR(GetDeviceProperties)(&native, index), "describe itself");
#if WINDROW_HIP
  const std::size_t shared_bytes = native.sharedMemPerBlock;
  const std::string target = native.gcnArchName;
  const std::string option = "-DCMAKE_HIP_ARCHITECTURES=" + target.substr(0, target.find(':'));
#else
  const std::size_t shared_bytes = native.sharedMemPerBlockOptin;
  const std::string option = join("-DCMAKE_CUDA_ARCHITECTURES=", native.major, native.minor);
#endif
  return {native.name,
          option,
          native.warpSize,
          native.multiProcessorCount * native.maxThreadsPerMultiProcessor,
          native.multiProcessorCount,
          static_cast<int>(shared_bytes)};
}

// What make_current returns, if not the index of a GPU.
constexpr int unchanged = -1;
[[maybe_unused]] constexpr int no_context = -2;

int make_current(int index) noexcept {
#if !WINDROW_HIP
  if (!contexts().has_current()) {
    succeeded(cudaSetDevice(index));
    return index == 0 ? unchanged : no_context;
  }
#endif
  int previous = index;
  if (!succeeded(WINDROW_VENDOR(GetDevice)(&previous)) || previous == index) return unchanged;
  succeeded(WINDROW_VENDOR(SetDevice)(index));
  return previous;
}

void restore_current(int previous) noexcept {
#if !WINDROW_HIP
  if (previous == no_context) contexts().set(nullptr);
#endif
  if (previous >= 0) succeeded(WINDROW_VENDOR(SetDevice)(previous));
}

void* create_stream(bool blocks) {
  NativeStream stream{};
  check(WINDROW_VENDOR(StreamCreateWithFlags)(
            &stream, blocks ? WINDROW_VENDOR(StreamDefault) : WINDROW_VENDOR(StreamNonBlocking)),
        "create a stream");
  return stream;
}

void destroy_stream(void* stream) noexcept {
  succeeded(WINDROW_VENDOR(StreamDestroy)(native(stream)));
}

void synchronize(void* stream) {
  check(WINDROW_VENDOR(StreamSynchronize)(native(stream)), "finish its work");
}

bool capturing(void* stream) {
  auto status = WINDROW_VENDOR(StreamCaptureStatusNone);
  check(WINDROW_VENDOR(StreamIsCapturing)(native(stream), &status), "query the stream");
  return status != WINDROW_VENDOR(StreamCaptureStatusNone);
}

// Other threads stay free to allocate and copy.
void begin_capture(void* stream) {
  check(WINDROW_VENDOR(StreamBeginCapture)(native(stream),
                                           WINDROW_VENDOR(StreamCaptureModeThreadLocal)),
        "begin a graph");
}

void* end_capture(void* stream) {
  NativeGraph graph{};
  const Status ending = WINDROW_VENDOR(StreamEndCapture)(native(stream), &graph);
  if (!succeeded(ending) && ending == spoilt_capture) return nullptr;
  check(ending, "capture a graph");
  ReadyGraph ready{};
  const Status status = WINDROW_VENDOR(GraphInstantiateWithFlags)(&ready, graph, 0);
  succeeded(WINDROW_VENDOR(GraphDestroy)(graph));
  check(status, "prepare a graph");
  return ready;
}

bool abandon_capture(void* stream) noexcept {
  NativeGraph graph{};
  const Status ending = WINDROW_VENDOR(StreamEndCapture)(native(stream), &graph);
  if (succeeded(ending)) succeeded(WINDROW_VENDOR(GraphDestroy)(graph));
  return ending == spoilt_capture;
}

void launch_graph(void* graph, void* stream) {
  check(WINDROW_VENDOR(GraphLaunch)(static_cast<ReadyGraph>(graph), native(stream)),
        "launch a graph");
}

void destroy_graph(void* graph) noexcept {
  succeeded(WINDROW_VENDOR(GraphExecDestroy)(static_cast<ReadyGraph>(graph)));
}

void* allocate(std::size_t bytes) {
  void* block = nullptr;
  const Status status = WINDROW_VENDOR(Malloc)(&block, bytes);
  if (status != WINDROW_VENDOR(ErrorMemoryAllocation)) check(status, "allocate memory");
  return succeeded(status) ? block : nullptr;
}

void deallocate(void* block) noexcept { succeeded(WINDROW_VENDOR(Free)(block)); }

void* allocate_pinned(std::size_t bytes) {
  void* block = nullptr;
#if WINDROW_HIP
  check(hipHostMalloc(&block, bytes), "pin host memory");
#else
  check(cudaMallocHost(&block, bytes), "pin host memory");
#endif
  return block;
}

void deallocate_pinned(void* block) noexcept {
#if WINDROW_HIP
  succeeded(hipHostFree(block));
#else
  succeeded(cudaFreeHost(block));
#endif
}

bool is_gpu_memory(const void* address) noexcept {
#if WINDROW_HIP
  hipPointerAttribute_t found{};
  // Before HIP 6, this fails for ordinary memory.
  if (!succeeded(hipPointerGetAttributes(&found, address))) return false;
#if HIP_VERSION_MAJOR < 6
  return found.memoryType == hipMemoryTypeDevice || found.isManaged != 0;
#else
  return found.type == hipMemoryTypeDevice || found.isManaged != 0;
#endif
#else
  cudaPointerAttributes found{};
  return succeeded(cudaPointerGetAttributes(&found, address)) &&
         (found.type == cudaMemoryTypeDevice || found.type == cudaMemoryTypeManaged);
#endif
}

void copy(void* target, const void* source, std::size_t bytes, void* stream) {
  check(WINDROW_VENDOR(MemcpyAsync)(target, source, bytes, WINDROW_VENDOR(MemcpyDefault),
                                    native(stream)),
        "copy memory");
}

void zero(void* target, std::size_t bytes, void* stream) {
  check(WINDROW_VENDOR(MemsetAsync)(target, 0, bytes, native(stream)), "clear memory");
}

void* create_event() {
  NativeEvent event{};
  check(WINDROW_VENDOR(EventCreate)(&event), "create an event");
  return event;
}

void destroy_event(void* event) noexcept {
  succeeded(WINDROW_VENDOR(EventDestroy)(static_cast<NativeEvent>(event)));
}

void record(void* event, void* stream) noexcept {
  succeeded(WINDROW_VENDOR(EventRecord)(static_cast<NativeEvent>(event), native(stream)));
}

bool has_happened(void* event) {
  const Status status = WINDROW_VENDOR(EventQuery)(static_cast<NativeEvent>(event));
  if (status != WINDROW_VENDOR(ErrorNotReady)) check(status, "finish its work");
  return succeeded(status);
}

double seconds_between(void* start, void* stop) {
  float milliseconds = 0;
  check(WINDROW_VENDOR(EventElapsedTime)(&milliseconds, static_cast<NativeEvent>(start),
                                         static_cast<NativeEvent>(stop)),
        "time its work");
  return milliseconds / 1e3;
}

#if WINDROW_HIP
void open_range(const char* /*name*/) noexcept {}
void close_range() noexcept {}
#else
namespace {

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("windrow");
  return handle;
}

}  // namespace

void open_range(const char* name) noexcept {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &range);
}

void close_range() noexcept { nvtxDomainRangePop(domain()); }
#endif

}  // namespace driver
}  // namespace windrow::gpu
