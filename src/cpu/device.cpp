#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "core/fail.hpp"
#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "device/device_state.hpp"

#if WINDROW_HIGHWAY
#include <hwy/targets.h>
#endif

namespace windrow::cpu {
namespace {

const char* isa_name(Isa isa) {
  constexpr std::array names{"avx512", "avx2", "neon", "portable"};
  return names.at(static_cast<std::size_t>(isa));
}

/// What is both compiled and present, best first.
std::vector<Isa> usable_isas() {
  std::vector<Isa> usable;
#if WINDROW_HIGHWAY
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  if ((targets & HWY_AVX3) != 0) usable.push_back(Isa::avx512);
  if ((targets & HWY_AVX2) != 0) usable.push_back(Isa::avx2);
  if ((targets & HWY_NEON) != 0) usable.push_back(Isa::neon);
#endif
  usable.push_back(Isa::portable);
  return usable;
}

Isa choose_isa(const Tuning& tuning) {
  // Never destroyed, since an exit handler may still make a Device.
  static const std::vector<Isa>& usable = *new std::vector<Isa>(usable_isas());
  std::string names;
  for (const Isa isa : usable) {
    if (!tuning.isa || tuning.isa == isa_name(isa)) return isa;
    names += join(" ", isa_name(isa));
  }
  fail(ErrorCode::invalid_argument, "tuning: isa is '", *tuning.isa,
       "', but this build on this processor has:", names);
}

class CpuState final : public detail::DeviceState {
 public:
  CpuState(int threads, const DeviceOptions& options)
      : DeviceState(DeviceKind::cpu, 0, options), threads_(threads), isa_(choose_isa(tuning)) {}
  ~CpuState() override { free_all_scratch(); }

  Isa isa() const { return isa_; }
  int threads() const override { return threads_; }
  std::string description() const override {
    return join("CPU, ", threads_, threads_ == 1 ? " thread, " : " threads, ", isa_name(isa_));
  }

  void copy(void* target, Memory /*target_memory*/, const void* source, Memory /*source_memory*/,
            std::size_t bytes) override {
    if (target == source) return;
    for_each_share(bytes, [&](std::int64_t begin, std::size_t size) {
      std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin,
                  size);
    });
  }

  void upload(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  void zero(void* target, std::size_t bytes) override {
    for_each_share(bytes, [&](std::int64_t begin, std::size_t size) {
      std::memset(static_cast<char*>(target) + begin, 0, size);
    });
  }

  void start_timer() override { started_ = std::chrono::steady_clock::now(); }
  void stop_timer() noexcept override { timed_ += std::chrono::steady_clock::now() - started_; }
  double take_seconds() override { return std::exchange(timed_, {}).count(); }

 private:
  void* allocate_own(std::size_t bytes) override {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const bool large = bytes >= 2 * huge_page;
    void* block = nullptr;
    if (posix_memalign(&block, large ? huge_page : 64, bytes) != 0) return nullptr;
#ifdef MADV_HUGEPAGE
    // Prefetchers stop at the edge of a page, and scattered reads of x miss the TLB.
    if (large) madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
  }

  void deallocate_own(void* block, std::size_t /*bytes*/) noexcept override { std::free(block); }

  /// Threads take the shares that they will take in a kernel, and so touch their own pages first.
  template <class Job>
  void for_each_share(std::size_t bytes, const Job& job) const {
    constexpr std::int64_t bytes_per_thread = 64 << 10;
    const auto total = static_cast<std::int64_t>(bytes);
    run_team(static_cast<int>(std::clamp<std::int64_t>(total / bytes_per_thread, 1, threads_)),
             [&](Worker worker) {
               const auto [begin, end] = worker.share(total);
               job(begin, static_cast<std::size_t>(end - begin));
             });
  }

  int threads_;
  Isa isa_;
  std::chrono::steady_clock::time_point started_;
  std::chrono::duration<double> timed_{};
};

}  // namespace

Isa best_isa() { return choose_isa({}); }

Isa isa_of(const Device& device) { return static_cast<const CpuState&>(state_of(device)).isa(); }

}  // namespace windrow::cpu

windrow::Device windrow::Device::cpu(int threads, const DeviceOptions& options) {
  constexpr int most_threads = 4096;
  if (threads == 0) threads = options.threads;
  if (threads < 0 || threads > most_threads) {
    fail(ErrorCode::invalid_argument, "Device: threads is ", threads, ", but must be from 1 to ",
         most_threads, ", or 0 for the default");
  }
#ifndef _OPENMP
  threads = 1;
#endif
  return Device(
      std::make_shared<cpu::CpuState>(threads == 0 ? cpu::default_threads() : threads, options));
}
