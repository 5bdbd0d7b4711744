#include "time_matrix.hpp"

#include <fmt/format.h>

#include <chrono>
#include <memory>

#include "race.hpp"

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
  result.layout = fmt::format("window {}, {}", statistics.sorting_window, statistics.kernels);
  result.extras = {{"setup_us", time.count()},
                   {"fill", statistics.fill},
                   {"bytes_per_entry", statistics.bytes_per_entry},
                   {"memory_over_csr", static_cast<double>(device.memory_usage().held) / csr_bytes},
                   {"peak_over_csr", static_cast<double>(device.memory_usage().peak) / csr_bytes}};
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
      static_cast<double>(uploading.memory_usage().peak) / csr_bytes;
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
    results[i].extras = setups[i].extras;
    if (i == 0) time_other_uses(run, on, *matrices[i], results[i]);
    run.report(results[i]);
  }
}

#define WINDROW_INSTANTIATE(T) \
  template void time_matrix(const Run&, const Result&, const Problem<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
