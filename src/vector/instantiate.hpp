#pragma once

#include "vector/backend.hpp"
#include "vector/maps.hpp"
#include "vector/reductions.hpp"

/// Every operation of the library, for OnCpu or OnGpu.
#define WINDROW_INSTANTIATE_OPERATIONS(On)                                  \
  WINDROW_INSTANTIATE_FOR_NUMBER(On, float)                                 \
  WINDROW_INSTANTIATE_FOR_NUMBER(On, double)                                \
  WINDROW_INSTANTIATE_FOR_NUMBER(On, Complex<float>)                        \
  WINDROW_INSTANTIATE_FOR_NUMBER(On, Complex<double>)                       \
  template void On::reduce(const Device&, const Work&, const Norm<float>&); \
  template void On::reduce(const Device&, const Work&, const Norm<double>&);

#define WINDROW_INSTANTIATE_FOR_NUMBER(On, N)                                  \
  template void On::map(const Device&, const Work&, const Fill<N>&);           \
  template void On::map(const Device&, const Work&, const Scale<N>&);          \
  template void On::map(const Device&, const Work&, const LinearSum<N>&);      \
  template void On::map(const Device&, const Work&, const Combination<N>&);    \
  template void On::map(const Device&, const Work&, const ScaleAdd<N>&);       \
  template void On::map(const Device&, const Work&, const ElementProduct<N>&); \
  template void On::reduce(const Device&, const Work&, const Dots<N>&);        \
  template void On::reduce(const Device&, const Work&, const WeightedSquares<N>&);
