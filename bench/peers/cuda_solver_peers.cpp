// CG and GMRES as a user composes them from cuSPARSE and cuBLAS calls.

#include <array>
#include <cmath>

#include "peers/cg_scalars.hpp"
#include "peers/cublas_handle.hpp"
#include "peers/solver_peers.hpp"

namespace windrow::bench {
namespace {

using bench::check;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
  }
}

/// The cuBLAS calls on vectors of n doubles.
class Blas {
 public:
  Blas(const Resident<double>& on, cublasPointerMode_t scalars)
      : n_(on.problem.rows),
        stream_(static_cast<cudaStream_t>(on.device.stream())),
        workspace_(on.device, workspace_bytes, uninitialized),
        handle_(open_handle(on.device)) {
    check(cublasSetPointerMode(handle_.get(), scalars));
    // Without a workspace of its own, a captured call would allocate on every replay.
    check(cublasSetWorkspace(handle_.get(), workspace_.data(), workspace_bytes));
    while (n_ % folded_rows_ != 0) --folded_rows_;
  }

  std::int64_t n() const { return n_; }
  cudaStream_t stream() const { return stream_; }

  void zero(double* x) const { check(cudaMemsetAsync(x, 0, n_ * sizeof(double), stream_)); }
  void copy(const double* x, double* y) const { check(cublasDcopy(handle_.get(), n_, x, 1, y, 1)); }
  void scal(const double* a, double* x) const { check(cublasDscal(handle_.get(), n_, a, x, 1)); }

  void nrm2(const double* x, double* result) const {
    check(cublasDnrm2(handle_.get(), n_, x, 1, result));
  }

  void dot(const double* x, const double* y, double* result) const {
    check(cublasDdot(handle_.get(), n_, x, 1, y, 1, result));
  }

  /// y += a x, for so many vectors that lie end to end.
  void axpy(const double* a, const double* x, double* y, int vectors = 1) const {
    check(cublasDaxpy(handle_.get(), vectors * n_, a, x, 1, y, 1));
  }

  /// y = a x + b y, on vectors folded into matrices: as one column, they take three times as long.
  void geam(const double* a, const double* x, const double* b, double* y) const {
    const int rows = folded_rows_;
    check(cublasDgeam(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, rows, n_ / rows, a, x, rows, b, y,
                      rows, y, rows));
  }

  /// y = a op(V) x + b y, for the first `columns` of V. It needs scalars on the host.
  void gemv(cublasOperation_t op, double a, const double* V, int columns, const double* x, double b,
            double* y) const {
    check(cublasDgemv(handle_.get(), op, n_, columns, &a, V, n_, x, 1, &b, y, 1));
  }

 private:
  static constexpr std::int64_t workspace_bytes = 32 << 20;  // What NVIDIA advises for an H100.

  int n_;
  int folded_rows_ = 2048;
  cudaStream_t stream_;
  Array<char> workspace_;
  std::shared_ptr<cublasContext> handle_;
};

/// Seven calls and two waits an iteration.
class UsualCg {
 public:
  explicit UsualCg(Resident<double>& on)
      : on_(on), blas_(on, CUBLAS_POINTER_MODE_HOST), vectors_(on.device, 3 * blas_.n()) {}

  void solve(const PeerProduct& A) {
    double* const x = on_.y.data();
    double* const r = vectors_.data();
    double* const p = r + blas_.n();
    double* const Ap = p + blas_.n();
    const auto dot = [&](const double* u, const double* v) {
      double result = 0;
      blas_.dot(u, v, &result);
      return result;
    };
    const auto axpy = [&](double a, const double* u, double* v) { blas_.axpy(&a, u, v); };

    blas_.zero(x);
    blas_.copy(on_.x.data(), r);
    blas_.copy(r, p);
    double rr = dot(r, r);
    for (int i = 0; i < timed_iterations; ++i) {
      A.apply(p, Ap);
      const double alpha = rr / dot(p, Ap);
      axpy(alpha, p, x);
      axpy(-alpha, Ap, r);
      const double next_rr = dot(r, r);
      const double beta = next_rr / std::exchange(rr, next_rr);
      blas_.scal(&beta, p);
      axpy(1, r, p);
    }
  }

