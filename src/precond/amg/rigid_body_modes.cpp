#include "core/fail.hpp"
#include "device/call.hpp"
#include "device/checks.hpp"
#include "exec/executor.hpp"
#include "precond/amg/setup.hpp"

namespace windrow {

template <std::floating_point Real>
Array<Real> detail::rigid_body_modes(const Device& device, In<Real> coordinates,
                                     std::int64_t dimensions) {
  const Argument given = argument("rigid_body_modes", "coordinates", coordinates);
  given.require_on_host_or(device);
  if (dimensions != 2 && dimensions != 3)
    fail(ErrorCode::invalid_argument, given.operation, ": there are ", dimensions,
         " dimensions, but there must be 2 or 3");
  if (given.size % dimensions != 0)
    fail(ErrorCode::invalid_argument, given.operation, ": there are ", given.size,
         " coordinates, but each node has ", dimensions);
  const Call call(device, given.operation);
  const Array<Real> points(device, coordinates);
  return dispatch(device, [&](const auto& exec) {
    return multigrid::rigid_motions(exec, points, static_cast<int>(dimensions));
  });
}

WINDROW_COMPILE(detail::rigid_body_modes<float>)
WINDROW_COMPILE(detail::rigid_body_modes<double>)

}  // namespace windrow
