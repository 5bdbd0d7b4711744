// The fused operations, and those on arrays of vectors.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/append.hpp"
#include "core/fail.hpp"
#include "operations.hpp"
#include "short_vectors.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

using Results = VectorView<Real>;

template <class Entry>
void require_entries(const Entry* list, int count) {
  if (count < 1) fail(ErrorCode::invalid_argument, "a count is ", count, ", but must be 1 or more");
  if (list == nullptr) fail(ErrorCode::invalid_argument, "an array is null");
}

/// Null if there is none, which the call then reports.
N_Vector first_of(N_Vector* list, int count) {
  return list != nullptr && count > 0 ? list[0] : nullptr;
}

VectorView<const Real> numbers(const Real* c, int count) {
  require_entries(c, count);
  return host_view(c, count);
}

/// An array of vectors, for the length of one expression.
class List {
 public:
  List(Operands& of, N_Vector* vectors, int count) : of_(of), vectors_(vectors), count_(count) {
    require_entries(vectors, count);
  }

  VectorView<Real> operator()(std::int64_t j) const { return of_(vectors_[j]); }
  Inputs<Real> in() const { return {count_, *this}; }
  Outputs<Real> out() const { return {count_, *this}; }

 private:
  Operands& of_;
  N_Vector* vectors_;
  int count_;
};

/// The same for `rows` arrays of `count` vectors.
class Grid {
 public:
  Grid(Operands& of, N_Vector** vectors, int rows, int count)
      : of_(of), vectors_(vectors), rows_(rows), count_(count) {
    require_entries(vectors, rows);
    for (int k = 0; k < rows; ++k) require_entries(vectors[k], count);
  }

  VectorView<Real> operator()(std::int64_t k, std::int64_t j) const { return of_(vectors_[k][j]); }
  InputGrid<Real> in() const { return {rows_, count_, *this}; }
  OutputGrid<Real> out() const { return {rows_, count_, *this}; }

 private:
  Operands& of_;
  N_Vector** vectors_;
  int rows_;
  int count_;
};

/// The vectors are equally long, so one that partly overlaps any output overlaps the nearest.
void require_outputs_same_or_apart(const List& x, const List& y, const List& z, int count) {
  const auto by_address = [](VectorView<Real> a, VectorView<Real> b) {
    return std::less<>{}(a.data(), b.data());
  };
  thread_local std::vector<VectorView<Real>> outputs;  // Kept, so a warm call allocates nothing.
  outputs.clear();
  for (int j = 0; j < count; ++j) append(outputs, z(j));
  std::sort(outputs.begin(), outputs.end(), by_address);
  for (const List* list : {&x, &y, &z}) {
    for (int j = 0; j < count; ++j) {
      const VectorView<Real> v = (*list)(j);
      const auto [same, above] = std::equal_range(outputs.begin(), outputs.end(), v, by_address);
      if (same != outputs.begin()) require_same_or_apart(v, same[-1]);
      if (above != outputs.end()) require_same_or_apart(v, *above);
    }
  }
}

void add_scaled_arrays(Operands& of, int count, Real a, N_Vector* X, Real b, N_Vector* Y,
                       N_Vector* Z) {
  const List x(of, X, count);
  const List y(of, Y, count);
  const List z(of, Z, count);
  if (!shares_factor(a, b)) return linear_sum_each(of.device(), a, x.in(), b, y.in(), z.out());
  // Every vector is checked before the first is written.
  require_outputs_same_or_apart(x, y, z, count);
  for (int j = 0; j < count; ++j) add_scaled(of, a, X[j], b, Y[j], Z[j]);
}

template <class Job>
int in_turn(int count, const Job& job) {
  for (int j = 0; j < count; ++j) job(j);
  return 0;
}

int combine(int terms, Real* c, N_Vector* X, N_Vector z) {
  const auto length = c != nullptr ? short_length({{X, terms}}, {&z, 1}) : 0;
  if (length > 0 && terms == 2) {
    add_scaled_short(length, c[0], X[0], c[1], X[1], z);
    return 0;
  }
  const auto is_output = [=](N_Vector x) { return NV_DATA_S(x) == NV_DATA_S(z); };
  if (length > 0 && std::none_of(X + 1, X + terms, is_output)) {
    combine_short(length, c, {X, terms}, z);
    return 0;
  }
  return run("N_VLinearCombination", z, [&](Operands& of) {
    const VectorView<const Real> coefficients = numbers(c, terms);
    const List x(of, X, terms);
    // With two terms, SUNDIALS lets the output be the second.
    if (terms == 2) return add_scaled(of, c[0], X[0], c[1], X[1], z);
    linear_combination(of.device(), coefficients, x.in(), of(z));
  });
}

