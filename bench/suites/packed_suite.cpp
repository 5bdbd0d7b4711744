#include <fmt/format.h>

#include "harness/race.hpp"
#include "suites/packed_problem.hpp"
#include "suites/suites.hpp"

namespace windrow::bench {
namespace {

constexpr std::int64_t large_bytes = 500'000'000;

template <class T>
std::vector<Contender> peers_of(ResidentPacked<T>& on) {
  if (on.device.kind() == DeviceKind::cpu) return blas_packed_peers(on);
#if WINDROW_BENCH_CUBLAS
  if (on.device.kind() == DeviceKind::cuda && on.count == 1) return {cublas_packed_peer(on)};
#endif
  return {};
}

template <class T>
Contender ours(const Device& device, ResidentPacked<T>& on) {
  return {"Windrow", [&on, device] {
            if (on.count == 1) {
              return multiply(device, PackedView{on.n, on.triangle, on.values}, on.x, on.y);
            }
            const PackedBatch A{on.count, on.n, on.triangle,
                                strided_batch(on.values, on.values_each())};
            multiply(device, 1, A, strided_batch(on.x, on.n), 0, strided_batch(on.y, on.n));
          }};
}

template <class T>
void time_case(const Run& run, Result blank, int n, bool is_batch) {
  const std::string name = fmt::format("{}{}", is_batch ? "batch-" : "", n);
  if (!run.wants(name)) return;
  const std::int64_t bytes_each = n * (n + 1LL) / 2 * sizeof(T);
  const std::int64_t batch_bytes = run.quick ? large_bytes / 100 : large_bytes;
  ResidentPacked<T> on(run.device, n, is_batch ? batch_bytes / bytes_each + 1 : 1);
  blank.entries = on.values.size();
  blank.large = on.count * bytes_each >= large_bytes;
  blank.floor_us = 1e6 * static_cast<double>(on.floor_bytes()) / run.bytes_per_second;
  blank.extras = {{"n", n}, {"count", on.count}};

  for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
    on.triangle = triangle;
    blank.name = name + (triangle == Triangle::upper ? "/upper" : "/lower");
    Field field{{}, peers_of(on), {}};
    std::vector<Device> devices;
    for (const std::string& tuning : run.tunings) {
      field.ours.push_back(ours(devices.emplace_back(run.sibling(tuning)), on));
    }
    std::vector<Result> results = race(run, blank, field, [&](const Contender& contender) {
      fill(on.device, 1e30F, on.y);
      contender.call();
      on.check(contender.name);
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i].extras["scratch_percent"] =
          100 * static_cast<double>(devices[i].memory_usage().scratch_bytes) /
          static_cast<double>(on.count * bytes_each);
      run.report(results[i]);
    }
  }
}

}  // namespace

void run_packed_suite(const Run& run) {
  const bool on_cpu = run.device.kind() == DeviceKind::cpu;
  const int largest = run.quick ? 1024 : on_cpu ? 8192 : 32'768;
  const auto time_cases = [&]<class T>(T /*tag*/, const char* type) {
    Result blank;
    blank.suite = "packed";
    blank.type = type;
    for (const int n : {64, 128, 256, 512, 1024, 4096, 8192, 16'384, 32'768}) {
      if (n <= largest) time_case<T>(run, blank, n, false);
    }
    for (const int n : {8, 13, 32, 64, 72, 100, 128, 129, 144, 200, 256})
      time_case<T>(run, blank, n, true);
  };
  if (run.types.empty()) return time_cases(std::complex<double>{}, "complex-double");
  with_types<double>(run, time_cases);
}

}  // namespace windrow::bench
