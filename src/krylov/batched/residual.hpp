#pragma once

// b − A x for a crew, summed so accurately that rounding errors cannot cancel it.

#include "core/compensated_sum.hpp"
#include "krylov/batched/group.hpp"

namespace windrow::batch::WINDROW_CREWS {

/// The real part of one element of the residual, or the imaginary part.
template <bool IsImaginary, class N, class Vector>
WINDROW_HERE auto part_of_residual(const Group<N>& group, int row, Vector b, Vector x) {
  const auto turned = [](N value) {
    if constexpr (IsImaginary) return N{value.im, -value.re};
    return value;
  };
  // Apart, so that each fills vector registers.
  auto rounded = group.each([](int /*lane*/) { return 0.0; });
  auto errors = group.each([](int /*lane*/) { return 0.0; });
  for (int e = group.A.offsets[row]; e < group.A.offsets[row + 1]; ++e) {
    group.crew.in_lanes([&](int lane) {
      const N a = group.values(e, lane);
      const N factor = turned(x(group.A.columns[e], lane));
      CompensatedSum sum{rounded[lane], errors[lane]};
      sum.add_product(real_part(a), real_part(factor));
      if constexpr (is_complex<N>) sum.add_product(-a.im, factor.im);
      rounded[lane] = sum.rounded;
      errors[lane] = sum.errors;
    });
  }
  return group.each([&](int lane) {
    // The two may be huge and cancel, which must happen before b meets them.
    CompensatedSum sum{rounded[lane], 0};
    sum.add(errors[lane], 0);
    return sum.taken_from(real_part(turned(b(row, lane))));
  });
}

/// It is not finite if x is not, even where no row reads that unknown.
template <class N, class Vector>
WINDROW_HERE void find_residual(const Group<N>& group, Vector b, Vector x, Vector r) {
  group.share(0, group.A.rows, [&](int row) {
    const auto store = [&](int lane, N value) {
      r(row, lane) = fused_real(RealOf<N>{0}, x(row, lane), value);
    };
    const auto re = part_of_residual<false>(group, row, b, x);
    if constexpr (is_complex<N>) {
      const auto im = part_of_residual<true>(group, row, b, x);
      group.crew.in_lanes([&](int lane) { store(lane, {re[lane], im[lane]}); });
    } else {
      group.crew.in_lanes([&](int lane) { store(lane, re[lane]); });
    }
  });
}

}  // namespace windrow::batch::WINDROW_CREWS
