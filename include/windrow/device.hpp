#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "windrow/export.h"
#include "windrow/view.hpp"

namespace windrow {

enum class DeviceKind { cpu, cuda, hip };

/// The caller's source of memory: host memory for a CPU Device, GPU memory otherwise.
class WINDROW_API Allocator {
 public:
  virtual ~Allocator() = default;

  /// Returns `bytes` bytes aligned to 64 or more. Returns null or throws if it cannot.
  virtual void* allocate(std::size_t bytes, void* stream) = 0;
  /// Work already queued on `stream` may still use the block, so reuse it in stream order.
  virtual void deallocate(void* block, std::size_t bytes, void* stream) noexcept = 0;
};

/// A cudaStream_t or hipStream_t of the caller's; null is the default stream. Without one, the
/// Device makes its own.
using Stream = std::optional<void*>;

struct DeviceOptions {
  /// A GPU ignores it. With 0, as many as the affinity mask and OMP_NUM_THREADS allow.
  int threads = 0;
  /// A CPU ignores it.
  Stream stream = {};
  std::shared_ptr<Allocator> allocator = nullptr;
  /// Forces kernels, as in "window=256,isa=avx2". Its keys may change from release to release.
  std::string tuning = {};
  /// Keeps the Counters.
  bool counters = false;
  /// Makes operations look for NaN and Inf in what they read and write, and throw. It is slow.
  bool check_numerics = false;
};

/// What a Device has allocated.
struct MemoryUsage {
  std::int64_t held_bytes = 0;     ///< Now: its matrices, arrays and scratch memory.
  std::int64_t scratch_bytes = 0;  ///< The part of that which it keeps for its operations.
  std::int64_t peak_bytes = 0;     ///< The most that it has held.
};

/// What a Device has done, apart from calls recorded in a graph. A failed call adds only its time.
struct Counters {
  std::int64_t calls = 0;
  std::int64_t flops = 0;
  std::int64_t bytes_moved = 0;  ///< By products and updates, with each operand counted once.
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
  double seconds = 0;  ///< That the calls took on the device.
};

namespace detail {
class DeviceState;
}

/// Where work runs, and in what order. Copies share one device, which one thread at a time may use.
class WINDROW_API Device {
 public:
  /// Threads or a stream that are given here take the place of those in the options.
  static Device cpu(int threads = 0, const DeviceOptions& options = {});
  static Device cuda(int index = 0, Stream stream = {}, const DeviceOptions& options = {});
  static Device hip(int index = 0, Stream stream = {}, const DeviceOptions& options = {});
  /// "cpu", "cuda" or "hip", with ":N" for a GPU's index.
  static Device named(std::string_view name, const DeviceOptions& options = {});
  /// The one that WINDROW_DEVICE names, or else the first GPU that this build has code for, or else
  /// the CPU.
  static Device best(const DeviceOptions& options = {});
  /// How many devices of a kind are here. Without a driver, or a build for their vendor, that is 0
  /// GPUs.
  static int count(DeviceKind kind);

  DeviceKind kind() const;
  /// The GPU's index; 0 for the CPU.
  int index() const;
  /// The CPU's thread count; 0 for a GPU.
  int threads() const;
  /// The GPU's stream; null for the CPU.
  void* stream() const;
  /// The kind of memory that this device allocates and works on.
  Memory memory() const;
  /// As `named` takes it: "cpu" or "cuda:0".
  std::string name() const;
  /// For people: "CPU, 8 threads, avx2" or "NVIDIA H100 80GB HBM3".
  std::string description() const;

  /// Waits for all work given so far.
  void synchronize() const;

  MemoryUsage memory_usage() const;
  /// Frees the scratch memory, except what a captured graph may use.
  void release_scratch() const;

  /// They need DeviceOptions::counters. Both wait for the work given so far.
  Counters counters() const;
  void reset_counters() const;

  /// Measures how many bytes a second this device reads from its main memory.
  double measure_read_bandwidth() const;

  /// Whether one is a copy of the other.
  bool operator==(const Device&) const = default;

  // Moves copy, so that no Device is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;
  ~Device() = default;

 private:
  friend class detail::DeviceState;

  explicit Device(std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace windrow
