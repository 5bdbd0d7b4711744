#include "suites/time_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "harness/race.hpp"

namespace windrow::bench {
namespace {

template <class T>
struct Built {
  std::optional<Matrix<T>> matrix;
  double us = 0;
  double peak_bytes = 0;  ///< The most that its Device held from its allocator.
};

/// The median of three, on a new Device. The first also loads kernels and takes scratch memory.
template <class T>
Built<T> build(const Run& run, const std::string& tuning, const Resident<T>& on,
               const MatrixOptions& options = {}) {
  const Device device = run.sibling(tuning);
  Built<T> built;
  std::array<double, 3> seconds{};
  for (double& time : seconds) {
    built.matrix.reset();
    time = cli::seconds_of(device, [&] { built.matrix.emplace(device, on.view(), options); });
  }
  built.peak_bytes = static_cast<double>(device.memory_usage().peak_bytes);
  std::sort(seconds.begin(), seconds.end());
  built.us = 1e6 * seconds[1];
  return built;
}

template <class T>
double time_update(const Run& run, const Resident<T>& on, Matrix<T>& A) {
  return microseconds(run, [&] { update_values(A.device(), A, on.values); });
}

/// Adds each time as a number of the peer's products.
void count_in_products(Result& result) {
  const auto* peer = result.best_peer();
  if (peer == nullptr) return;
  std::map<std::string, double>& figures = result.extras;
  for (const std::string cost : {"setup", "update", "changing_setup", "changing_update"})
    figures[cost + "_products"] = figures.at(cost + "_us") / peer->second;

  const double gain = peer->second - figures.at("product_us");
  if (gain > 0) figures["payback_products"] = figures.at("setup_us") / gain;
  result.remark = fmt::format(
      "set-up {:.1f} products, {}; update {:.1f}; with values changing often {:.1f} and {:.1f}",
      figures.at("setup_products"),
      gain > 0 ? fmt::format("paid for after {:.0f}", figures.at("payback_products"))
               : "never paid for",
      figures.at("update_products"), figures.at("changing_setup_products"),
      figures.at("changing_update_products"));
}

}  // namespace

template <class T>
void time_setup(const Run& run, const Result& blank, const Problem<T>& problem,
                const Problem<T>& tenth) {
  Resident<T> on(run.device, problem);
  const Resident<T> on_tenth(run.device, tenth);
  const std::vector<Contender> peers = yardstick_peers(on);
  const Reference<T> reference(problem);
  const auto check = [&](const Contender& contender) {
    check_product(on.device, contender, reference, on.y);
  };
  // Scales a growth to exactly ten times the entries.
  const double to_ten =
      10 * static_cast<double>(tenth.entries()) / static_cast<double>(problem.entries());

  for (const std::string& tuning : run.tunings) {
    const Built<T> small = build(run, tuning, on_tenth);
    Built<T> usual = build(run, tuning, on);
    Built<T> changing = build(run, tuning, on, {.values_change_often = true});
    const double update_us = time_update(run, on, *usual.matrix);
    const double changing_update_us = time_update(run, on, *changing.matrix);

    // Both matrices are checked as the updates left them.
    const auto product_with = [&](const char* name, const Matrix<T>& A) {
      return Contender{name, [&A, &on] { multiply(A.device(), A, on.x, on.y); }};
    };
    const Field field{{product_with("Windrow", *usual.matrix)},
                      peers,
                      {product_with("changing_product_us", *changing.matrix)}};
    check(field.extras.front());
    Result result = race(run, blank, field, check).front();
    result.tuning = tuning;
    result.extras.insert({{"setup_us", usual.us},
                          {"update_us", update_us},
                          {"product_us", result.ours_us},
                          {"changing_setup_us", changing.us},
                          {"changing_update_us", changing_update_us},
                          {"tenth_entries", tenth.entries()},
                          {"time_growth", to_ten * usual.us / small.us},
                          {"memory_growth", to_ten * usual.peak_bytes / small.peak_bytes}});
    result.ours_us = usual.us;
    count_in_products(result);
    run.report(result);
  }
}

#define WINDROW_INSTANTIATE(T) \
  template void time_setup(const Run&, const Result&, const Problem<T>&, const Problem<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
