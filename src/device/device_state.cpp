#include "device/device_state.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace windrow::detail {

const char* kind_name(DeviceKind kind) {
  constexpr std::array names{"cpu", "cuda", "hip"};
  return names.at(static_cast<std::size_t>(kind));
}

DeviceState::DeviceState(DeviceKind device_kind, int device_index, const DeviceOptions& options)
    : kind(device_kind),
      index(device_index),
      tuning(Tuning::parse(options.tuning)),
      counting(options.counters),
      checks_numerics(options.check_numerics),
      allocator_(options.allocator) {}

std::string DeviceState::name() const {
  return is_gpu() ? join(kind_name(kind), ":", index) : kind_name(kind);
}

void DeviceState::require_not_capturing(const char* action) const {
  if (recording()) {
    fail(ErrorCode::not_prepared, "cannot ", action, " in a callback that is marked capturable");
  }
  if (capturing()) {
    fail(ErrorCode::not_prepared, "cannot ", action,
         " while the stream is being captured: before the capture, build the operands and make the "
         "same call once, or for a Matrix call windrow::prepare(device, A)");
  }
}

void* DeviceState::allocate(std::size_t bytes) {
  const Current current(*this);
  require_not_capturing("allocate memory");
  void* block = take_spare(bytes);
  if (block != nullptr) return block;
  std::string cause;
  try {
    block = allocator_ ? allocator_->allocate(bytes, stream()) : allocate_own(bytes);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    cause = join(" (the allocator said: ", error.what(), ")");
  }
  if (block == nullptr) {
    fail(ErrorCode::out_of_memory, "out of memory on ", name(), ": asked for ", bytes,
         " bytes while holding ", memory_usage().held_bytes, cause);
  }
  const std::lock_guard lock(usage_mutex_);
  usage_.held_bytes += static_cast<std::int64_t>(bytes);
  usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.held_bytes);
  return block;
}

void DeviceState::deallocate(void* block, std::size_t bytes) noexcept {
  const Current current(*this);
  if (allocator_) allocator_->deallocate(block, bytes, stream());
  const std::lock_guard lock(usage_mutex_);
  const SpareBlocks::Block whole{spares_.forget(block, bytes), block};
  if (!is_recycling_ || !spares_.keep(whole)) release(whole);
}

void DeviceState::release(SpareBlocks::Block block) noexcept {
  if (!allocator_) deallocate_own(block.data, block.bytes);
  usage_.held_bytes -= static_cast<std::int64_t>(block.bytes);
}

void DeviceState::set_recycling(bool is_on) noexcept {
  const Current current(*this);
  const std::lock_guard lock(usage_mutex_);
  is_recycling_ = is_on && !allocator_;
  most_in_use_ = 0;
  release_spares_down_to(0);
}

void* DeviceState::take_spare(std::size_t bytes) {
  const std::lock_guard lock(usage_mutex_);
  if (!is_recycling_) return nullptr;
  if (void* const block = spares_.take(bytes)) return block;
  const auto wanted = static_cast<std::int64_t>(bytes);
  most_in_use_ = std::max(most_in_use_,
                          usage_.held_bytes - static_cast<std::int64_t>(spares_.bytes()) + wanted);
  release_spares_down_to(most_in_use_ + most_in_use_ / 64 - wanted);
  return nullptr;
}

void DeviceState::release_spares_down_to(std::int64_t held_bytes) noexcept {
  while (spares_.bytes() > 0 && usage_.held_bytes > held_bytes) release(spares_.take_largest());
}

MemoryUsage DeviceState::memory_usage() const {
  const std::lock_guard lock(usage_mutex_);
  return usage_;
}

void* DeviceState::reserve(Block& block, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if (bytes > block.bytes) {
    require_not_capturing("take more scratch memory");
    if (block.in_graph) {
      outgrown_in_graph_.push_back(block);
      block = {};
    }
    free_scratch(block);
    block = {allocate(bytes), bytes};
    {
      const std::lock_guard lock(usage_mutex_);
      usage_.scratch_bytes += static_cast<std::int64_t>(bytes);
    }
    if (&block == &arrival_counters_) zero(block.data, bytes);
  }
  block.in_graph = block.in_graph || (!recording() && capturing());
  return block.data;
}

void DeviceState::free_scratch(Block& block) noexcept {
  if (block.data == nullptr) return;
  deallocate(block.data, block.bytes);
  ++scratch_changes_;
  const std::lock_guard lock(usage_mutex_);
  usage_.scratch_bytes -= static_cast<std::int64_t>(block.bytes);
  block = {};
}

void DeviceState::release_scratch() {
  require_not_capturing("release scratch memory");
  for (Block* block : {&scratch_, &work_vectors_, &arrival_counters_, &tables_}) {
    if (!block->in_graph) free_scratch(*block);
  }
}

void DeviceState::free_all_scratch() noexcept {
  for (Block* block : {&scratch_, &work_vectors_, &arrival_counters_, &tables_})
    free_scratch(*block);
  for (Block& block : outgrown_in_graph_) free_scratch(block);
}

}  // namespace windrow::detail
