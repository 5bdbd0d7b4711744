// The standard and local operations that give a number or a verdict.

#include <cmath>

#include "launch.hpp"
#include "operations.hpp"
#include "short_vectors.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

using Result = VectorView<Real>;

Real dot_product(N_Vector x, N_Vector y) {
  if (const auto length = short_length(x, y)) return dot_short(length, x, y);
  return run_for_number("N_VDotProd", x, [=](Operands& of, Result result) {
    dot(of.device(), of(x), of(y), result);
  });
}

Real wrms_norm(N_Vector x, N_Vector w) {
  if (const auto length = short_length(x, w)) return weigh_short(length, x, w, nullptr, length);
  return run_for_number("N_VWrmsNorm", x, [=](Operands& of, Result result) {
    wrms_norms(of.device(), Inputs<Real>{of(x)}, {of(w)}, result);
  });
}

Real masked_wrms_norm(N_Vector x, N_Vector w, N_Vector mask) {
  if (const auto length = short_length(x, w, mask))
    return weigh_short(length, x, w, NV_DATA_S(mask), length);
  return run_for_number("N_VWrmsNormMask", x, [=](Operands& of, Result result) {
    wrms_norms(of.device(), Inputs<Real>{of(x)}, {of(w)}, of(mask), result);
  });
}

Real sum_of_squares(const char* function, N_Vector x, N_Vector w) {
  if (const auto length = short_length(x, w)) return weigh_short(length, x, w, nullptr, 0);
  return run_for_number(function, x, [=](Operands& of, Result result) {
    weighted_squares(of.device(), Inputs<Real>{of(x)}, {of(w)}, result);
  });
}

Real masked_sum_of_squares(N_Vector x, N_Vector w, N_Vector mask) {
  return run_for_number("N_VWSqrSumMaskLocal", x, [&](Operands& of, Result result) {
    weighted_squares(of.device(), Inputs<Real>{of(x)}, {of(w)}, of(mask), result);
  });
}

template <class Operation>
Real reduce_one(const char* function, N_Vector x) {
  if (const auto length = short_length(x))
    return reduce_short(length, [=](Real* result) { return Operation{{}, NV_DATA_S(x), result}; });
  return run_for_number(function, x, [=](Operands& of, Result result) {
    const VectorView<Real> values = of(x);
    const Real* const first = values.size() > 0 ? values.data() : nullptr;
    Launch(of.device(), function, {{"x", values}}).reduce(Operation{{}, first, nullptr}, result);
  });
}

Real min_quotient(N_Vector numerators, N_Vector denominators) {
  constexpr const char* function = "N_VMinQuotient";
  return run_for_number(function, numerators, [&](Operands& of, Result result) {
    const VectorView<Real> above = of(numerators);
    const VectorView<Real> below = of(denominators);
    Launch(of.device(), function, {{"num", above}, {"denom", below}})
        .reduce(MinQuotient{{}, above.data(), below.data(), nullptr}, result);
  });
}

sunbooleantype invert_if_nonzero(N_Vector x, N_Vector z) {
  constexpr const char* function = "N_VInvTest";
  const Real zeros = run_for_number(function, x, [&](Operands& of, Result result) {
    const VectorView<Real> values = of(x);
    const VectorView<Real> output = of(z);
    Launch(of.device(), function, {{"x", values}}, {"z", output})
        .reduce(InvertNonzeros{{}, values.data(), output.data(), nullptr}, result);
  });
  return zeros == 0;
}

sunbooleantype meets_constraints(N_Vector c, N_Vector x, N_Vector m) {
  constexpr const char* function = "N_VConstrMask";
  const Real violations = run_for_number(function, x, [&](Operands& of, Result result) {
    const VectorView<Real> constraints = of(c);
    const VectorView<Real> values = of(x);
    const VectorView<Real> marks = of(m);
    Launch(of.device(), function, {{"c", constraints}, {"x", values}}, {"m", marks})
        .reduce(MarkViolations{{}, constraints.data(), values.data(), marks.data(), nullptr},
                result);
  });
  return violations == 0;
}

}  // namespace

void set_reductions(N_Vector_Ops ops) {
  ops->nvdotprod = ops->nvdotprodlocal = dot_product;
  ops->nvwrmsnorm = wrms_norm;
  ops->nvwrmsnormmask = masked_wrms_norm;
  ops->nvwl2norm = [](N_Vector x, N_Vector w) {
    return std::sqrt(sum_of_squares("N_VWL2Norm", x, w));
  };
  ops->nvwsqrsumlocal = [](N_Vector x, N_Vector w) {
    return sum_of_squares("N_VWSqrSumLocal", x, w);
  };
  ops->nvwsqrsummasklocal = masked_sum_of_squares;
  ops->nvmin = ops->nvminlocal = [](N_Vector x) { return reduce_one<Minimum>("N_VMin", x); };
  ops->nvmaxnorm =
      ops->nvmaxnormlocal = [](N_Vector x) { return reduce_one<MaxNorm>("N_VMaxNorm", x); };
  ops->nvl1norm =
      ops->nvl1normlocal = [](N_Vector x) { return reduce_one<L1Norm>("N_VL1Norm", x); };
  ops->nvminquotient = ops->nvminquotientlocal = min_quotient;
  ops->nvinvtest = ops->nvinvtestlocal = invert_if_nonzero;
  ops->nvconstrmask = ops->nvconstrmasklocal = meets_constraints;
}

}  // namespace windrow::nvector
