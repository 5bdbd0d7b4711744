#pragma once

// The set-up code, written once, over either device's primitives.

#include "solve/accurate_residual.hpp"
#include "solve/backend.hpp"
#include "solve/gather_blocks.hpp"
#include "solve/invert_blocks.hpp"

namespace windrow::solve {

template <class Executor, class N>
class BackendOver final : public Backend<N> {
 public:
  void for_each(const Device& device, std::int64_t count,
                const Elementwise<N>& map) const override {
    std::visit([&](const auto& body) { Executor(device).for_each(count, body); }, map);
  }

  void report(const Device& device, const LaidOut& A, const RowReport<N>& out) const override {
    const Executor exec(device);
    if constexpr (is_complex<N>) {
      if (A.are_pairs && A.are_floats) return report_on_layout<Complex<float>>(exec, A, out);
      if (A.are_pairs) return report_on_layout<N>(exec, A, out);
    }
    if (A.are_floats) return report_on_layout<float>(exec, A, out);
    report_on_layout<RealOf<N>>(exec, A, out);
  }
  void report(const Device& device, const ViewRows<N>& A, const RowReport<N>& out) const override {
    std::visit([&](const auto& rows) { report_on_view(Executor(device), rows, out); }, A);
  }

  void gather(const Device& device, const sparse::Layout& layout,
              const sparse::StoredValues& values, const DiagonalBlocks<N>& out) const override {
    gather_from_layout(Executor(device), layout, values, out);
  }
  void gather(const Device& device, const ViewRows<N>& A,
              const DiagonalBlocks<N>& out) const override {
    std::visit([&](const auto& rows) { gather_from_view(Executor(device), rows, out); }, A);
  }

  std::int64_t invert(const Device& device, const DiagonalBlocks<N>& blocks, N* inverses,
                      std::uint8_t* pivots) const override {
    return invert_blocks(Executor(device), blocks, inverses, pivots);
  }

  void widen(const Device& device, std::int64_t count, const void* parts, bool are_floats,
             bool are_pairs, N* out) const override {
    widen_parts(Executor(device), count, parts, are_floats, are_pairs, out);
  }
};

}  // namespace windrow::solve
