// The standard operations that write a vector.

#include "launch.hpp"
#include "operations.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

template <class Rule>
void apply(Operands& of, const char* name, Rule rule, N_Vector x, N_Vector y, N_Vector z) {
  const VectorView<Real> first = of(x);
  const VectorView<Real> second = Rule::inputs == 2 ? of(y) : first;
  const VectorView<Real> output = of(z);
  const Launch launch =
      Rule::inputs == 2 ? Launch(of.device(), name, {{"x", first}, {"y", second}}, {"z", output})
                        : Launch(of.device(), name, {{"x", first}}, {"z", output});
  launch.map(Elementwise<Rule>{rule, first.data(), second.data(), output.data()});
}

template <class Rule>
void run_rule(const char* function, Rule rule, N_Vector x, N_Vector y, N_Vector z) {
  run(function, x, [&](Operands& of) { apply(of, function, rule, x, y, z); });
}

}  // namespace

void add_scaled(Operands& of, Real a, N_Vector x, Real b, N_Vector y, N_Vector z) {
  if (shares_factor(a, b)) {
    return apply(of, "linear_sum", ScaledSum{a, a == b ? Real{1} : Real{-1}}, x, y, z);
  }
  // The library does not read a vector whose coefficient is 0.
  if (a == 0 || b == 0) return linear_sum(of.device(), a, of(x), b, of(y), of(z));
  apply(of, "linear_sum", UnfusedSum{a, b}, x, y, z);
}

void set_maps(N_Vector_Ops ops) {
  ops->nvlinearsum = [](Real a, N_Vector x, Real b, N_Vector y, N_Vector z) {
    run("N_VLinearSum", x, [&](Operands& of) { add_scaled(of, a, x, b, y, z); });
  };
  ops->nvconst = [](Real c, N_Vector z) {
    run("N_VConst", z, [&](Operands& of) { fill(of.device(), c, of(z)); });
  };
  ops->nvprod = [](N_Vector x, N_Vector y, N_Vector z) {
    run("N_VProd", x, [&](Operands& of) { multiply_elements(of.device(), of(x), of(y), of(z)); });
  };
  ops->nvscale = [](Real c, N_Vector x, N_Vector z) {
    run("N_VScale", x, [&](Operands& of) {
      if (c == 1) return copy(of.device(), of(x), of(z));
      scale(of.device(), c, of(x), of(z));
    });
  };
  ops->nvdiv = [](N_Vector x, N_Vector y, N_Vector z) { run_rule("N_VDiv", Quotient{}, x, y, z); };
  ops->nvabs = [](N_Vector x, N_Vector z) { run_rule("N_VAbs", Magnitude{}, x, nullptr, z); };
  ops->nvinv = [](N_Vector x, N_Vector z) { run_rule("N_VInv", Inverse{}, x, nullptr, z); };
  ops->nvaddconst = [](N_Vector x, Real b, N_Vector z) {
    run_rule("N_VAddConst", Shift{b}, x, nullptr, z);
  };
  ops->nvcompare = [](Real c, N_Vector x, N_Vector z) {
    run_rule("N_VCompare", Reaches{c}, x, nullptr, z);
  };
}

}  // namespace windrow::nvector
