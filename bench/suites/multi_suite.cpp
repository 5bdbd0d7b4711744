#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "harness/race.hpp"
#include "peers/several_peers.hpp"
#include "suites/amg_problems.hpp"
#include "suites/suites.hpp"
#include "suites/time_matrix.hpp"

namespace windrow::bench {
namespace {

constexpr int most_vectors = 32;

std::int64_t place_in(const DenseView<double>& view, std::int64_t row, std::int64_t column) {
  return view.order == StorageOrder::by_rows ? row * view.cols + column : column * view.rows + row;
}

/// On a sample of elements.
void check_dense(const Resident<double>& on, const std::vector<double>& host_X,
                 const DenseOperands& dense, const Contender& contender) {
  constexpr int samples = 200;
  const Problem<double>& A = on.problem;
  fill(on.device, 1e30, dense.Y.values);
  contender.call();
  for (int i = 0; i < samples; ++i) {
    const std::int64_t row = (A.rows - 1LL) * i / (samples - 1);
    const std::int64_t column = i % dense.Y.cols;
    double sum = 0;
    double size = 0;
    for (int e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
      const double term = A.values[e] * host_X[place_in(dense.X, A.columns[e], column)];
      sum += term;
      size += std::abs(term);
    }
    const Array<double> found(on.device, dense.Y.values.subview(place_in(dense.Y, row, column), 1));
    if (!(std::abs(found.to_host()[0] - sum) <= 1e-12 * size))
      throw std::runtime_error(fmt::format("{} is wrong in row {}", contender.name, row));
  }
}

std::vector<Contender> dense_peers([[maybe_unused]] Resident<double>& on,
                                   [[maybe_unused]] const DenseOperands& dense) {
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) return cusparse_dense_peers(on, dense);
#endif
#if WINDROW_BENCH_MKL
  if (on.device.kind() == DeviceKind::cpu) return {mkl_dense_peer(on, dense)};
#endif
  return {};
}

void time_several(const Run& run, const std::string& name, const Problem<double>& problem) {
  Resident<double> on(run.device, problem);
  const Matrix<double> A(run.device, on.view());
  const std::vector<double> host_X =
      random_vector<double>(std::int64_t{most_vectors} * problem.cols);
  Array<double> all_X(run.device, host_X);
  Array<double> all_Y(run.device, std::int64_t{most_vectors} * problem.rows);
  for (const std::int64_t count : {4, 8, most_vectors}) {
    for (const StorageOrder order : {StorageOrder::by_rows, StorageOrder::by_columns}) {
      const DenseOperands dense{
          {problem.cols, count, order, all_X.subview(0, count * problem.cols)},
          {problem.rows, count, order, all_Y.subview(0, count * problem.rows)}};
      Field field{{},
                  dense_peers(on, dense),
                  {{"single_us", [&] { multiply(run.device, A, on.x, on.y); }},
                   {"csr_view_us", [&] { multiply(run.device, on.view(), dense.X, dense.Y); }}}};
      for (const std::string& tuning : run.tunings)
        field.ours.push_back({"Windrow", [&, device = run.sibling(tuning)] {
                                multiply(device, A, dense.X, dense.Y);
                              }});
      Result blank = blank_result(
          run, "multi",
          fmt::format("{}/{}/{}", name, count, order == StorageOrder::by_rows ? "rows" : "columns"),
          "double", problem);
      blank.floor_us += 1e6 * static_cast<double>((count - 1) * 8 * (problem.rows + problem.cols)) /
                        run.bytes_per_second;
      blank.extras["vectors"] = static_cast<double>(count);
      const auto check = [&](const Contender& contender) {
        check_dense(on, host_X, dense, contender);
      };
      for (const Result& result : race(run, blank, field, check)) run.report(result);
    }
  }
}

}  // namespace

void run_multi_suite(const Run& run) {
  for (const std::string name : {"stencil7:150", "stencil27:96", "mesh:120"}) {
    const std::string family = name.substr(0, name.find(':'));
    if (run.wants(family))
      time_several(run, family,
                   make_problem<double>(io::generate(run.quick ? family + ":12" : name)));
  }
  if (run.quick) return;
  for (const std::string name : {"bracket-poisson", "bracket-elastic"}) {
    if (!run.wants(name)) continue;
    if (const std::optional<AmgSystem> system = make_amg_system(name)) {
      time_several(run, name, make_problem<double>(csr_of(*system)));
    } else {
      fmt::print("{}: skipped, since WINDROW_DATA does not name a folder that holds meshes/\n",
                 name);
    }
  }
  for (const auto& [name, path] : real_matrices("multi")) {
    const bool is_chosen =
        name == "bcsstk28" || name == "cage9" || name == "memplus" || name == "wiki-Vote";
    if (!is_chosen || !run.wants(name + "-tiled")) continue;
    const auto tile = make_problem<double>(sorted(std::get<0>(io::read_matrix(path))));
    time_several(run, name + "-tiled", tile_diagonally(tile, 20'000'000));
  }
}

}  // namespace windrow::bench
