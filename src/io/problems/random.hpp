#pragma once

// Random numbers as pure functions of a position, in integer arithmetic. So a problem is the same
// for any order of work, thread count and platform.

#include <cstdint>

namespace windrow::io {

/// What a number is drawn for. Each purpose has numbers of its own.
enum class Purpose : std::uint64_t { value = 1, link, degree, column, node };

/// A stream of random words that belongs to one pair of indices, each below 2^32.
class Random {
 public:
  Random(Purpose purpose, std::int64_t first, std::int64_t second)
      : state_(mix(static_cast<std::uint64_t>(first) << 32 | static_cast<std::uint64_t>(second)) ^
               mix(static_cast<std::uint64_t>(purpose))) {}

  std::uint64_t word() { return mix(state_ += 0x9e3779b97f4a7c15); }

  /// Uniform in [0, bound), for a bound below 2^32.
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>((word() >> 32) * static_cast<std::uint64_t>(bound) >> 32);
  }

  /// Uniform in (0, 1). It is an odd multiple of 2^-53, so never 0, 1/2 or 1.
  double fraction() { return static_cast<double>(word() >> 11 | 1) * 0x1p-53; }

  bool chance(double probability) { return fraction() < probability; }

 private:
  /// The SplitMix64 finaliser (Steele, Lea and Flood).
  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace windrow::io
