#pragma once

#include <tuple>
#include <vector>

#include "harness/contender.hpp"
#include "harness/problem.hpp"
#include "suites/block_problem.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {

/// A problem's arrays on the device. All contenders read and write these same ones.
template <class T>
struct Resident {
  Resident(const Device& on, const Problem<T>& given)
      : device(on),
        problem(given),
        offsets(on, given.offsets),
        columns(on, given.columns),
        values(on, given.values),
        x(on, given.x),
        y(on, given.rows) {}

  CsrView<T> view() const { return {problem.rows, problem.cols, offsets, columns, values}; }

  const Device& device;
  const Problem<T>& problem;
  Array<std::int32_t> offsets;
  Array<std::int32_t> columns;
  Array<T> values;
  Array<T> x;
  Array<T> y;
};

/// The one of a library's four names that goes with T.
template <class T, class S, class D, class C, class Z>
auto for_type(S single, D real, C complex_single, Z complex) {
  constexpr std::size_t index = (std::is_floating_point_v<T> ? 0 : 2) + sizeof(std::real(T{})) / 8;
  return std::get<index>(std::tuple(single, real, complex_single, complex));
}

template <class T>
Contender eigen_peer(Resident<T>& on);
template <class T>
Contender mkl_peer(Resident<T>& on, bool optimised);
template <class T>
std::vector<Contender> cusparse_csr_peers(Resident<T>& on, bool preprocessed);
template <class T>
std::vector<Contender> cusparse_converted_peers(Resident<T>& on);
template <class T>
Contender cusparse_sell_peer(Resident<T>& on, SellArrays<T>& arrays);
template <class T>
std::vector<Contender> cusparse_block_peers(ResidentBlocks<T>& on);
template <class T>
Contender mkl_block_peer(ResidentBlocks<T>& on, bool optimised);

/// Every peer that this build has for CSR on the device.
template <class T>
std::vector<Contender> csr_peers(Resident<T>& on, [[maybe_unused]] bool with_setup) {
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) return cusparse_csr_peers(on, with_setup);
#endif
  if (on.device.kind() != DeviceKind::cpu) return {};
#if WINDROW_BENCH_MKL
  return {eigen_peer(on), mkl_peer(on, with_setup)};
#else
  return {eigen_peer(on)};
#endif
}

/// Those, after any set-up, and in every other format that might be their fastest.
template <class T>
std::vector<Contender> optimised_peers(Resident<T>& on) {
  std::vector<Contender> found = csr_peers(on, true);
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) {
    for (Contender& peer : cusparse_converted_peers(on)) found.push_back(std::move(peer));
  }
#endif
  return found;
}

/// Those in whose products set-up is counted: cuSPARSE's CSR at its best, or MKL without its own
/// set-up, or else Eigen.
template <class T>
std::vector<Contender> yardstick_peers(Resident<T>& on) {
#if WINDROW_BENCH_MKL
  if (on.device.kind() == DeviceKind::cpu) return {mkl_peer(on, false)};
#endif
  return csr_peers(on, true);
}

/// No CPU peer takes SELL, so there it races plain CSR.
template <class T>
std::vector<Contender> sell_peers(Resident<T>& on, [[maybe_unused]] SellArrays<T>& arrays) {
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) return {cusparse_sell_peer(on, arrays)};
#endif
  return csr_peers(on, false);
}

/// The peers take only square blocks.
template <class T>
std::vector<Contender> block_peers(ResidentBlocks<T>& on) {
  if (on.block.rows != on.block.cols) return {};
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) return cusparse_block_peers(on);
#endif
#if WINDROW_BENCH_MKL
  if (on.device.kind() == DeviceKind::cpu)
    return {mkl_block_peer(on, false), mkl_block_peer(on, true)};
#endif
  return {};
}

}  // namespace windrow::bench
