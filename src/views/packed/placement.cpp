#include "views/packed/placement.hpp"

#include <array>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "core/fail.hpp"
#include "device/device_state.hpp"

namespace windrow::packed {
namespace {

/// No memory holds more elements, and their bytes still count in 63 bits.
constexpr std::int64_t most_elements = std::int64_t{1} << 56;

/// From the first of `count` things that are `step` apart to the last, or `most_elements`.
std::int64_t reach(std::int64_t count, std::int64_t step) {
  std::int64_t product = 0;
  const bool overflows = __builtin_mul_overflow(count - 1, std::abs(step), &product);
  return overflows ? most_elements : std::min(product, most_elements);
}

}  // namespace

/// The bytes that an operand takes.
struct Placement::Lattice {
  struct Axis {
    std::int64_t count;
    std::int64_t step;
  };

  std::int64_t first;
  std::int64_t element_bytes;
  std::array<Axis, 2> axes;

  /// The bytes from its first to its last, as seen modulo `period`. 0 is no period.
  std::int64_t width(std::int64_t period) const {
    std::int64_t bytes = element_bytes;
    for (const Axis& axis : axes) {
      bytes += (axis.count - 1) * (period == 0 ? axis.step : axis.step % period);
    }
    return bytes;
  }

  /// Interleaved operands are apart if, in some period, each keeps to a stretch of its own.
  bool is_apart_from(const Lattice& other) const {
    const std::int64_t gap = other.first - first;
    if (gap >= width(0) || -gap >= other.width(0)) return true;
    for (const Axis& own : axes) {
      for (const Axis& theirs : other.axes) {
        const std::int64_t period = std::gcd(own.step, theirs.step);
        if (period == 0) continue;
        const std::int64_t ahead = (gap % period + period) % period;
        if (ahead >= width(period) && period - ahead >= other.width(period)) return true;
      }
    }
    return false;
  }
};

std::int64_t Placement::offset_of_first() const {
  return offset_ + (increment_ < 0 ? reach(length_, increment_) : 0);
}

void Placement::require_valid_spacing() const {
  const auto refuse = [&](const auto&... cause) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " has ", cause...);
  };
  if (increment_ == 0 || increment_ < -most_elements || increment_ > most_elements) {
    refuse("an increment of ", increment_);
  }
  if (stride_ < 0 || stride_ > most_elements) refuse("a stride of ", stride_);
  if (offset_ < (has_pointers() ? -most_elements : 0) || offset_ > most_elements) {
    refuse("an offset of ", offset_);
  }
  if (has_pointers() && (array_.size != 0 || stride_ != 0)) {
    refuse("pointers, and an array or a stride as well");
  }
}

void Placement::require_on(const Device& device) const {
  const std::int64_t last = reach(length_, increment_);
  if (last == most_elements) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " cannot have ", length_,
         " elements that are ", increment_, " apart");
  }
  if (!has_pointers() && array_.size == 0) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " is empty");
  }
  if (!has_pointers()) {
    const std::int64_t needed = offset_ + reach(count_, stride_) + last + 1;
    if (array_.size < needed) {
      fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " has ", array_.size,
           " elements, but needs at least ", needed);
    }
    return array_.require_on(device);
  }
  if (pointers_.size < count_) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " has ", pointers_.size,
         " pointers, but there are ", count_, " problems");
  }
  pointers_.require_on(device);
  if (state_of(device).is_gpu()) return;
  for (std::int64_t problem = 0; problem < count_; ++problem) {
    if (static_cast<const void* const*>(pointers_.data)[problem] == nullptr) {
      fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name,
           " has a null pointer for problem ", problem);
    }
  }
}

void Placement::require_distinct_elements() const {
  if (has_pointers()) return;
  // Problem p's element i is problem 0's element j if p stride = (j - i) increment.
  const std::int64_t common = std::gcd(stride_, increment_);
  if (std::abs(increment_) / common < count_ && stride_ / common < length_) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name,
         " overlaps itself: its stride is ", stride_, ", for ", length_, " elements that are ",
         increment_, " apart");
  }
}

Placement::Lattice Placement::all_problems() const {
  Lattice lattice = one_problem(0);
  lattice.axes[1] = {count_, stride_ * lattice.element_bytes};
  return lattice;
}

Placement::Lattice Placement::one_problem(std::int64_t problem) const {
  const auto bytes = static_cast<std::int64_t>(array_.element_bytes);
  const void* start =
      has_pointers() ? static_cast<const void* const*>(pointers_.data)[problem] : array_.data;
  return {reinterpret_cast<std::intptr_t>(start) + (offset_ + problem * stride_) * bytes,
          bytes,
          {{{length_, std::abs(increment_) * bytes}, {1, 0}}}};
}

void Placement::require_apart(const Lattice& own, const Lattice& other,
                              const char* other_name) const {
  if (!own.is_apart_from(other)) {
    fail(ErrorCode::invalid_argument, array_.operation, ": ", array_.name, " overlaps ",
         other_name);
  }
}

void Placement::require_apart_from(const Argument& other) const {
  if (has_pointers() || other.size == 0) return;
  const Lattice stretch{reinterpret_cast<std::intptr_t>(other.data),
                        static_cast<std::int64_t>(other.bytes()),
                        {{{1, 0}, {1, 0}}}};
  require_apart(all_problems(), stretch, other.name);
}

void Placement::require_apart_from(const Placement& other, const Device& device) const {
  if (!has_pointers() && !other.has_pointers()) {
    return require_apart(all_problems(), other.all_problems(), other.array_.name);
  }
  require_apart_from(other.pointers_);
  if (state_of(device).is_gpu()) return;
  for (std::int64_t problem = 0; problem < count_; ++problem) {
    require_apart(one_problem(problem), other.one_problem(problem), other.array_.name);
  }
}

}  // namespace windrow::packed
