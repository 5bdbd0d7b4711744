// Short plain vectors take a short cut. The judges are vectors on a Device, which never do.

#include <array>
#include <functional>
#include <random>

#include "sundials/testbed.hpp"

namespace windrow::test {
namespace {

using CpuShortVectors = NVectorTest;
using Job = std::function<sunrealtype(N_Vector*, sunrealtype*)>;
constexpr int vectors_in_a_job = 6;

template <class Map>
Job job_of(const Map& map) {
  return [=](N_Vector* v, sunrealtype* c) { return map(v, c), sunrealtype{0}; };
}

/// Each may use `v[0]` to `v[5]`, and `c[0]` to `c[2]`.
std::vector<Job> jobs() {
  return {job_of([](auto* v, auto* c) { N_VLinearSum(c[0], v[0], c[1], v[1], v[2]); }),
          job_of([](auto* v, auto* c) { N_VConst(c[0], v[0]); }),
          job_of([](auto* v, auto* c) { N_VScale(c[0], v[0], v[1]); }),
          job_of([](auto* v, auto*) { N_VProd(v[0], v[1], v[2]); }),
          job_of([](auto* v, auto* c) { N_VAddConst(v[0], c[0], v[1]); }),
          job_of([](auto* v, auto*) { N_VDiv(v[0], v[1], v[2]); }),
          [](auto* v, auto*) { return N_VDotProd(v[0], v[1]); },
          [](auto* v, auto*) { return N_VWrmsNorm(v[0], v[1]); },
          [](auto* v, auto*) { return N_VWrmsNormMask(v[0], v[1], v[2]); },
          [](auto* v, auto*) { return N_VWL2Norm(v[0], v[1]); },
          [](auto* v, auto*) { return N_VMin(v[0]); },
          [](auto* v, auto*) { return N_VMaxNorm(v[0]); },
          [](auto* v, auto*) { return N_VL1Norm(v[0]); },
          [](auto* v, auto* c) { return N_VLinearCombination(1, c, v, v[3]); },
          [](auto* v, auto* c) { return N_VLinearCombination(2, c, v, v[3]); },
          [](auto* v, auto* c) { return N_VLinearCombination(3, c, v, v[3]); },
          [](auto* v, auto* c) { return N_VScaleAddMulti(2, c, v[0], v + 1, v + 3); },
          [](auto* v, auto* c) { return N_VScaleAddMulti(3, c, v[0], v + 1, v + 1); },
          [](auto* v, auto* c) { return N_VLinearSumVectorArray(2, c[0], v, c[1], v + 2, v + 4); },
          [](auto* v, auto* c) { return N_VScaleVectorArray(3, c, v, v + 3); },
          [](auto* v, auto* c) { return N_VConstVectorArray(2, c[0], v); }};
}

TEST_F(CpuShortVectors, HaveTheBitsAndTheRefusalsOfTheLongWay) {
  std::mt19937 random(1);
  const auto draw = [&] {
    constexpr std::array<sunrealtype, 5> plain{0, 1, -1, 3, -3};
    return random() % 2 == 0 ? plain[random() % plain.size()]
                             : std::normal_distribution<sunrealtype>()(random);
  };
  int refusals = 0;
  for (const int length : {1, 2, 3, 4, 5, 8, 9, 31, 33, 100, 256, 257, 777, 1024, 1025}) {
    for (int turn = 0; turn < 8; ++turn) {
      // Vectors are often the same as others, and at times overlap them partly.
      std::array<int, vectors_in_a_job> starts{};
      for (int& start : starts) start = static_cast<int>(random() % 8) * length;
      if (turn % 4 == 3) starts[random() % starts.size()] += 1;
      std::array<sunrealtype, 3> c{draw(), draw(), draw()};
      Elements given(9 * length);
      std::ranges::generate(given, draw);

      for (const Job& job : jobs()) {
        const auto run = [&](const char* bound_to) {
          Elements memory = given;
          std::array<N_Vector, vectors_in_a_job> v{};
          for (int j = 0; j < vectors_in_a_job; ++j) {
            sunrealtype* const data = memory.data() + starts[j];
            v[j] = bound_to != nullptr ? N_VMakeOn_Windrow(length, data, bound_to, nullptr, context)
                                       : N_VMake_Windrow(length, data, context);
          }
          const sunrealtype result = job(v.data(), c.data());
          for (N_Vector vector : v) N_VDestroy(vector);
          memory.insert(memory.end(), {result, N_VGetFailure_Windrow() != nullptr ? 1.F : 0.F});
          N_VClearFailure_Windrow();
          return memory;
        };
        const Elements expected = run("cpu");
        ASSERT_TRUE(same_bits(run(nullptr), expected)) << "length " << length << ", turn " << turn;
        refusals += expected.back() != 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace windrow::test
