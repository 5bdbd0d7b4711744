#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "peers/cusparse_handle.hpp"
#include "peers/peer_formats.hpp"
#include "peers/peers.hpp"
#include "peers/several_peers.hpp"
#include "peers/solver_peers.hpp"

namespace windrow::bench {
namespace {

template <class T>
struct DeviceArrays {
  DeviceArrays(const Device& device, const HostArrays<T>& host)
      : offsets(device, host.offsets), columns(device, host.columns), values(device, host.values) {}

  Array<std::int32_t> offsets;
  Array<std::int32_t> columns;
  Array<T> values;
};

template <class T, class On = Resident<T>>
class Cusparse {
  using Descriptor = std::shared_ptr<cusparseSpMatDescr>;
  using Dense = std::shared_ptr<cusparseDnVecDescr>;
  using Arrays = std::shared_ptr<DeviceArrays<T>>;

 public:
  explicit Cusparse(On& on)
      : on_(on), handle_(make(cusparseCreate, cusparseDestroy)), x_(dense(on.x)), y_(dense(on.y)) {
    check(cusparseSetStream(handle_.get(), static_cast<cudaStream_t>(on.device.stream())));
  }

  /// From now on, its CSR and SELL products read and write these vectors.
  void use_vectors(T* x, T* y) const {
    check(cusparseDnVecSetValues(x_.get(), x));
    check(cusparseDnVecSetValues(y_.get(), y));
  }

  Contender csr(const char* name, cusparseSpMVAlg_t algorithm, bool preprocess) const {
    const Problem<T>& A = on_.problem;
    return product(
        name,
        make(cusparseCreateCsr, cusparseDestroySpMat, A.rows, A.cols, A.entries(),
             on_.offsets.data(), on_.columns.data(), on_.values.data(), index, index, base, type()),
        algorithm, preprocess, nullptr);
  }

  /// `owner` keeps the arrays alive, unless the caller does.
  Contender sell(std::int32_t* offsets, std::int32_t* columns, Array<T>& values,
                 std::int64_t height, const Arrays& owner) const {
    const Problem<T>& A = on_.problem;
    return product(
        fmt::format("cuSPARSE SELL {}", height),
        make(cusparseCreateSlicedEll, cusparseDestroySpMat, A.rows, A.cols, A.entries(),
             values.size(), height, offsets, columns, values.data(), index, index, base, type()),
        CUSPARSE_SPMV_SELL_ALG1, false, owner);
  }

  /// `arrays` has offsets, columns and values; `owner` keeps it alive, unless the caller does.
  template <class Bsr>
  Contender bsr(Bsr* arrays, int size, bool by_columns, const Arrays& owner) const {
    return product(
        fmt::format("cuSPARSE BSR {} {}", size, by_columns ? "columns" : "rows"),
        make(cusparseCreateBsr, cusparseDestroySpMat, on_.y.size() / size, on_.x.size() / size,
             arrays->columns.size(), size, size, arrays->offsets.data(), arrays->columns.data(),
             arrays->values.data(), index, index, base, type(),
             by_columns ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW),
        CUSPARSE_SPMV_ALG_DEFAULT, false, owner);
  }