 private:
  Resident<double>& on_;
  Blas blas_;
  Array<double> vectors_;
};

/// The fewest calls, and no waits. It holds −x next to r, and p next to A p, so that one axpy
/// updates both.
class DeviceCg {
 public:
  explicit DeviceCg(Resident<double>& on)
      : on_(on),
        blas_(on, CUBLAS_POINTER_MODE_DEVICE),
        vectors_(on.device, 4 * blas_.n()),
        scalars_(on.device, std::vector<CgScalars>(1)) {}

  void queue_solve(const PeerProduct& A) {
    double* const minus_x = vectors_.data();
    double* const r = minus_x + blas_.n();
    double* const p = r + blas_.n();
    double* const Ap = p + blas_.n();
    CgScalars* const s = scalars_.data();

    blas_.zero(minus_x);
    blas_.copy(on_.x.data(), r);
    blas_.copy(r, p);
    blas_.dot(r, r, &s->rr);
    for (int i = 0; i < timed_iterations; ++i) {
      A.apply(p, Ap);
      blas_.dot(p, Ap, &s->pAp);
      queue_alpha(s, blas_.stream());
      blas_.axpy(&s->minus_alpha, p, minus_x, 2);
      blas_.dot(r, r, &s->next_rr);
      queue_beta(s, blas_.stream());
      blas_.geam(&s->one, r, &s->beta, p);
    }
    blas_.copy(minus_x, on_.y.data());
    blas_.scal(&s->minus_one, on_.y.data());
  }

 private:
  Resident<double>& on_;
  Blas blas_;
  Array<double> vectors_;
  Array<CgScalars> scalars_;
};

