#pragma once

#include "solve/bicgstab_steps.hpp"
#include "solve/cg_steps.hpp"
#include "solve/gmres_steps.hpp"
#include "solve/inspector_steps.hpp"
#include "vector/backend.hpp"

/// The steps of every method, for vector::OnCpu or vector::OnGpu.
#define WINDROW_INSTANTIATE_STEPS(On)                                                             \
  template void On::reduce(const Device&, const Work&, const solve::FindNormAndLargest<float>&);  \
  template void On::reduce(const Device&, const Work&, const solve::FindNormAndLargest<double>&); \
  WINDROW_INSTANTIATE_STEPS_FOR(On, float)                                                        \
  WINDROW_INSTANTIATE_STEPS_FOR(On, double)                                                       \
  WINDROW_INSTANTIATE_STEPS_FOR(On, Complex<float>)                                               \
  WINDROW_INSTANTIATE_STEPS_FOR(On, Complex<double>)

#define WINDROW_INSTANTIATE_STEPS_FOR(On, N)                                                  \
  template void On::reduce(const Device&, const Work&, const solve::EquilibrateByProbes<N>&); \
  template void On::map(const Device&, const Work&, const solve::cg::Turn<N>&);               \
  template void On::reduce(const Device&, const Work&, const solve::cg::Descend<N>&);         \
  WINDROW_INSTANTIATE_DOTS(On, N, solve::cg::FindAlpha)                                       \
  WINDROW_INSTANTIATE_DOTS(On, N, solve::cg::FindBeta)                                        \
  template void On::map(const Device&, const Work&, const solve::bicgstab::Turn<N>&);         \
  template void On::map(const Device&, const Work&, const solve::bicgstab::HalfStep<N>&);     \
  template void On::reduce(const Device&, const Work&, const solve::bicgstab::Descend<N>&);   \
  WINDROW_INSTANTIATE_DOTS(On, N, solve::bicgstab::FindAlpha)                                 \
  WINDROW_INSTANTIATE_DOTS(On, N, solve::bicgstab::FindOmega)                                 \
  template void On::map(const Device&, const Work&, const solve::gmres::Normalise<N>&);       \
  template void On::reduce(const Device&, const Work&, const solve::gmres::Project<N>&);      \
  template void On::reduce(const Device&, const Work&, const solve::gmres::Reproject<N>&);    \
  template void On::reduce(const Device&, const Work&, const solve::gmres::Extend<N>&);

#define WINDROW_INSTANTIATE_DOTS(On, N, Then)                                           \
  template void On::reduce(const Device&, const Work&, const solve::Dots<N, Then<N>>&); \
  template void On::add_tiles(const Device&, std::int64_t, DotAndSquare<N>*,            \
                              const solve::Dots<N, Then<N>>&);
