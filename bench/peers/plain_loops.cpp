#include <stdexcept>

#include "suites/vector_cases.hpp"

namespace windrow::bench {
namespace {

template <int reads, int writes>
double stream(int threads, std::int64_t length, const double* const* inputs,
              double* const* outputs) {
  double total = 0;
#pragma omp parallel num_threads(threads)
  {
    // The stores cannot alias local copies.
    std::array<const double*, reads> in;
    std::array<double*, writes> out;
    std::copy_n(inputs, reads, in.begin());
    std::copy_n(outputs, writes, out.begin());

#pragma omp for simd reduction(+ : total)
    for (std::int64_t i = 0; i < length; ++i) {
      double sum = 1;
      for (const double* vector : in) sum += vector[i];
      for (double* vector : out) vector[i] = sum;
      if (writes == 0) total += sum;
    }
  }
  return total;
}

auto* loop_for(const VectorCase& recipe) {
  constexpr auto key = [](int reads, int writes) { return reads * 100 + writes; };
  switch (key(recipe.reads, recipe.writes)) {
    case key(0, 1):
      return stream<0, 1>;
    case key(1, 0):
      return stream<1, 0>;
    case key(1, 1):
      return stream<1, 1>;
    case key(2, 0):
      return stream<2, 0>;
    case key(2, 1):
      return stream<2, 1>;
    case key(4, 1):
      return stream<4, 1>;
    case key(5, 4):
      return stream<5, 4>;
    case key(8, 1):
      return stream<8, 1>;
    case key(9, 0):
      return stream<9, 0>;
    case key(9, 8):
      return stream<9, 8>;
    case key(17, 0):
      return stream<17, 0>;
    default:
      throw std::logic_error(std::string("no plain loop for ") + recipe.name);
  }
}

}  // namespace

Contender plain_loops(VectorSet<double>& on, const VectorCase& recipe) {
  std::vector<const double*> inputs;
  std::vector<double*> outputs;
  for (const auto* list : {&on.X, &on.Y}) {
    for (const Array<double>& vector : *list) inputs.push_back(vector.data());
  }
  outputs.reserve(on.Z.size());
  for (Array<double>& vector : on.Z) outputs.push_back(vector.data());
  return {"plain_loops_us", [=, &on, loop = loop_for(recipe)] {
            for (int pass = 0; pass < recipe.passes; ++pass) {
              on.results.data()[pass] =
                  loop(on.device.threads(), on.length, inputs.data() + pass * recipe.reads,
                       outputs.data() + pass * recipe.writes);
            }
          }};
}

}  // namespace windrow::bench
