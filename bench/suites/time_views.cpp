#include "suites/time_views.hpp"

#include <fmt/format.h>

#include "harness/race.hpp"

namespace windrow::bench {
namespace {

template <class T, class View>
std::vector<Contender> with_each_tuning(const Run& run, Resident<T>& on, const View& A) {
  std::vector<Contender> contenders;
  contenders.reserve(run.tunings.size());
  for (const std::string& tuning : run.tunings) {
    contenders.push_back(
        {"Windrow", [A, &on, device = run.sibling(tuning)] { multiply(device, A, on.x, on.y); }});
  }
  return contenders;
}

template <class T>
void time_csr(const Run& run, Result blank, Resident<T>& on) {
  blank.name += "/csr";
  const auto results =
      race(run, on, blank, with_each_tuning(run, on, on.view()), csr_peers(on, false));
  for (const Result& result : results) run.report(result);
}

template <class T>
void time_sell(const Run& run, Result blank, Resident<T>& on, int height) {
  blank.name += fmt::format("/sell{}", height);
  SellArrays<T> arrays = to_sell(on.device, on.view(), {.slice_height = height});
  const SellView<T> plain = arrays.view();
  SellView<T> inspected = plain;
  const SellStatistics statistics = inspect(on.device, inspected);
  blank.layout = statistics.kernels;
  blank.extras["fill"] = statistics.fill;
  // The floor of these arrays, since a view must read their padding.
  const std::int64_t padding_bytes =
      (arrays.values.size() - on.problem.entries()) * (4 + sizeof(T));
  blank.floor_us +=
      1e6 * static_cast<double>(padding_bytes - 4LL * on.problem.rows) / run.bytes_per_second;

  auto results = race(run, on, blank, with_each_tuning(run, on, inspected), sell_peers(on, arrays));
  const auto unaided = race(run, on, blank, with_each_tuning(run, on, plain), {});
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].extras["uninspected_us"] = unaided[i].ours_us;
    run.report(results[i]);
  }
}

}  // namespace

template <class T>
void time_views(const Run& run, const Result& blank, const Problem<T>& problem) {
  Resident<T> on(run.device, problem);
  time_csr(run, blank, on);
  for (const int height : run.slice_heights) time_sell(run, blank, on, height);
}

#define WINDROW_INSTANTIATE(T) \
  template void time_views(const Run&, const Result&, const Problem<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
