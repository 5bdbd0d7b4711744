#include "suites/time_matrix.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <memory>

#include "harness/race.hpp"

namespace windrow::bench {
namespace {

/// On a new Device, whose peak is then that of the set-up alone.
template <class T>
std::shared_ptr<Matrix<T>> build(const Device& device, const Resident<T>& on, Result& result) {
  const auto csr_bytes = static_cast<double>(on.problem.csr_bytes());

  const auto start = std::chrono::steady_clock::now();
  auto A = std::make_shared<Matrix<T>>(device, on.view());
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

  const MatrixStatistics statistics = A->statistics();
  result.layout =
      fmt::format("window {}, {}", statistics.layout.sorting_window, statistics.kernels);
  result.extras = {
      {"setup_us", time.count()},
      {"fill", statistics.fill},
      {"bytes_per_entry", statistics.bytes_per_entry},
      {"memory_over_csr", static_cast<double>(device.memory_usage().held_bytes) / csr_bytes},
      {"peak_over_csr", static_cast<double>(device.memory_usage().peak_bytes) / csr_bytes}};
  result.remark = fmt::format("{:.2f} bytes an entry", statistics.bytes_per_entry);
  for (const EncodingShare& share : encodings(device, *A).shares) {
    if (share.entries == 0) continue;
    const double part = static_cast<double>(share.entries) / static_cast<double>(A->entries());
    result.encodings[share.name] = part;
    if (part >= 0.01) result.remark += fmt::format("; {:.0f}% {}", 100 * part, share.name);
  }
  return A;
}

/// What the default Matrix costs beyond its product.
template <class T>
void time_other_uses(const Run& run, Resident<T>& on, Matrix<T>& A, Result& result) {
  const auto csr_bytes = static_cast<double>(on.problem.csr_bytes());
  result.extras["update_us"] = microseconds(run, [&] { update_values(A.device(), A, on.values); });

  Array<T> image(on.device, on.problem.cols);
  result.extras["transposed_us"] =
      microseconds(run, [&] { multiply(A.device(), transposed(A), on.y, image); });
  result.extras["transposed_over_csr"] =
      static_cast<double>(A.statistics().transposed_bytes) / csr_bytes;

  const Device uploading = run.sibling(result.tuning);
  const Matrix<T> from_host(uploading, on.problem.view());
  result.extras["peak_from_host_over_csr"] =
      static_cast<double>(uploading.memory_usage().peak_bytes) / csr_bytes;
}

}  // namespace

template <class T>
void time_matrix(const Run& run, const Result& blank, const Problem<T>& problem) {
  Resident<T> on(run.device, problem);
  std::vector<Result> setups(run.tunings.size());
  std::vector<std::shared_ptr<Matrix<T>>> matrices;
  std::vector<Contender> ours;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    const auto A = matrices.emplace_back(build(run.sibling(run.tunings[i]), on, setups[i]));
    ours.push_back({"Windrow", [A, &on] { multiply(A->device(), *A, on.x, on.y); }});
  }

  std::vector<Result> results = race(run, on, blank, ours, optimised_peers(on));
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].layout = setups[i].layout;
    results[i].encodings = setups[i].encodings;
    results[i].remark = setups[i].remark + blank.remark;
    results[i].extras.merge(setups[i].extras);
    const double own_bytes = results[i].extras.at("bytes_per_entry") * problem.entries() +
                             (0.0 + problem.rows + problem.cols) * sizeof(T);
    results[i].extras["own_floor_us"] = 1e6 * own_bytes / run.bytes_per_second;
    results[i].extras["rows"] = problem.rows;
    if (i == 0) time_other_uses(run, on, *matrices[i], results[i]);
    run.report(results[i]);
  }
}

void time_narrow_values(const Run& run, Problem<double> problem, Result& result) {
  const Array<double> x(run.device, problem.x);
  Array<double> y(run.device, problem.rows);
  const auto time = [&](const std::string& name, const auto& A) {
    const Contender product{"Windrow, " + name, [&] { multiply(run.device, A, x, y); }};
    check_product(run.device, product, Reference(problem), y);
    const double taken = result.extras[name + "_us"] = microseconds(run, product.call);
    result.remark += fmt::format("; {} {:.1f} us", name, taken);
  };

  const std::vector<float> floats(problem.values.begin(), problem.values.end());
  problem.values.assign(floats.begin(), floats.end());
  time("float_storage",
       Matrix<float>(run.device, CsrView<float>{problem.rows, problem.cols, problem.offsets,
                                                problem.columns, floats}));
  time("exact_floats", Matrix<double>(run.device, problem.view()));

  // Hundredths are not floats, and no more than about 200 lie in the range of the values.
  for (double& value : problem.values) value = std::ceil(100 * value) / 100;
  time("few_values", Matrix<double>(run.device, problem.view()));
}

#define WINDROW_INSTANTIATE(T) \
  template void time_matrix(const Run&, const Result&, const Problem<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
