#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "windrow/windrow.hpp"

namespace windrow::test {

/// A new Device of the kind that the command line names, with `options.tuning` added to its tuning.
Device test_device(DeviceOptions options = {});

inline bool on_gpu() { return test_device().kind() != DeviceKind::cpu; }

/// How many seeds each property test tries.
int seed_count();

using ComplexDouble = std::complex<double>;

template <class T>
using Real = RealPart<T>;
template <class T>
inline constexpr bool is_complex = !std::is_floating_point_v<T>;
template <class T>
inline const T nan = T(std::numeric_limits<Real<T>>::quiet_NaN());
template <class T>
inline const T inf = T(std::numeric_limits<Real<T>>::infinity());

template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) return std::conj(value);
  return value;
}

/// Calls `test.operator()<T>()` for each value type.
template <class Test>
void for_each_type(const Test& test) {
  const auto run = [&]<class T>(T /*tag*/, const char* name) {
    SCOPED_TRACE(name);
    test.template operator()<T>();
  };
  run(float{}, "float");
  run(double{}, "double");
  run(std::complex<float>{}, "complex float");
  run(std::complex<double>{}, "complex double");
}

/// The same for one type, so that seeds take the types in turn.
template <class Test>
void with_type_of_seed(int seed, const Test& test) {
  SCOPED_TRACE(seed);
  int type = 0;
  for_each_type([&]<class T>() {
    if (type++ == seed % 4) test.template operator()<T>();
  });
}

/// A copy on the device that ends where its allocation ends, so that a sanitizer sees an overrun.
/// If `shifted`, it has no more alignment than its element, or a complex element's real part,
/// needs.
template <class T>
class Placed {
 public:
  using value_type = T;

  Placed() = default;
  Placed(const Device& device, const std::vector<T>& host, bool shifted = false)
      : shift_(shifted && !host.empty() ? alignof(T) : 0), size_(std::ssize(host)) {
    std::vector<char> bytes(shift_);
    const char* first = reinterpret_cast<const char*>(host.data());
    bytes.insert(bytes.end(), first, first + host.size() * sizeof(T));
    bytes_ = {device, bytes};
  }

  T* data() { return reinterpret_cast<T*>(bytes_.data() + shift_); }
  const T* data() const { return reinterpret_cast<const T*>(bytes_.data() + shift_); }
  std::int64_t size() const { return size_; }
  Memory memory() const { return bytes_.memory(); }

  std::vector<T> to_host() const {
    const std::vector<char> bytes = bytes_.to_host();
    std::vector<T> host(size_);
    std::copy(bytes.begin() + shift_, bytes.end(), reinterpret_cast<char*>(host.data()));
    return host;
  }

 private:
  std::ptrdiff_t shift_ = 0;
  std::int64_t size_ = 0;
  Array<char> bytes_;
};

}  // namespace windrow::test
