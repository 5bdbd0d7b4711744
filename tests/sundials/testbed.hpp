#pragma once

#include <gtest/gtest.h>
#include <nvector/nvector_serial.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "support/testbed.hpp"
#include "windrow/sundials.hpp"

namespace windrow::test {

using Elements = std::vector<sunrealtype>;

inline Elements elements_of(N_Vector v) {
  EXPECT_EQ(N_VCopyFromDevice_Windrow(v), 0);
  const sunrealtype* const first = N_VGetArrayPointer(v);
  return {first, first + N_VGetLength(v)};
}

inline N_Vector holding(const Elements& elements, N_Vector v) {
  std::copy(elements.begin(), elements.end(), N_VGetArrayPointer(v));
  EXPECT_EQ(N_VCopyToDevice_Windrow(v), 0);
  return v;
}

/// The recorded failure holds each of `phrases`. This clears it.
inline void expect_failure(std::initializer_list<const char*> phrases) {
  const char* const failure = N_VGetFailure_Windrow();
  const std::string text = failure != nullptr ? failure : "no failure";
  for (const char* phrase : phrases) {
    EXPECT_NE(text.find(phrase), std::string::npos) << "'" << phrase << "' in: " << text;
  }
  N_VClearFailure_Windrow();
}

/// Has a context, destroys the vectors that it keeps, and fails on a failure that nobody expected.
class NVectorTest : public testing::Test {
 protected:
  NVectorTest() {
#if SUNDIALS_VERSION_MAJOR >= 7
    SUNContext_Create(SUN_COMM_NULL, &context);
#else
    SUNContext_Create(nullptr, &context);
#endif
  }

  ~NVectorTest() override {
    for (N_Vector v : kept_) N_VDestroy(v);
    SUNContext_Free(&context);
    EXPECT_STREQ(N_VGetFailure_Windrow(), nullptr);
    N_VClearFailure_Windrow();
  }

  N_Vector keep(N_Vector v) { return kept_.emplace_back(v); }
  N_Vector on_device(sunindextype length) { return keep(nvector::create(device, length, context)); }
  N_Vector on_device(const Elements& elements) {
    return holding(elements, on_device(static_cast<sunindextype>(elements.size())));
  }

  SUNContext context = nullptr;
  const Device device = test_device();

 private:
  std::vector<N_Vector> kept_;
};

}  // namespace windrow::test