/// Returns a call that replays from a graph whatever `work` queues on the device's stream.
std::function<void()> captured(const Device& device, const std::function<void()>& work) {
  auto* const stream = static_cast<cudaStream_t>(device.stream());
  work();  // A first call may load kernels and allocate.
  check(cudaGetLastError());
  device.synchronize();

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  work();
  check(cudaStreamEndCapture(stream, &graph));
  const std::shared_ptr<CUgraph_st> graph_owner(graph, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  // `work` owns the memory that the graph uses.
  return [work, stream, ready = std::shared_ptr<CUgraphExec_st>(executable, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(ready.get(), stream));
  };
}

/// The small least-squares problem of one GMRES cycle, kept triangular by Givens rotations.
class LeastSquares {
 public:
  using Column = std::array<double, gmres_restart + 1>;

  explicit LeastSquares(double residual) : rhs_{residual} {}

  void append(Column h) {
    const int j = size_++;
    for (int i = 0; i < j; ++i) rotate(i, h);
    const double length = std::hypot(h[j], h[j + 1]);
    cosines_[j] = h[j] / length;
    sines_[j] = h[j + 1] / length;
    rotate(j, h);
    rotate(j, rhs_);
    columns_[j] = h;
  }

  void solve(double* y) const {
    for (int i = size_ - 1; i >= 0; --i) {
      y[i] = rhs_[i];
      for (int j = i + 1; j < size_; ++j) y[i] -= columns_[j][i] * y[j];
      y[i] /= columns_[i][i];
    }
  }

 private:
  void rotate(int i, Column& v) const {
    const double upper = cosines_[i] * v[i] + sines_[i] * v[i + 1];
    v[i + 1] = cosines_[i] * v[i + 1] - sines_[i] * v[i];
    v[i] = upper;
  }

  int size_ = 0;
  Column rhs_;
  Column cosines_{};
  Column sines_{};
  std::array<Column, gmres_restart> columns_{};
};

/// Classical Gram-Schmidt twice, in four gemv calls, with one wait an iteration.
class Gmres {
 public:
  explicit Gmres(Resident<double>& on)
      : on_(on),
        blas_(on, CUBLAS_POINTER_MODE_HOST),
        basis_(on.device, (gmres_restart + 1) * blas_.n()),
        weights_(on.device, weight_count) {
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, weight_count * sizeof(double)));
    host_weights_.reset(static_cast<double*>(pinned), cudaFreeHost);
  }

  void solve(const PeerProduct& A) {
    blas_.zero(on_.y.data());
    for (int done = 0; done < timed_iterations; done += gmres_restart) {
      cycle(A, std::min(gmres_restart, timed_iterations - done));
    }
  }

 private:
  static constexpr int weight_count = 2 * gmres_restart;  // For both passes.

  double* v(int j) { return basis_.data() + j * blas_.n(); }

  void cycle(const PeerProduct& A, int steps) {
    double* const x = on_.y.data();
    const double minus_one = -1;
    A.apply(x, v(0));
    blas_.axpy(&minus_one, on_.x.data(), v(0));
    LeastSquares small(normalise(v(0), -1));
    for (int j = 0; j < steps; ++j) {
      A.apply(v(j), v(j + 1));
      small.append(orthonormalise(j + 1));
    }
    small.solve(host_weights_.get());
    copy_weights(host_weights_.get(), weights_.data());
    blas_.gemv(CUBLAS_OP_N, 1, v(0), steps, weights_.data(), 1, x);
  }

  /// Makes v(k) orthonormal to those before it, and returns its column of the Hessenberg matrix.
  LeastSquares::Column orthonormalise(int k) {
    for (double* const pass : {weights_.data(), weights_.data() + gmres_restart}) {
      blas_.gemv(CUBLAS_OP_T, 1, v(0), k, v(k), 0, pass);
      blas_.gemv(CUBLAS_OP_N, -1, v(0), k, pass, 1, v(k));
    }
    double* const passes = host_weights_.get();
    copy_weights(weights_.data(), passes);
    LeastSquares::Column h{};
    h[k] = normalise(v(k), 1);  // The wait for the norm is that for the copy too.
    for (int i = 0; i < k; ++i) h[i] = passes[i] + passes[gmres_restart + i];
    return h;
  }

  /// Divides w by its norm times `sign`, and returns the norm.
  double normalise(double* w, double sign) const {
    double length = 0;
    blas_.nrm2(w, &length);
    const double factor = sign / length;
    blas_.scal(&factor, w);
    return length;
  }

  void copy_weights(const double* from, double* to) const {
    check(cudaMemcpyAsync(to, from, weight_count * sizeof(double), cudaMemcpyDefault,
                          blas_.stream()));
  }

  Resident<double>& on_;
  Blas blas_;
  Array<double> basis_;
  Array<double> weights_;
  std::shared_ptr<double> host_weights_;
};

}  // namespace

std::vector<Contender> cuda_cg_peers(Resident<double>& on,
                                     const std::vector<PeerProduct>& formats) {
  const auto usual = std::make_shared<UsualCg>(on);
  std::vector<Contender> found{
      {formats[0].name + ", host scalars", [usual, A = formats[0]] { usual->solve(A); }}};
  const auto best = std::make_shared<DeviceCg>(on);
  for (const PeerProduct& A : formats) {
    found.push_back({A.name + ", graph", captured(on.device, [best, A] { best->queue_solve(A); })});
  }
  return found;
}

std::vector<Contender> cuda_gmres_peers(Resident<double>& on,
                                        const std::vector<PeerProduct>& formats) {
  const auto gmres = std::make_shared<Gmres>(on);
  std::vector<Contender> found;
  found.reserve(formats.size());
  for (const PeerProduct& A : formats) {
    found.push_back({A.name + ", gemv", [gmres, A] { gmres->solve(A); }});
  }
  return found;
}

}  // namespace windrow::bench
