#include "vector/checked_call.hpp"
#include "vector/maps.hpp"
#include "vector/reductions.hpp"
#include "windrow/vector.hpp"

// An operation's tables are left uninitialised: clearing them would cost a short vector more than
// its arithmetic does.

namespace windrow::detail {

using vector::CheckedCall;
using vector::Role;
using vector::Work;

namespace {

const char* named(Form form, const char* one, const char* array) {
  return form == Form::one ? one : array;
}

/// Puts vector [k][j] at j * rows + k.
template <class T, class Pointer, class V, class Function>
void take_grid(CheckedCall<T>& call, vector::GridTable<Pointer>& table, const char* name,
               VectorGrid<V> grid, std::int64_t row_size, const char* source,
               const Function& role_of) {
  const auto rows = static_cast<int>(grid.rows());
  for (int k = 0; k < rows; ++k) call.require_count({name, k}, grid.row_size(k), row_size, source);
  call.fill(table, static_cast<int>(rows * row_size), [&](int i) {
    const int j = i / rows;
    const int k = i % rows;
    return call.take(call.name(name, j, k), grid(k, j), role_of(k, j));
  });
}

}  // namespace

template <Value T>
void VectorOperations<T>::copy(const Device& device, In<T> x, Out<T> z) {
  CheckedCall<T> call(device, "copy", Form::one, 1, 0);
  call.take({"z"}, z);
  call.take({"x"}, x);
  const Work work = call.check_overlaps({});
  call.run(0, [&] {
    if (work.length == 0 || work.in_place) return;
    const Memory memory = device.memory();
    state_of(device).copy(z.data(), memory, x.data(), memory, work.length * sizeof(T));
  });
}

template <Value T>
void VectorOperations<T>::multiply_elements(const Device& device, In<T> x, In<T> y, Out<T> z) {
  CheckedCall<T> call(device, "multiply_elements", Form::one, 1, 0);
  const vector::ElementProduct<Number<T>> operation{call.take({"x"}, x), call.take({"y"}, y),
                                                    call.take({"z"}, z)};
  const Work work = call.check_overlaps({.vectors_per_item = 3});
  call.run(1, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::fill(const Device& device, Form form, Scalar<T> c, Outputs<T> Z) {
  CheckedCall<T> call(device, named(form, "fill", "fill_each"), form, Z.size(), 1);
  vector::Fill<Number<T>> operation;
  call.take(operation.Z, "Z", Z);
  call.take(operation.c, "c", c.view(), 1);
  const Work work = call.check_overlaps({.items = static_cast<int>(Z.size())});
  call.run(0, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::scale(const Device& device, Form form, ScalarList<T> c, Inputs<T> X,
                                Outputs<T> Z) {
  CheckedCall<T> call(device, named(form, "scale", "scale_each"), form, Z.size(), 3);
  const auto count = static_cast<int>(Z.size());
  call.require_count({"X"}, X.size(), count, "Z");
  vector::Scale<Number<T>> operation;
  call.take(operation.Z, "Z", Z);
  call.take(operation.X, "X", X, [](int j) { return j; });
  call.take(operation.c, "c", c, count);
  const Work work = call.check_overlaps({.items = count, .vectors_per_item = 2});
  call.run(count, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::linear_sum(const Device& device, Form form, Scalar<T> a, Inputs<T> X,
                                     Scalar<T> b, Inputs<T> Y, Outputs<T> Z) {
  CheckedCall<T> call(device, named(form, "linear_sum", "linear_sum_each"), form, Z.size(), 3);
  const auto count = static_cast<int>(Z.size());
  call.require_count({"X"}, X.size(), count, "Z");
  call.require_count({"Y"}, Y.size(), count, "Z");
  vector::LinearSum<Number<T>> operation;
  call.take(operation.Z, "Z", Z);
  call.take(operation.X, "X", X, [](int) { return 0; });
  call.take(operation.Y, "Y", Y, [](int) { return 1; });
  call.take(operation.a, "a", a.view(), 1);
  call.take(operation.b, "b", b.view(), 1);
  const Work work = call.check_overlaps({.items = count, .vectors_per_item = 3});
  call.run(3LL * count, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::combine(const Device& device, Form form, ScalarList<T> c, InputGrid<T> X,
                                  Outputs<T> Z) {
  CheckedCall<T> call(device, named(form, "linear_combination", "linear_combination_each"), form,
                      Z.size(), 2 * X.rows() + 1);
  const auto count = static_cast<int>(Z.size());
  vector::Combination<Number<T>> operation;
  const int terms = operation.terms = static_cast<int>(X.rows());
  call.take(operation.Z, "Z", Z);
  take_grid(call, operation.X, "X", X, count, "Z", [](int k, int j) { return Role{j, k}; });
  call.take(operation.c, "c", c, terms);
  const Work work = call.check_overlaps({.items = count, .vectors_per_item = terms + 1},
                                        vector::Aliasing::first_term_only);
  call.run(2LL * count * terms, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::scale_add(const Device& device, Form form, ScalarList<T> c, Inputs<T> X,
                                    InputGrid<T> Y, OutputGrid<T> Z) {
  CheckedCall<T> call(device, named(form, "scale_add_multi", "scale_add_multi_each"), form,
                      X.size(), 3 * Z.rows() + 1);
  const auto count = static_cast<int>(X.size());
  vector::ScaleAdd<Number<T>> operation;
  const int terms = operation.terms = static_cast<int>(Z.rows());
  call.require_count({"Y"}, Y.rows(), terms, "Z");
  call.fill(operation.X, count, [&](int j) {
    return call.take(call.name("X", j), X[j],
                     {.item = j * terms, .coefficient = Role::all, .shared = terms > 1});
  });
  const auto role_of = [&](int k, int j) { return Role{j * terms + k}; };
  take_grid(call, operation.Y, "Y", Y, count, "X", role_of);
  take_grid(call, operation.Z, "Z", Z, count, "X", role_of);
  call.take(operation.c, "c", c, terms);
  const Work work =
      call.check_overlaps({.items = count * terms, .together = terms, .vectors_per_item = 2});
  operation.chained = work.chained;
  call.run(2LL * work.items, [&] { vector::map(device, work, operation); });
}

template <Value T>
void VectorOperations<T>::dot(const Device& device, Form form, In<T> x, Inputs<T> Y,
                              Out<T> results) {
  CheckedCall<T> call(device, named(form, "dot", "dot_multi"), form, Y.size(), 1);
  const auto count = static_cast<int>(Y.size());
  vector::Dots<Number<T>> operation;
  operation.x = call.take({"x"}, x);
  call.take(operation.Y, "Y", Y);
  const Work work{x.size(), count, count, count == 1 ? 2 : 1};
  call.run_into(results, count, 2LL * count, [&](Number<T>* target) {
    operation.results = target;
    vector::reduce(device, work, operation);
  });
}

template <Value T>
void VectorOperations<T>::norm(const Device& device, In<T> x, Out<Real> result) {
  CheckedCall<T> call(device, "norm", Form::one, 1, 0);
  const auto* parts = reinterpret_cast<const Real*>(call.take({"x"}, x));
  call.run_into(result, 1, 2, [&](Real* target) {
    const Work work{x.size() * (is_complex<T> ? 2 : 1)};
    vector::reduce(device, work, vector::Norm<Real>{{}, parts, target});
  });
}

template <Value T>
void VectorOperations<T>::weigh(const Device& device, bool root_mean, Inputs<T> X, Inputs<Real> W,
                                std::optional<In<Real>> mask, Out<Real> results) {
  CheckedCall<T> call(device, root_mean ? "wrms_norms" : "weighted_squares", Form::list, X.size(),
                      2);
  const auto count = static_cast<int>(X.size());
  call.require_count({"W"}, W.size(), count, "X");
  vector::WeightedSquares<Number<T>> operation;
  call.take(operation.X, "X", X);
  call.take(operation.W, "W", W);
  operation.mask = mask ? call.take({"mask"}, *mask) : nullptr;
  const Work work{count > 0 ? X[0].size() : 0, count, mask ? count : 1, 2};
  operation.mean_over = root_mean ? static_cast<Real>(work.length) : 0;
  const auto reduce_into = [&](Real* target) {
    operation.results = target;
    vector::reduce(device, work, operation);
  };
  call.run_into(results, count, 3LL * count, reduce_into, operation.mask);
}

WINDROW_COMPILE_CLASS(VectorOperations)

}  // namespace windrow::detail
