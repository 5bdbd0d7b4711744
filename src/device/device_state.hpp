#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "device/graph.hpp"
#include "device/spare_blocks.hpp"
#include "device/tuning.hpp"
#include "windrow/device.hpp"

namespace windrow {
class Call;
}

namespace windrow::detail {

/// What a Device shares between its copies. The CPU and the GPU each fill in the virtual part.
/// Like the little else that is exported from src/, it is there for the adapters.
class WINDROW_API DeviceState {
 public:
  static DeviceState& of(const Device& device) { return *device.state_; }

  DeviceState(DeviceKind device_kind, int device_index, const DeviceOptions& options);
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  virtual ~DeviceState() = default;

  const DeviceKind kind;
  const int index;
  const Tuning tuning;
  const bool counting;
  const bool checks_numerics;
  Counters counters;  ///< Without the seconds that the timer still holds.
  Call* open_call = nullptr;

  bool is_gpu() const { return kind != DeviceKind::cpu; }
  Memory memory() const { return is_gpu() ? Memory::device : Memory::host; }
  bool can_read(Memory where) const { return where == memory() || where == Memory::both; }
  std::string name() const;

  virtual int threads() const { return 0; }
  virtual void* stream() const { return nullptr; }
  virtual std::string description() const = 0;
  virtual bool finds_on_gpu(const void* /*address*/) const { return false; }

  /// Makes this GPU the thread's current one, and returns what `leave` needs to undo that.
  virtual int enter() const { return 0; }
  virtual void leave(int /*previous*/) const noexcept {}
  /// Whether work on the stream is being recorded in a graph, instead of run.
  virtual bool capturing() const { return false; }

  /// On a GPU, records what `work` queues, which must be warm. Unlike a graph of the caller's, this
  /// one does not keep scratch memory: it is valid until `scratch_changes` changes. It must not
  /// outlive the Device. Returns null, with nothing queued, if another thread has spoilt the
  /// recording.
  virtual std::unique_ptr<Graph> record(const std::function<void()>& /*work*/) { return nullptr; }

  virtual void synchronize() {}
  /// Waits only if the source is host memory or the host can read the target.
  virtual void copy(void* target, Memory target_memory, const void* source, Memory source_memory,
                    std::size_t bytes) = 0;
  virtual void zero(void* target, std::size_t bytes) = 0;

  static constexpr std::size_t most_upload_bytes = 3 << 10;
  /// Copies whole words from the host without a wait. A graph keeps its own copy of them.
  virtual void upload(void* target, const void* source, std::size_t bytes) = 0;
  /// Host memory for a GPU's results, which `collect_mail` waits for and copies out.
  virtual void* open_mailbox(std::size_t /*bytes*/) { return nullptr; }
  virtual void collect_mail(void* /*target*/, std::size_t /*bytes*/) {}

  /// Defined in src/exec.
  static std::int64_t first_not_finite(const Device& device, const float* reals,
                                       std::int64_t count);
  static std::int64_t first_not_finite(const Device& device, const double* reals,
                                       std::int64_t count);

  virtual void start_timer() = 0;
  virtual void stop_timer() noexcept = 0;
  /// The time from each start to its stop, since the last call.
  virtual double take_seconds() = 0;
  /// Names a span of the calling thread's time for a profiler.
  virtual void open_range(const char* /*name*/) const noexcept {}
  virtual void close_range() const noexcept {}

  void* allocate(std::size_t bytes);
  void deallocate(void* block, std::size_t bytes) noexcept;
  MemoryUsage memory_usage() const;
  /// See `Recycling`.
  void set_recycling(bool is_on) noexcept;

  /// Memory for the length of one operation.
  template <class T>
  T* scratch(std::int64_t count) {
    return static_cast<T*>(reserve(scratch_, static_cast<std::size_t>(count) * sizeof(T)));
  }
  /// The same for a preconditioner's vectors, which last through several operations.
  template <class T>
  T* work_vectors(std::int64_t count) {
    return static_cast<T*>(reserve(work_vectors_, static_cast<std::size_t>(count) * sizeof(T)));
  }
  /// Zeros, which a kernel may count in if it leaves zeros behind.
  unsigned* arrival_counters(std::int64_t count) {
    return static_cast<unsigned*>(
        reserve(arrival_counters_, static_cast<std::size_t>(count) * sizeof(unsigned)));
  }
  /// Memory for the arguments that do not fit in a launch.
  char* table_memory(std::size_t bytes) { return static_cast<char*>(reserve(tables_, bytes)); }
  void release_scratch();
  std::int64_t scratch_changes() const { return scratch_changes_; }

  /// Refuses `action`, which would allocate or wait, before it can spoil a capture.
  void require_not_capturing(const char* action) const;

 protected:
  /// Returns null if there is not enough memory.
  virtual void* allocate_own(std::size_t bytes) = 0;
  virtual void deallocate_own(void* block, std::size_t bytes) noexcept = 0;
  /// For a subclass's destructor, while the virtual functions still work.
  void free_all_scratch() noexcept;
  /// Whether the capture is that of `record`.
  virtual bool recording() const { return false; }

 private:
  struct Block {
    void* data = nullptr;
    std::size_t bytes = 0;
    bool in_graph = false;  ///< A graph may be replayed at any time, so the block must stay.
  };

  void* take_spare(std::size_t bytes);
  /// These two need the mutex.
  void release(SpareBlocks::Block block) noexcept;
  void release_spares_down_to(std::int64_t held_bytes) noexcept;
  void* reserve(Block& block, std::size_t bytes);
  void free_scratch(Block& block) noexcept;

  std::shared_ptr<Allocator> allocator_;
  Block scratch_;
  Block work_vectors_;
  Block arrival_counters_;
  Block tables_;
  std::vector<Block> outgrown_in_graph_;
  std::int64_t scratch_changes_ = 0;

  // A Matrix shared between threads may free its memory from any of them.
  mutable std::mutex usage_mutex_;
  MemoryUsage usage_;
  SpareBlocks spares_;
  bool is_recycling_ = false;
  std::int64_t most_in_use_ = 0;  ///< Since it began to recycle.
};

/// Keeps a Device's GPU current, and then leaves the thread's current GPU as it was.
class Current {
 public:
  explicit Current(const DeviceState& state) : state_(state), previous_(state.enter()) {}
  explicit Current(const Device& device) : Current(DeviceState::of(device)) {}
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() { state_.leave(previous_); }

 private:
  const DeviceState& state_;
  int previous_;
};

/// While it lasts, a Device reuses the memory that it frees, unless the caller's allocator sees to
/// that. It holds hardly more than its work needs at the peak.
class Recycling {
 public:
  explicit Recycling(const Device& device) : state_(DeviceState::of(device)) {
    state_.set_recycling(true);
  }
  Recycling(const Recycling&) = delete;
  Recycling& operator=(const Recycling&) = delete;
  ~Recycling() { state_.set_recycling(false); }

 private:
  DeviceState& state_;
};

const char* kind_name(DeviceKind kind);

}  // namespace windrow::detail

namespace windrow {

inline detail::DeviceState& state_of(const Device& device) {
  return detail::DeviceState::of(device);
}

}  // namespace windrow