  template <class Bsr>
  Contender bsrmv(Bsr* arrays, int size, bool by_columns, const Arrays& owner) const {
    using Native = decltype(for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
    const auto native = [](T* data) { return reinterpret_cast<Native*>(data); };
    const auto call = for_type<T>(cusparseSbsrmv, cusparseDbsrmv, cusparseCbsrmv, cusparseZbsrmv);
    const auto general = make(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    return {fmt::format("cuSPARSE bsrmv {} {}", size, by_columns ? "columns" : "rows"),
            [=, &on = on_, handle = handle_, kept = owner] {
              alignas(16) T one = 1;
              alignas(16) T zero = 0;
              check(call(
                  handle.get(), by_columns ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW,
                  plain, static_cast<int>(on.y.size() / size), static_cast<int>(on.x.size() / size),
                  static_cast<int>(arrays->columns.size()), native(&one), general.get(),
                  native(arrays->values.data()), arrays->offsets.data(), arrays->columns.data(),
                  size, native(on.x.data()), native(&zero), native(on.y.data())));
            }};
  }

 private:
  static constexpr auto index = CUSPARSE_INDEX_32I;
  static constexpr auto base = CUSPARSE_INDEX_BASE_ZERO;
  static constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static cudaDataType type() { return for_type<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F); }

  static Dense dense(Array<T>& vector) {
    return make(cusparseCreateDnVec, cusparseDestroyDnVec, vector.size(), vector.data(), type());
  }

  Contender product(const std::string& name, const Descriptor& A, cusparseSpMVAlg_t algorithm,
                    bool preprocess, const Arrays& arrays) const {
    // The three cuSPARSE calls differ in their last argument alone.
    const auto call = [A, algorithm, arrays, handle = handle_, x = x_, y = y_](auto function,
                                                                               auto last) {
      alignas(16) const T one = 1;
      alignas(16) const T zero = 0;
      check(function(handle.get(), plain, &one, A.get(), x.get(), &zero, y.get(), type(), algorithm,
                     last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const auto buffer = std::make_shared<Array<char>>(on_.device, static_cast<std::int64_t>(bytes));
    if (preprocess) call(cusparseSpMV_preprocess, buffer->data());
    return {name, [call, buffer] { call(cusparseSpMV, buffer->data()); }};
  }

  On& on_;
  std::shared_ptr<cusparseContext> handle_;
  Dense x_;
  Dense y_;
};

template <class T>
std::vector<Contender> csr_products(const Cusparse<T>& library, bool preprocessed) {
  return {library.csr("cuSPARSE CSR alg1", CUSPARSE_SPMV_CSR_ALG1, preprocessed),
          library.csr("cuSPARSE CSR alg2", CUSPARSE_SPMV_CSR_ALG2, preprocessed)};
}

template <class T>
std::vector<Contender> sell_products(const Cusparse<T>& library, const Resident<T>& on) {
  std::vector<Contender> found;
  for (const int height : {32, 64}) {
    if (const auto sell = host_sell(on.problem, height)) {
      const auto arrays = std::make_shared<DeviceArrays<T>>(on.device, *sell);
      found.push_back(library.sell(arrays->offsets.data(), arrays->columns.data(), arrays->values,
                                   height, arrays));
    }
  }
  return found;
}

}  // namespace

template <class T>
std::vector<Contender> cusparse_csr_peers(Resident<T>& on, bool preprocessed) {
  return csr_products(Cusparse<T>(on), preprocessed);
}

template <class T>
Contender cusparse_sell_peer(Resident<T>& on, SellArrays<T>& arrays) {
  return Cusparse<T>(on).sell(arrays.slice_offsets.data(), arrays.columns.data(), arrays.values,
                              arrays.slice_height, nullptr);
}

template <class T>
std::vector<Contender> cusparse_converted_peers(Resident<T>& on) {
  const Cusparse<T> library(on);
  std::vector<Contender> found = sell_products(library, on);
  for (int size = 2; size <= 6; ++size) {
    auto bsr = host_bsr_pattern(on.problem, size);
    if (!bsr) continue;
    for (const bool by_columns : {false, true}) {
      fill_bsr(on.problem, size, by_columns, *bsr);
      const auto arrays = std::make_shared<DeviceArrays<T>>(on.device, *bsr);
      found.push_back(library.bsr(arrays.get(), size, by_columns, arrays));
      found.push_back(library.bsrmv(arrays.get(), size, by_columns, arrays));
    }
  }
  return found;
}

template <class T>
std::vector<Contender> cusparse_block_peers(ResidentBlocks<T>& on) {
  const Cusparse<T, ResidentBlocks<T>> library(on);
  const auto size = static_cast<int>(on.block.rows);
  const bool by_columns = on.block.order == StorageOrder::by_columns;
  return {library.bsr(&on, size, by_columns, nullptr),
          library.bsrmv(&on, size, by_columns, nullptr)};
}

std::vector<PeerProduct> cusparse_products(Resident<double>& on) {
  const Cusparse<double> library(on);
  std::vector<PeerProduct> found;
  for (const auto& family : {csr_products(library, true), sell_products(library, on)}) {
    for (const Contender& format : family) {
      found.push_back({format.name, [library, call = format.call](double* x, double* y) {
                         library.use_vectors(x, y);
                         call();
                       }});
    }
  }
  return found;
}

std::vector<Contender> cusparse_dense_peers(Resident<double>& on, const DenseOperands& dense) {
  const auto handle = make(cusparseCreate, cusparseDestroy);
  check(cusparseSetStream(handle.get(), static_cast<cudaStream_t>(on.device.stream())));
  const auto describe = [](const DenseView<double>& view) {
    const bool by_rows = view.order == StorageOrder::by_rows;
    return make(cusparseCreateDnMat, cusparseDestroyDnMat, view.rows, view.cols,
                by_rows ? view.cols : view.rows, view.values.data(), CUDA_R_64F,
                by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
  };
  std::vector<Contender> peers;
  for (const auto algorithm :
       {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}) {
    const auto A =
        make(cusparseCreateCsr, cusparseDestroySpMat, on.problem.rows, on.problem.cols,
             on.problem.entries(), on.offsets.data(), on.columns.data(), on.values.data(),
             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    const auto call = [=, X = describe(dense.X), Y = describe(dense.Y)](auto function, auto last) {
      const double one = 1;
      const double zero = 0;
      constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
      check(function(handle.get(), plain, plain, &one, A.get(), X.get(), &zero, Y.get(), CUDA_R_64F,
                     algorithm, last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMM_bufferSize, &bytes);
    const auto buffer = std::make_shared<Array<char>>(on.device, static_cast<std::int64_t>(bytes));
    call(cusparseSpMM_preprocess, buffer->data());
    peers.push_back({fmt::format("cuSPARSE SpMM alg{}", peers.size() + 1),
                     [call, buffer] { call(cusparseSpMM, buffer->data()); }});
  }
  return peers;
}

#define WINDROW_INSTANTIATE(T)                                              \
  template std::vector<Contender> cusparse_block_peers(ResidentBlocks<T>&); \
  template std::vector<Contender> cusparse_csr_peers(Resident<T>&, bool);   \
  template Contender cusparse_sell_peer(Resident<T>&, SellArrays<T>&);      \
  template std::vector<Contender> cusparse_converted_peers(Resident<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