int combine_arrays(int count, int terms, Real* c, N_Vector** X, N_Vector* Z) {
  return run("N_VLinearCombinationVectorArray", first_of(Z, count), [&](Operands& of) {
    const VectorView<const Real> coefficients = numbers(c, terms);
    const Grid x(of, X, terms, count);
    // With one or two terms, SUNDIALS lets an output be any input.
    if (terms == 1) return add_scaled_arrays(of, count, c[0], X[0], 0, X[0], Z);
    if (terms == 2) return add_scaled_arrays(of, count, c[0], X[0], c[1], X[1], Z);
    linear_combination_each(of.device(), coefficients, x.in(), List(of, Z, count).out());
  });
}

int scale_add(int count, Real* c, N_Vector x, N_Vector* Y, N_Vector* Z) {
  if (const auto length = c != nullptr ? short_length({{&x, 1}, {Y, count}}, {Z, count}) : 0)
    return in_turn(count, [&](int j) { scale_add_short(length, c[j], x, Y[j], Z[j]); });
  return run("N_VScaleAddMulti", x, [&](Operands& of) {
    scale_add_multi(of.device(), numbers(c, count), of(x), List(of, Y, count).in(),
                    List(of, Z, count).out());
  });
}

int scale_add_arrays(int count, int terms, Real* c, N_Vector* X, N_Vector** Y, N_Vector** Z) {
  return run("N_VScaleAddMultiVectorArray", first_of(X, count), [&](Operands& of) {
    scale_add_multi_each(of.device(), numbers(c, terms), List(of, X, count).in(),
                         Grid(of, Y, terms, count).in(), Grid(of, Z, terms, count).out());
  });
}

int dot_products(int count, N_Vector x, N_Vector* Y, Real* dots) {
  return run_into("N_VDotProdMulti", x, dots, count, [&](Operands& of, Results results) {
    dot_multi(of.device(), of(x), List(of, Y, count).in(), results);
  });
}

int sum_arrays(int count, Real a, N_Vector* X, Real b, N_Vector* Y, N_Vector* Z) {
  if (const auto length = short_length({{X, count}, {Y, count}}, {Z, count})) {
    const auto add = shares_factor(a, b) ? add_scaled_short : linear_sum_short;
    return in_turn(count, [&](int j) { add(length, a, X[j], b, Y[j], Z[j]); });
  }
  return run("N_VLinearSumVectorArray", first_of(Z, count),
             [&](Operands& of) { add_scaled_arrays(of, count, a, X, b, Y, Z); });
}

int scale_each(int count, Real* c, N_Vector* X, N_Vector* Z) {
  if (const auto length = c != nullptr ? short_length({{X, count}}, {Z, count}) : 0)
    return in_turn(count, [&](int j) { scale_short(length, c[j], X[j], Z[j]); });
  return run("N_VScaleVectorArray", first_of(Z, count), [&](Operands& of) {
    scale_each(of.device(), numbers(c, count), List(of, X, count).in(), List(of, Z, count).out());
  });
}

int fill_each(int count, Real c, N_Vector* Z) {
  if (const auto length = short_length({}, {Z, count}))
    return in_turn(count, [&](int j) { fill_short(length, c, Z[j]); });
  return run("N_VConstVectorArray", first_of(Z, count),
             [&](Operands& of) { fill_each(of.device(), c, List(of, Z, count).out()); });
}

int norms_of(int count, N_Vector* X, N_Vector* W, Real* norms) {
  const auto job = [&](Operands& of, Results results) {
    wrms_norms(of.device(), List(of, X, count).in(), List(of, W, count).in(), results);
  };
  return run_into("N_VWrmsNormVectorArray", first_of(X, count), norms, count, job);
}

int masked_norms_of(int count, N_Vector* X, N_Vector* W, N_Vector mask, Real* norms) {
  const auto job = [&](Operands& of, Results results) {
    wrms_norms(of.device(), List(of, X, count).in(), List(of, W, count).in(), of(mask), results);
  };
  return run_into("N_VWrmsNormMaskVectorArray", first_of(X, count), norms, count, job);
}

}  // namespace

void set_fused_operations(N_Vector_Ops ops, bool enabled) {
  const auto set = [&](auto& slot, auto operation) { slot = enabled ? operation : nullptr; };
  set(ops->nvlinearcombination, combine);
  set(ops->nvscaleaddmulti, scale_add);
  set(ops->nvdotprodmulti, dot_products);
  set(ops->nvdotprodmultilocal, dot_products);
  set(ops->nvlinearsumvectorarray, sum_arrays);
  set(ops->nvscalevectorarray, scale_each);
  set(ops->nvconstvectorarray, fill_each);
  set(ops->nvwrmsnormvectorarray, norms_of);
  set(ops->nvwrmsnormmaskvectorarray, masked_norms_of);
  set(ops->nvscaleaddmultivectorarray, scale_add_arrays);
  set(ops->nvlinearcombinationvectorarray, combine_arrays);
}

}  // namespace windrow::nvector

int N_VEnableFusedOps_Windrow(N_Vector v, sunbooleantype enabled) {
  using namespace windrow::nvector;
  return status_of(__func__, [&] {
    content_of(v);
    set_fused_operations(v->ops, enabled != SUNFALSE);
  });
}
