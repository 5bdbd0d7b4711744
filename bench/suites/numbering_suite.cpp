#include <fmt/format.h>

#include <stdexcept>

#include "suites/amg_problems.hpp"
#include "suites/suites.hpp"
#include "suites/time_matrix.hpp"
#include "timing.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {
namespace {

io::HostCsr<double> renumbered(const io::HostCsr<double>& A, const std::vector<int>& order) {
  std::vector<int> numbers(order.size());
  for (int i = 0; i < std::ssize(order); ++i) numbers[order[i]] = i;
  io::HostCoo<double> moved{A.rows, A.cols, {}, {}, A.values};
  for (std::int64_t row = 0; row < A.rows; ++row)
    moved.row_indices.insert(moved.row_indices.end(), A.offsets[row + 1] - A.offsets[row],
                             numbers[row]);
  for (const int column : A.columns) moved.columns.push_back(numbers[column]);
  return sorted(moved);
}

/// Whole solves by new solvers, so each pays for its own copy.
void time_jacobi_solves(const Run& run, const Matrix<double>& A, const std::vector<double>& host_b,
                        Result& result) {
  const Device& device = run.device;
  const Array<double> b(device, host_b);
  Array<double> x(device, A.rows());
  const auto time = [&](const char* key, std::optional<bool> renumbers) {
    const double taken = 1e6 * cli::seconds_of(device, [&] {
                           if (!cg(device, A, jacobi(device, A), b, x,
                                   {.start_from_zero = true, .renumbers = renumbers})
                                    .converged())
                             throw std::runtime_error("Windrow is wrong: CG has not converged");
                         });
    result.extras[key] = std::min(result.extras.try_emplace(key, taken).first->second, taken);
  };
  for (int round = 0; round < (device.kind() == DeviceKind::cpu ? 1 : 3); ++round) {
    time("solve_us", {});
    time("solve_as_numbered_us", false);
  }
}

}  // namespace

void run_numbering_suite(const Run& run) {
  for (const std::string name : {"bracket-poisson", "bracket-elastic"}) {
    if (run.quick || !run.wants(name)) continue;
    const std::optional<AmgSystem> system = make_amg_system(name + "/mesher");
    if (!system) {
      fmt::print("{}: skipped, since WINDROW_DATA does not name a folder that holds meshes/\n",
                 name);
      continue;
    }
    const io::HostCsr<double> given = csr_of(*system);
    const Matrix<double> A(run.device, given.view());
    const Renumbering found = renumbering(run.device, A);

    const auto as_given = make_problem<double>(given);
    Result blank = blank_result(run, "numbering", name + "/mesher", "double", as_given);
    blank.extras["expected_gain"] = found.expected_gain;
    time_jacobi_solves(run, A, system->b, blank);
    time_matrix(run, blank, as_given);

    const auto banded = make_problem<double>(renumbered(given, found.order.to_host()));
    time_matrix(run, blank_result(run, "numbering", name + "/renumbered", "double", banded),
                banded);
  }
}

}  // namespace windrow::bench
