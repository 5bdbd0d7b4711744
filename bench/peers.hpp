#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "problem.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {

/// One way to compute y = A x, set up and ready. The function owns what it needs.
struct Contender {
  std::string name;
  std::function<void()> multiply;
};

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
Contender mkl_peer(Resident<T>& on);
template <class T>
std::vector<Contender> cusparse_peers(Resident<T>& on);

/// Every peer that this build has for the device, in every format that might be its fastest.
template <class T>
std::vector<Contender> peers(Resident<T>& on) {
  std::vector<Contender> found;
  if (on.device.kind() == DeviceKind::cpu) {
    found.push_back(eigen_peer(on));
#if WINDROW_BENCH_MKL
    found.push_back(mkl_peer(on));
#endif
  }
#if WINDROW_BENCH_CUSPARSE
  if (on.device.kind() == DeviceKind::cuda) found = cusparse_peers(on);
#endif
  return found;
}

}  // namespace windrow::bench
