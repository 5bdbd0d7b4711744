#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>

#include "harness/race.hpp"
#include "peers/several_peers.hpp"
#include "suites/amg_problems.hpp"
#include "suites/suites.hpp"

namespace windrow::bench {
namespace {

/// The matrices I − h J of an implicit step, for reactions A + R → B + S whose rates times h are
/// from 0.01 to 10⁶. As in a mechanism, R and S are a few radicals, and B is a species much like A;
/// or else all four are any species.
struct Kinetics {
  /// A batch repeats these.
  static constexpr int distinct = 500;

  int order;
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;

  Kinetics(int species, bool is_random) : order(species) {
    std::mt19937 random(1);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto power_of_ten = [&](int least, int most) {
      return std::pow(10, least + (most - least) * (below(1000) / 1e3));
    };
    std::map<std::pair<int, int>, std::vector<double>> entries;
    for (int i = 0; i < order; ++i) entries[{i, i}].assign(distinct, 1);
    const int radicals = is_random || order < 20 ? order : 8;
    while (std::ssize(entries) < 8 * order) {
      const int a = below(order);
      const std::array reaction{a, below(radicals), (a + 1 + below(is_random ? order : 8)) % order,
                                below(radicals)};
      const double rate = power_of_ten(-1, 5);
      for (int system = 0; system < distinct; ++system) {
        for (const int reactant : {reaction[0], reaction[1]}) {
          const double slope = rate * power_of_ten(-1, 1);
          for (int k = 0; k < 4; ++k)
            entries.try_emplace({reaction[k], reactant}, distinct).first->second[system] +=
                k < 2 ? slope : -slope;
        }
      }
    }
    for (const auto& [place, unused] : entries) {
      rows.push_back(place.first);
      columns.push_back(place.second);
    }
    for (int system = 0; system < distinct; ++system) {
      for (const auto& [place, of_systems] : entries) values.push_back(of_systems[system]);
    }
  }

  std::vector<double> dense() const {
    std::vector<double> all(std::size_t{distinct} * order * order);
    for (std::size_t i = 0; i < values.size(); ++i)
      all[(i / rows.size() * order + columns[i % rows.size()]) * order + rows[i % rows.size()]] =
          values[i];
    return all;
  }

  /// Those of the first systems.
  void check(const std::string& contender, const std::vector<double>& b,
             const std::vector<double>& x) const {
    for (std::size_t first = 0; first < b.size(); first += order) {
      std::vector<long double> r(&b[first], &b[first] + order);
      for (std::size_t e = 0; e < rows.size(); ++e)
        r[rows[e]] -= static_cast<long double>(values[first / order * rows.size() + e]) *
                      x[first + columns[e]];
      if (!std::all_of(r.begin(), r.end(), [](long double left) { return std::abs(left) < 1e-6; }))
        throw std::runtime_error(fmt::format("{} is wrong in system {}", contender, first / order));
    }
  }
};

Array<double> repeated(const Device& device, const std::vector<double>& part, std::int64_t times) {
  const Array<double> once(device, part);
  Array<double> all(device, times * once.size(), uninitialized);
  for (std::int64_t i = 0; i < times; ++i) once.copy_to(all.subview(i * once.size(), once.size()));
  return all;
}

double microseconds_once(const Run& run, const std::function<void()>& call) {
  const double time = 1e6 * cli::seconds_of(run.device, call);
  return time < 5000 ? microseconds(run, call) : time;
}

void time_batch(const Run& run, const std::string& name) {
  const Device& device = run.device;
  const Kinetics problem(std::stoi(name), name.ends_with("random"));
  const bool on_cpu = device.kind() == DeviceKind::cpu;
  const std::int64_t repeats = run.quick ? 1 : on_cpu && problem.order > 100 ? 20 : 200;
  const std::int64_t count = repeats * Kinetics::distinct;
  const std::vector<double> host_b = random_vector<double>(Kinetics::distinct * problem.order);
  const Array<double> values = repeated(device, problem.values, repeats);
  const Array<double> b = repeated(device, host_b, repeats);
  Array<double> x(device, b.size());
  BatchMatrix A(device, count,
                CooView{problem.order, problem.order, problem.rows, problem.columns, values});

  const auto solve_with = [&](BatchSolver<double>& solver) {
    if (solver.solve(b, x, {.start_from_zero = true}) > 0)
      throw std::runtime_error("Windrow is wrong: a system has not converged");
  };
  Field field{.ours = {}, .peers = {}, .extras = {}, .time = microseconds_once};
  for (const std::string& tuning : run.tunings) {
    const Device own = run.sibling(tuning);
    field.ours.push_back(
        {"Windrow", [&, own, solver = std::make_shared<BatchSolver<double>>(own, A, false)] {
           update_values(own, A, values);
           solve_with(*solver);
         }});
  }
  Array<double> dense;
#if WINDROW_BENCH_CUBLAS
  if (device.kind() == DeviceKind::cuda) {
    dense = repeated(device, problem.dense(), repeats);
    field.peers.push_back(cublas_batch_peer(device, problem.order, dense, b, x));
  }
#endif
  Result blank;
  blank.suite = "batch";
  blank.name = name;
  blank.type = "double";
  blank.large = !run.quick;
  blank.entries = values.size();
  blank.floor_us = 8e6 * static_cast<double>(values.size() + 2 * b.size()) / run.bytes_per_second;
  std::vector<Result> results = race(run, blank, field, [&](const Contender& contender) {
    fill(device, 0, x);
    contender.call();
    problem.check(contender.name, host_b,
                  Array<double>(device, x.subview(0, std::ssize(host_b))).to_host());
  });
  dense = {};

  for (Result& result : results) {
    const Device own = run.sibling(result.tuning);
    result.extras = {{"order", problem.order}, {"systems", count}};
    result.extras["update_us"] = microseconds_once(run, [&] { update_values(own, A, values); });
    BatchSolver keeping(own, A);
    solve_with(keeping);
    result.extras["again_us"] = microseconds_once(run, [&] { solve_with(keeping); });
    result.remark = fmt::format("update {:.0f} us; with kept factors {:.0f} us",
                                result.extras["update_us"], result.extras["again_us"]);
    if (on_cpu && !run.quick) {
      const auto each = output_of({"python3", WINDROW_BENCH_SOURCES "/peers/numpy_batch_peer.py",
                                   std::to_string(problem.order)});
      if (each)
        result.peers_us["numpy.linalg.solve"] = std::stod(*each) * static_cast<double>(count);
      if (!each) fmt::print("NumPy: skipped, since python3 failed\n");
    }
    run.report(result);
  }
}

}  // namespace

void run_batch_suite(const Run& run) {
  for (const char* name : {"10", "50", "200", "50-random", "200-random"}) {
    if (run.wants(name)) time_batch(run, name);
  }
}

}  // namespace windrow::bench
