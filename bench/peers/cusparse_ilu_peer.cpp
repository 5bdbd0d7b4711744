#include <array>

#include "peers/cusparse_handle.hpp"
#include "peers/ilu_peer.hpp"

namespace windrow::bench {
namespace {

/// Its buffers are allocated in the first run, and kept for the timed ones.
class Csrilu02 {
 public:
  explicit Csrilu02(Resident<double>& on)
      : on_(on),
        rows_(on.problem.rows),
        entries_(static_cast<int>(on.problem.entries())),
        factors_(on.device, on.values),
        between_(on.device, rows_),
        vectors_{dense(on.x), dense(between_), dense(on.y)} {
    check(cusparseSetStream(handle_.get(), static_cast<cudaStream_t>(on.device.stream())));
  }

  /// It works in place, so it starts with a copy of A's values.
  void analyse_and_factor() {
    factors_.copy_from(on_.values);
    const auto info = make(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
    int bytes = 0;
    check(cusparseDcsrilu02_bufferSize(handle_.get(), rows_, entries_, general_.get(),
                                       factors_.data(), on_.offsets.data(), on_.columns.data(),
                                       info.get(), &bytes));
    if (buffer_.size() == 0) buffer_ = {on_.device, bytes, uninitialized};
    const auto run = [&](auto step) {
      check(step(handle_.get(), rows_, entries_, general_.get(), factors_.data(),
                 on_.offsets.data(), on_.columns.data(), info.get(),
                 CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.data()));
    };
    run(cusparseDcsrilu02_analysis);
    run(cusparseDcsrilu02);
    on_.device.synchronize();  // Its kernels may still use `info`.
  }

  void analyse_solves() {
    for (int i = 0; i < 2; ++i) {
      Solve& solve = solves_.at(i);
      solve.matrix =
          make(cusparseCreateCsr, cusparseDestroySpMat, rows_, rows_, entries_, on_.offsets.data(),
               on_.columns.data(), factors_.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
      cusparseFillMode_t fill = i == 0 ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
      cusparseDiagType_t diagonal = i == 0 ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
      check(cusparseSpMatSetAttribute(solve.matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill,
                                      sizeof(fill)));
      check(cusparseSpMatSetAttribute(solve.matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                      sizeof(diagonal)));
      solve.analysis = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
      std::size_t bytes = 0;
      call(cusparseSpSV_bufferSize, i, &bytes);
      if (solve.buffer.size() == 0)
        solve.buffer = {on_.device, static_cast<std::int64_t>(bytes), uninitialized};
      call(cusparseSpSV_analysis, i, solve.buffer.data());
    }
  }

  void apply() const {
    for (int i = 0; i < 2; ++i) call(cusparseSpSV_solve, i);
  }

 private:
  struct Solve {
    std::shared_ptr<cusparseSpMatDescr> matrix;
    std::shared_ptr<cusparseSpSVDescr> analysis;
    Array<char> buffer;
  };

  std::shared_ptr<cusparseDnVecDescr> dense(Array<double>& vector) const {
    return make(cusparseCreateDnVec, cusparseDestroyDnVec, rows_, vector.data(), CUDA_R_64F);
  }

  template <class Function, class... More>
  void call(Function function, int i, More... more) const {
    const double one = 1;
    check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                   solves_.at(i).matrix.get(), vectors_.at(i).get(), vectors_.at(i + 1).get(),
                   CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, solves_.at(i).analysis.get(), more...));
  }

  Resident<double>& on_;
  int rows_;
  int entries_;
  std::shared_ptr<cusparseContext> handle_ = make(cusparseCreate, cusparseDestroy);
  std::shared_ptr<cusparseMatDescr> general_ =
      make(cusparseCreateMatDescr, cusparseDestroyMatDescr);
  Array<double> factors_;
  Array<double> between_;
  Array<char> buffer_;
  std::array<std::shared_ptr<cusparseDnVecDescr>, 3> vectors_;
  std::array<Solve, 2> solves_;
};

}  // namespace

CusparseIlu cusparse_ilu(Resident<double>& on) {
  const auto peer = std::make_shared<Csrilu02>(on);
  return {[=] { peer->analyse_and_factor(); }, [=] { peer->analyse_solves(); },
          [=] { peer->apply(); }};
}

}  // namespace windrow::bench
