#include "gpu/device.hpp"

#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "core/fail.hpp"
#include "core/portable.hpp"
#include "device/device_state.hpp"
#include "gpu/stopwatch.hpp"

namespace windrow::gpu {
namespace {

class GpuGraph final : public Graph {
 public:
  GpuGraph(const detail::DeviceState& owner, void* graph) : owner_(owner), graph_(graph) {}
  ~GpuGraph() override {
    const detail::Current current(owner_);
    driver::destroy_graph(graph_);
  }

  void replay() const override { driver::launch_graph(graph_, owner_.stream()); }

 private:
  const detail::DeviceState& owner_;
  void* graph_;
};

class GpuState final : public detail::DeviceState {
 public:
  GpuState(int gpu_index, Stream stream, const DeviceOptions& options)
      : DeviceState(driver::kind, gpu_index, options),
        properties_(driver::properties(gpu_index)),
        owns_stream_(!stream) {
    const detail::Current current(*this);
    if (!has_code_for_current_gpu()) {
      fail(ErrorCode::device_unavailable, "cannot use ", name(),
           ": this build of Windrow has no code for the ", properties_.name, "; build it with ",
           properties_.build_option);
    }
    // A blocking stream, so that the caller's work on the default stream is ordered with it.
    stream_ = stream ? *stream : driver::create_stream(true);
  }

  ~GpuState() override {
    const detail::Current current(*this);
    free_all_scratch();
    // Each of these calls the runtime, which must find this GPU current.
    stopwatch_.reset();
    mailbox_.reset();
    recording_stream_.reset();
    if (owns_stream_) driver::destroy_stream(stream_);
  }

  const driver::Properties& properties() const { return properties_; }
  void* stream() const override { return stream_; }
  std::string description() const override { return properties_.name; }

  int enter() const override { return driver::make_current(index); }
  void leave(int previous) const noexcept override { driver::restore_current(previous); }
  bool capturing() const override { return driver::capturing(stream_); }

  /// A stream of its own stands in. The default stream cannot be captured, and capturing any that
  /// blocks would make other threads' use of the default stream fail.
  std::unique_ptr<Graph> record(const std::function<void()>& work) override {
    if (!recording_stream_) recording_stream_.reset(driver::create_stream(false));
    driver::begin_capture(recording_stream_.get());
    void* const own = std::exchange(stream_, recording_stream_.get());
    try {
      work();
    } catch (...) {
      // Once a capture is spoilt, every launch in it fails.
      if (driver::abandon_capture(std::exchange(stream_, own))) return nullptr;
      throw;
    }
    void* const graph = driver::end_capture(std::exchange(stream_, own));
    return graph != nullptr ? std::make_unique<GpuGraph>(*this, graph) : nullptr;
  }

  bool finds_on_gpu(const void* address) const override { return driver::is_gpu_memory(address); }

  void synchronize() override {
    require_not_capturing("wait for the GPU");
    driver::synchronize(stream_);
  }

  void copy(void* target, Memory target_memory, const void* source, Memory source_memory,
            std::size_t bytes) override {
    const bool waits = source_memory == Memory::host || target_memory != Memory::device;
    if (waits) require_not_capturing("copy to or from the host");
    driver::copy(target, source, bytes, stream_);
    if (waits) driver::synchronize(stream_);
    if (!counting || (source_memory == Memory::device) == (target_memory == Memory::device)) return;
    (target_memory == Memory::device ? counters.bytes_to_device : counters.bytes_to_host) +=
        static_cast<std::int64_t>(bytes);
  }

  void zero(void* target, std::size_t bytes) override { driver::zero(target, bytes, stream_); }

  void upload(void* target, const void* source, std::size_t bytes) override {
    gpu::upload(stream_, target, source, bytes);
    if (counting && !capturing()) counters.bytes_to_device += static_cast<std::int64_t>(bytes);
  }

  void* open_mailbox(std::size_t bytes) override {
    if (capturing()) {
      fail(ErrorCode::not_prepared,
           "cannot hand a result to the host while the stream is being captured: leave it in GPU "
           "memory");
    }
    if (bytes > mailbox_bytes_) {
      constexpr std::size_t page = 4096;
      const std::size_t rounded = divide_up(bytes, page) * page;
      mailbox_.reset(driver::allocate_pinned(rounded));
      mailbox_bytes_ = rounded;
    }
    return mailbox_.get();
  }

  void collect_mail(void* target, std::size_t bytes) override {
    driver::synchronize(stream_);
    std::memcpy(target, mailbox_.get(), bytes);
    if (counting) counters.bytes_to_host += static_cast<std::int64_t>(bytes);
  }

  void start_timer() override { stopwatch_->start(stream_); }
  void stop_timer() noexcept override { stopwatch_->stop(stream_); }
  double take_seconds() override { return stopwatch_->take_seconds(stream_); }
  void open_range(const char* name) const noexcept override { driver::open_range(name); }
  void close_range() const noexcept override { driver::close_range(); }

 private:
  bool recording() const override {
    return recording_stream_ && stream_ == recording_stream_.get();
  }

  void* allocate_own(std::size_t bytes) override { return driver::allocate(bytes); }
  void deallocate_own(void* block, std::size_t /*bytes*/) noexcept override {
    driver::deallocate(block);
  }

  driver::Properties properties_;
  bool owns_stream_;
  void* stream_ = nullptr;
  std::unique_ptr<void, void (*)(void*)> recording_stream_{nullptr, driver::destroy_stream};
  std::optional<Stopwatch> stopwatch_{std::in_place};
  std::unique_ptr<void, void (*)(void*)> mailbox_{nullptr, driver::deallocate_pinned};
  std::size_t mailbox_bytes_ = 0;
};

std::shared_ptr<detail::DeviceState> open(DeviceKind kind, int index, Stream stream,
                                          const DeviceOptions& options) {
  const std::string name = join(detail::kind_name(kind), ":", index);
  if (kind != driver::kind) {
    fail(ErrorCode::device_unavailable, "cannot use ", name, ": this build of Windrow is for ",
         detail::kind_name(driver::kind));
  }
  const driver::Inventory found = driver::inventory();
  if (index < 0 || index >= found.count) {
    fail(ErrorCode::device_unavailable, "cannot use ", name, ": ",
         found.count == 0 ? found.why_none : join("the indices are 0 to ", found.count - 1));
  }
  return std::make_shared<GpuState>(index, stream ? stream : options.stream, options);
}

}  // namespace

const driver::Properties& properties_of(const Device& device) {
  return static_cast<const GpuState&>(state_of(device)).properties();
}

}  // namespace windrow::gpu

namespace windrow {

Device Device::cuda(int index, Stream stream, const DeviceOptions& options) {
  return Device(gpu::open(DeviceKind::cuda, index, stream, options));
}

Device Device::hip(int index, Stream stream, const DeviceOptions& options) {
  return Device(gpu::open(DeviceKind::hip, index, stream, options));
}

int Device::count(DeviceKind kind) {
  if (kind == DeviceKind::cpu) return 1;
  return kind == gpu::driver::kind ? gpu::driver::inventory().count : 0;
}

}  // namespace windrow
