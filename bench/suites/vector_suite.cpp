#include <fmt/format.h>

#include <optional>
#include <random>

#include "harness/race.hpp"
#include "suites/suites.hpp"
#include "suites/vector_reference.hpp"

namespace windrow::bench {
namespace {

template <class T>
void run_ours(const Device& device, VectorSet<T>& on, VectorOperation operation, Out<T> results) {
  using Real = RealPart<T>;
  const auto Y = std::span(on.Y).first(list_size);
  const auto Z = std::span(on.Z).first(list_size);
  const auto y = [&](std::int64_t k, std::int64_t j) -> auto& { return on.Y[k * list_size + j]; };
  const auto z = [&](std::int64_t k, std::int64_t j) -> auto& { return on.Z[k * list_size + j]; };
  const auto real = [&](std::int64_t j) {
    return In<Real>(reinterpret_cast<const Real*>(on.Y[j].data()), on.length, device.memory());
  };
  const auto norms = [&](int count) {
    return Out<Real>(reinterpret_cast<Real*>(results.data()), count, results.memory());
  };
  const auto row_c = std::span(on.c).first(grid_rows);

  switch (operation) {
    case VectorOperation::linear_combination:
      return linear_combination(device, on.c, on.X, Z[0]);
    case VectorOperation::scale_add_multi:
      return scale_add_multi(device, on.c, on.Y[on.single], Y, Z);
    case VectorOperation::dot_multi:
      return dot_multi(device, on.Y[on.single], on.X, results);
    case VectorOperation::linear_sum_each:
      return linear_sum_each(device, on.c[0], on.X, on.c[1], Y, Z);
    case VectorOperation::scale_each:
      return scale_each(device, on.c, on.X, Z);
    case VectorOperation::fill_each:
      return fill_each(device, on.c[0], Z);
    case VectorOperation::wrms_norms:
      return wrms_norms(device, on.X, {list_size, real}, norms(list_size));
    case VectorOperation::masked_wrms_norms:
      return wrms_norms(device, on.X, {list_size, real}, real(on.single), norms(list_size));
    case VectorOperation::scale_add_multi_each:
      return scale_add_multi_each(device, row_c, on.X, {grid_rows, list_size, y},
                                  {grid_rows, list_size, z});
    case VectorOperation::linear_combination_each:
      return linear_combination_each(device, row_c, {grid_rows, list_size, y}, Z);
    case VectorOperation::linear_sum:
      return linear_sum(device, on.c[0], on.X[0], on.c[1], Y[0], Z[0]);
    case VectorOperation::dot:
      return dot(device, on.Y[on.single], on.X[0], {results.data(), 1, results.memory()});
    case VectorOperation::norm:
      return norm(device, on.X[0], norms(1));
  }
}

template <class T>
std::vector<Contender> peers_of([[maybe_unused]] VectorSet<T>& on,
                                [[maybe_unused]] VectorOperation operation) {
  if constexpr (std::is_same_v<T, double>) {
#if WINDROW_BENCH_CUBLAS
    if (on.device.kind() == DeviceKind::cuda) return cublas_peers(on, operation);
#endif
#if WINDROW_BENCH_SUNDIALS
    if (on.device.kind() == DeviceKind::cpu) return {sundials_peer(on, operation)};
#endif
  }
  return {};
}

template <class T>
double floor_bytes(const VectorCase& recipe, std::int64_t length) {
  const int real_vectors = recipe.operation == VectorOperation::wrms_norms          ? list_size
                           : recipe.operation == VectorOperation::masked_wrms_norms ? list_size + 1
                                                                                    : 0;
  const int others = recipe.passes * (recipe.reads + recipe.writes) - real_vectors;
  return static_cast<double>(length * (others * sizeof(T) + real_vectors * sizeof(RealPart<T>)));
}

template <class T>
void time_case(const Run& run, VectorSet<T>& on, const VectorCase& recipe, Result blank) {
  blank.floor_us = 1e6 * floor_bytes<T>(recipe, on.length) / run.bytes_per_second;
  blank.extras["vectors"] = recipe.passes * (recipe.reads + recipe.writes);
  blank.extras["outputs"] = recipe.outputs();

  Field field{{}, peers_of(on, recipe.operation), {}};
  for (const std::string& tuning : run.tunings) {
    field.ours.push_back({"Windrow", [&, device = run.sibling(tuning)] {
                            run_ours(device, on, recipe.operation, on.results);
                          }});
  }
  std::vector<T> on_host(list_size);
  if (run.device.kind() != DeviceKind::cpu && recipe.writes == 0) {
    field.extras.push_back(
        {"to_host_us", [&] { run_ours(run.device, on, recipe.operation, on_host); }});
  }
  if constexpr (std::is_same_v<T, double>) {
    if (run.device.kind() == DeviceKind::cpu) field.extras.push_back(plain_loops(on, recipe));
  }

  const VectorReference<T> reference(on, recipe);
  const auto check = [&](const Contender& contender) {
    reference.spoil_outputs();
    contender.call();
    reference.check(contender.name);
  };
  for (const Result& result : race(run, blank, field, check)) run.report(result);
}

template <class T>
std::vector<T> random_numbers(std::int64_t count) {
  std::mt19937_64 engine;
  std::uniform_real_distribution<RealPart<T>> between(-1, 1);
  std::vector<T> numbers(count);
  for (auto& part : std::span(reinterpret_cast<RealPart<T>*>(numbers.data()),
                              count * sizeof(T) / sizeof(RealPart<T>))) {
    part = between(engine);
  }
  return numbers;
}

template <class T>
void time_length(const Run& run, Result blank) {
  const std::int64_t length = blank.entries;
  std::vector<T> numbers;
  std::optional<VectorSet<T>> on;
  for (const VectorCase& recipe : vector_cases) {
    blank.name = fmt::format("{}/{}", recipe.name, length);
    if (!run.wants(blank.name) && !run.wants(recipe.name) && !run.wants(std::to_string(length))) {
      continue;
    }
    if (!on) {
      numbers = random_numbers<T>(length + VectorSet<T>::extra_numbers);
      on.emplace(run.device, length, numbers);
    }
    time_case(run, *on, recipe, blank);
  }
}

}  // namespace

void run_vector_suite(const Run& run) {
  const std::int64_t largest = run.device.kind() == DeviceKind::cpu ? 8'000'000 : 16'000'000;
  for (const std::int64_t length : {std::int64_t{10'000}, std::int64_t{1'000'000}, largest}) {
    with_types<double>(run, [&]<class T>(T /*tag*/, const char* type) {
      Result blank;
      blank.suite = "vector";
      blank.type = type;
      blank.entries = length;
      blank.large = length == largest;
      time_length<T>(run, blank);
    });
    if (run.quick) break;
  }
}

}  // namespace windrow::bench
