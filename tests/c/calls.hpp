#pragma once

// What the tests of the C interface share.

#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <vector>

#include "support/testbed.hpp"
#include "windrow/windrow.h"

#define EXPECT_OK(call) EXPECT_EQ(call, WINDROW_OK) << windrow_last_error()

namespace windrow::test {

inline testing::AssertionResult failed(windrow_status status, const std::string& cause,
                                       windrow_status expected = WINDROW_INVALID_ARGUMENT) {
  const std::string message = windrow_last_error();
  if (status == expected && message.find(cause) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ", " << message;
}

template <class T>
constexpr windrow_type c_type() {
  if (std::is_integral_v<T>) return sizeof(T) == 4 ? WINDROW_INT32 : WINDROW_INT64;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? WINDROW_FLOAT : WINDROW_DOUBLE;
  return sizeof(T) == 8 ? WINDROW_COMPLEX_FLOAT : WINDROW_COMPLEX_DOUBLE;
}

template <class T>
windrow_vector host(const std::vector<T>& vector) {
  return windrow_host_vector(vector.data(), std::ssize(vector), c_type<T>());
}

template <class T>
std::vector<T> elements(const windrow_vector& vector) {
  EXPECT_EQ(vector.type, c_type<T>());
  const auto* first = static_cast<const T*>(vector.data);
  return {first, first + vector.size};
}

inline windrow_scalar number(double real, double imag = 0) { return {real, imag, nullptr}; }

/// Zeros, but for the size.
template <class Struct>
Struct sized() {
  Struct value{};
  value.size = sizeof(Struct);
  return value;
}

template <class Handle, void (*destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { reset(); }

  operator Handle*() const { return handle_; }
  /// For a function to create one in.
  Handle** fresh() {
    reset();
    return &handle_;
  }
  void reset() {
    destroy(handle_);
    handle_ = nullptr;
  }

 private:
  Handle* handle_ = nullptr;
};

using CDevice = Owned<windrow_device, windrow_device_destroy>;
using CArray = Owned<windrow_array, windrow_array_destroy>;
using CMatrix = Owned<windrow_matrix, windrow_matrix_destroy>;
using CPreconditioner = Owned<windrow_preconditioner, windrow_preconditioner_destroy>;
using CSolver = Owned<windrow_solver, windrow_solver_destroy>;

struct CCpu : CDevice {
  CCpu() { EXPECT_OK(windrow_device_create("cpu", nullptr, fresh())); }
};

struct CDeviceLike : CDevice {
  explicit CDeviceLike(const Device& model) {
    auto options = sized<windrow_device_options>();
    options.threads = model.threads();
    EXPECT_OK(windrow_device_create(model.name().c_str(), &options, fresh()));
  }
};

/// [ 1 2 0 ]
/// [ 0 3 4 ]
template <class T>
struct TwoByThree {
  explicit TwoByThree(windrow_device* device) {
    EXPECT_OK(windrow_csr_view(2, 3, host(offsets), host(columns), host(values), 0, view.fresh()));
    EXPECT_OK(windrow_matrix_create(device, view, nullptr, matrix.fresh()));
  }

  std::vector<std::int64_t> offsets{0, 2, 4};
  std::vector<std::int32_t> columns{0, 1, 1, 2};
  std::vector<T> values{1, 2, 3, 4};
  CMatrix view;
  CMatrix matrix;
};

}  // namespace windrow::test
