#include <nvector/nvector_openmp.h>

#include <cmath>
#include <memory>
#include <stdexcept>

#include "suites/vector_cases.hpp"

namespace windrow::bench {
namespace {

/// SUNDIALS's OpenMP vectors, with their fused operations on, around the same memory.
class OpenMpVectors {
 public:
  explicit OpenMpVectors(VectorSet<double>& on) : on_(on) {
    if (SUNContext_Create({}, &context_) != 0) throw std::runtime_error("SUNDIALS has no context");
    X_ = wrap(on.X);
    Y_ = wrap(on.Y);
    Z_ = wrap(on.Z);
    for (int k = 0; k < grid_rows; ++k) {
      y_rows_[k] = &Y_[k * list_size];
      z_rows_[k] = &Z_[k * list_size];
    }
  }
  OpenMpVectors(const OpenMpVectors&) = delete;
  OpenMpVectors& operator=(const OpenMpVectors&) = delete;

  ~OpenMpVectors() {
    for (const auto* list : {&X_, &Y_, &Z_}) {
      for (N_Vector vector : *list) N_VDestroy(vector);
    }
    SUNContext_Free(&context_);
  }

  void run(VectorOperation operation) {
    double* c = on_.c.data();
    double* results = on_.results.data();
    N_Vector single = Y_[on_.single];
    switch (operation) {
      case VectorOperation::linear_combination:
        N_VLinearCombination(list_size, c, X_.data(), Z_[0]);
        break;
      case VectorOperation::scale_add_multi:
        N_VScaleAddMulti(list_size, c, single, Y_.data(), Z_.data());
        break;
      case VectorOperation::dot_multi:
        N_VDotProdMulti(list_size, single, X_.data(), results);
        break;
      case VectorOperation::linear_sum_each:
        N_VLinearSumVectorArray(list_size, c[0], X_.data(), c[1], Y_.data(), Z_.data());
        break;
      case VectorOperation::scale_each:
        N_VScaleVectorArray(list_size, c, X_.data(), Z_.data());
        break;
      case VectorOperation::fill_each:
        N_VConstVectorArray(list_size, c[0], Z_.data());
        break;
      case VectorOperation::wrms_norms:
        N_VWrmsNormVectorArray(list_size, X_.data(), Y_.data(), results);
        break;
      case VectorOperation::masked_wrms_norms:
        N_VWrmsNormMaskVectorArray(list_size, X_.data(), Y_.data(), single, results);
        break;
      case VectorOperation::scale_add_multi_each:
        N_VScaleAddMultiVectorArray(list_size, grid_rows, c, X_.data(), y_rows_.data(),
                                    z_rows_.data());
        break;
      case VectorOperation::linear_combination_each:
        N_VLinearCombinationVectorArray(list_size, grid_rows, c, y_rows_.data(), Z_.data());
        break;
      case VectorOperation::linear_sum:
        N_VLinearSum(c[0], X_[0], c[1], Y_[0], Z_[0]);
        break;
      case VectorOperation::dot:
        *results = N_VDotProd(single, X_[0]);
        break;
      case VectorOperation::norm:
        *results = std::sqrt(N_VDotProd(X_[0], X_[0]));
        break;
    }
  }

 private:
  std::vector<N_Vector> wrap(std::vector<Array<double>>& arrays) const {
    std::vector<N_Vector> vectors;
    for (Array<double>& array : arrays) {
      vectors.push_back(N_VMake_OpenMP(static_cast<sunindextype>(array.size()), array.data(),
                                       on_.device.threads(), context_));
      N_VEnableFusedOps_OpenMP(vectors.back(), SUNTRUE);
    }
    return vectors;
  }

  VectorSet<double>& on_;
  SUNContext context_ = nullptr;
  std::vector<N_Vector> X_;
  std::vector<N_Vector> Y_;
  std::vector<N_Vector> Z_;
  std::array<N_Vector*, grid_rows> y_rows_{};
  std::array<N_Vector*, grid_rows> z_rows_{};
};

}  // namespace

Contender sundials_peer(VectorSet<double>& on, VectorOperation operation) {
  return {"SUNDIALS OpenMP",
          [operation, vectors = std::make_shared<OpenMpVectors>(on)] { vectors->run(operation); }};
}

}  // namespace windrow::bench
