// Algebraic multigrid as a preconditioner. It checks the arguments, and owns the hierarchy.

#include "csr/traits.hpp"
#include "device/call.hpp"
#include "device/numerics.hpp"
#include "operator/copy_vectors.hpp"
#include "precond/amg/builder.hpp"
#include "precond/table.hpp"

namespace windrow::precond {
namespace {

template <class F>
std::int64_t bytes_in(const std::optional<Matrix<F>>& A) {
  return A ? A->statistics().layout_bytes : 0;
}

std::int64_t bytes_in(const std::optional<multigrid::Coarsening>& c) {
  if (!c) return 0;
  std::int64_t bytes = bytes_of(c->aggregates.of_node) + bytes_of(c->aggregates.parents) +
                       bytes_of(c->links) + bytes_of(c->adjoint_links);
  for (const auto* pattern : {&c->P, &c->R, &c->AP, &c->coarse, &c->adjoint, &c->Q})
    bytes += bytes_of(pattern->offsets) + bytes_of(pattern->columns);
  return bytes;
}

/// For vectors of T, with levels of F.
template <class T, class F>
class Multigrid final : public LinearMap<T> {
  using W = InDouble<T>;

 public:
  Multigrid(const Device& device, const Operator<T>& A, const PreconditionerOptions& options)
      : device_(device), rows_(A.size()) {
    const Call call(device_, "amg");
    state_of(device_).require_not_capturing("set up multigrid");
    const detail::Recycling recycling(device_);
    block_size_ =
        checked_block_size("amg", options.block_size, LinearMap<T>::of(A).block_height(), rows_);
    hierarchy_.given_modes = copy_vectors<W>(device_, "amg", "near_null_space",
                                             options.near_null_space, rows_, most_modes);
    normalise_modes();
    sparse::SortedCsr<W> entries = LinearMap<T>::of(A).copy_entries(device_, "amg");
    dispatch(device_, [&](const auto& exec) {
      hierarchy_.fingerprint = sparse::fingerprint(exec, entries.pattern);
      if (block_size_ == 0) block_size_ = sparse::find_block_size(exec, entries.pattern);
      build(exec, std::move(entries));
    });
  }

  std::int64_t rows() const override { return rows_; }
  std::int64_t cols() const override { return rows_; }
  std::int64_t revision() const override { return revision_; }
  std::optional<std::int64_t> singular_row() const override { return hierarchy_.singular_row; }
  bool is_rough() const override { return true; }
  std::string hindrance() const override { return hierarchy_.hindrance; }
  bool has_found_singular_matrix() const override { return hierarchy_.looks_singular; }

  std::optional<std::int64_t> cost() const override {
    // Four products with A, and about one more with P and R.
    std::int64_t numbers = 0;
    for (const auto& level : hierarchy_.levels) numbers += 5 * level.entries;
    return numbers;
  }
  int launches() const override { return 6 * static_cast<int>(hierarchy_.levels.size()); }

  void apply(const Device& device, In<T> r, Out<T> z) const override {
    if (rows_ == 0) return;
    if (checks_numerics(device)) require_finite(device, "amg", "r", as_numbers(r.data()), rows_);
    dispatch(device, [&](const auto& exec) {
      hierarchy_.apply(exec, as_numbers(r.data()), as_numbers(z.data()));
    });
  }

  bool gains_by_several() const override { return true; }
  void apply_to_several(const Device& device, int count, const Number<T>* const* r,
                        Number<T>* const* z) const override {
    if (count <= 2) return this->apply_in_turn(device, count, r, z);
    dispatch(device, [&](const auto& exec) { hierarchy_.apply_to_several(exec, count, r, z); });
  }

  void require_usable_by(const Device& user, const char* operation) const override {
    require_same_place(operation, device_, user);
    if (!is_whole_)
      fail(ErrorCode::not_prepared, operation,
           ": the preconditioner's last refresh failed; refresh it again");
  }

  void refresh(const Operator<T>& A) override {
    const Call call(device_, "refresh");
    state_of(device_).require_not_capturing("refresh multigrid");
    const detail::Recycling recycling(device_);
    sparse::SortedCsr<W> entries = LinearMap<T>::of(A).copy_entries(device_, "refresh");
    dispatch(device_, [&](const auto& exec) {
      if (sparse::fingerprint(exec, entries.pattern) != hierarchy_.fingerprint) {
        fail(ErrorCode::invalid_argument,
             "refresh: A has another pattern than the matrix that multigrid was set up for; set it "
             "up anew");
      }
      if (!is_whole_) hierarchy_.levels.clear();
      build(exec, std::move(entries));
    });
  }

  std::vector<LevelStatistics> levels() const override {
    std::vector<LevelStatistics> all;
    all.reserve(hierarchy_.levels.size());
    for (const auto& level : hierarchy_.levels) {
      all.push_back({level.rows, level.entries, level.block_size,
                     bytes_in(level.A) + bytes_in(level.P) + bytes_in(level.R) +
                         bytes_of(level.inverse) + bytes_in(level.coarsening)});
    }
    if (all.empty()) return all;
    const auto& h = hierarchy_;
    all.front().bytes += bytes_of(h.scaling) + bytes_of(h.phases) + bytes_of(h.exponents) +
                         bytes_of(h.given_modes) + bytes_of(h.blocks.offsets) +
                         bytes_of(h.blocks.columns);
    return all;
  }

 private:
  /// By powers of two, so that their elements are about 1.
  void normalise_modes() {
    Array<W>& modes = hierarchy_.given_modes;
    const std::int64_t parts = rows_ * (is_complex<T> ? 2 : 1);
    // Single vectors may be zero, as is the rotation of a line of nodes about itself.
    bool has_mode = modes.size() == 0;
    for (std::int64_t mode = 0; mode * rows_ < modes.size(); ++mode) {
      const Out<double> own(reinterpret_cast<double*>(modes.data()) + mode * parts, parts,
                            modes.memory());
      const double usual = norm(device_, own) / square_root(static_cast<double>(rows_));
      scale(device_, power_of_two(-std::min(exponent_of(usual), 1022)), own, own);
      has_mode = has_mode || usual != 0;
    }
    if (!has_mode) fail(ErrorCode::invalid_argument, "amg: near_null_space is zero");
  }

  template <class Executor>
  void build(const Executor& exec, sparse::SortedCsr<W> entries) {
    if (rows_ == 0) return;
    constexpr double precision = std::numeric_limits<RealOf<T>>::epsilon();
    is_whole_ = false;
    ++revision_;  // The smoothers' weights are arguments of kernels.
    multigrid::Builder(exec, hierarchy_, precision).build(std::move(entries), block_size_);
    hierarchy_.work_vectors(device_);
    // Another Device's stream may use it next.
    device_.synchronize();
    is_whole_ = true;
  }

  Device device_;
  std::int64_t rows_;
  int block_size_ = 0;
  multigrid::Hierarchy<F> hierarchy_;
  std::int64_t revision_ = 0;
  bool is_whole_ = true;
};

}  // namespace

template <class T>
MapHandle<T> make_amg(const Device& device, const Operator<T>& A,
                      const PreconditionerOptions& options) {
  using Narrow = std::conditional_t<is_complex<T>, std::complex<float>, float>;
  if (options.full_precision) return std::make_shared<Multigrid<T, T>>(device, A, options);
  return std::make_shared<Multigrid<T, Narrow>>(device, A, options);
}

WINDROW_COMPILE_FUNCTION(make_amg)

}  // namespace windrow::precond
