// The standard operations that write a vector.

#include <cstring>

#include "launch.hpp"
#include "operations.hpp"
#include "short_vectors.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

template <class Rule>
void apply(Operands& of, const char* name, Rule rule, N_Vector x, N_Vector y, N_Vector z) {
  const VectorView<Real> first = of(x);
  const VectorView<Real> second = of(y);
  const VectorView<Real> output = of(z);
  const Launch launch =
      Rule::inputs == 2 ? Launch(of.device(), name, {{"x", first}, {"y", second}}, {"z", output})
                        : Launch(of.device(), name, {{"x", first}}, {"z", output});
  launch.map(Elementwise<Rule>{rule, first.data(), second.data(), output.data()});
}

template <class Rule>
void apply_short(std::int64_t length, Rule rule, N_Vector x, N_Vector y, N_Vector z) {
  map_short(length, [=] {
    return Elementwise<Rule>{rule, NV_DATA_S(x), NV_DATA_S(y), NV_DATA_S(z)};
  });
}

template <class Rule>
void run_rule(const char* function, Rule rule, N_Vector x, N_Vector y, N_Vector z) {
  if (const auto length = short_length(z, x, y)) return apply_short(length, rule, x, y, z);
  run(function, x, [=](Operands& of) { apply(of, function, rule, x, y, z); });
}

/// Calls `use(rule)` with what rounds a x + b y as the serial vector does. With a coefficient of 0
/// it calls `use_library()`, since the library does not read that vector.
template <class Use, class UseLibrary>
void choose_sum(Real a, Real b, const Use& use, const UseLibrary& use_library) {
  if (shares_factor(a, b)) return use(ScaledSum{a, a == b ? Real{1} : Real{-1}});
  if (a == 0 || b == 0) return use_library();
  use(UnfusedSum{a, b});
}

}  // namespace

void add_scaled(Operands& of, Real a, N_Vector x, Real b, N_Vector y, N_Vector z) {
  choose_sum(
      a, b, [&](auto rule) { apply(of, "linear_sum", rule, x, y, z); },
      [&] { linear_sum(of.device(), a, of(x), b, of(y), of(z)); });
}

void add_scaled_short(std::int64_t length, Real a, N_Vector x, Real b, N_Vector y, N_Vector z) {
  choose_sum(
      a, b, [&](auto rule) { apply_short(length, rule, x, y, z); },
      [&] { linear_sum_short(length, a, x, b, y, z); });
}

void set_maps(N_Vector_Ops ops) {
  ops->nvlinearsum = [](Real a, N_Vector x, Real b, N_Vector y, N_Vector z) {
    if (const auto length = short_length(z, x, y)) return add_scaled_short(length, a, x, b, y, z);
    run("N_VLinearSum", x, [=](Operands& of) { add_scaled(of, a, x, b, y, z); });
  };
  ops->nvconst = [](Real c, N_Vector z) {
    if (const auto length = short_length(z)) return fill_short(length, c, z);
    run("N_VConst", z, [=](Operands& of) { fill(of.device(), c, of(z)); });
  };
  ops->nvprod = [](N_Vector x, N_Vector y, N_Vector z) {
    if (const auto length = short_length(z, x, y)) {
      return map_short(length, [=] {
        return vector::ElementProduct<Real>{NV_DATA_S(x), NV_DATA_S(y), NV_DATA_S(z)};
      });
    }
    run("N_VProd", x, [=](Operands& of) { multiply_elements(of.device(), of(x), of(y), of(z)); });
  };
  ops->nvscale = [](Real c, N_Vector x, N_Vector z) {
    if (const auto length = short_length(z, x)) {
      if (c != 1) return scale_short(length, c, x, z);
      std::memmove(NV_DATA_S(z), NV_DATA_S(x), length * sizeof(Real));
      return;
    }
    run("N_VScale", x, [=](Operands& of) {
      if (c == 1) return copy(of.device(), of(x), of(z));
      scale(of.device(), c, of(x), of(z));
    });
  };
  ops->nvdiv = [](N_Vector x, N_Vector y, N_Vector z) { run_rule("N_VDiv", Quotient{}, x, y, z); };
  ops->nvabs = [](N_Vector x, N_Vector z) { run_rule("N_VAbs", Magnitude{}, x, x, z); };
  ops->nvinv = [](N_Vector x, N_Vector z) { run_rule("N_VInv", Inverse{}, x, x, z); };
  ops->nvaddconst = [](N_Vector x, Real b, N_Vector z) {
    run_rule("N_VAddConst", Shift{b}, x, x, z);
  };
  ops->nvcompare = [](Real c, N_Vector x, N_Vector z) {
    run_rule("N_VCompare", Reaches{c}, x, x, z);
  };
}

}  // namespace windrow::nvector
