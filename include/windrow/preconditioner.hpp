#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "windrow/array.hpp"
#include "windrow/export.h"
#include "windrow/operator.hpp"

namespace windrow {

struct PreconditionerOptions {
  /// The unknowns of one node. With 0, they are the rows of the blocks that A was given in, and
  /// multigrid also looks for blocks in A's pattern.
  std::int64_t block_size = 0;
  /// For multigrid: up to 32 vectors that A nearly maps to zero, one after the other, on the host
  /// or on the Device. They are copied. Elasticity needs its `rigid_body_modes`.
  AnyVectorView near_null_space = {};
  /// Keeps multigrid's levels in the precision of the vectors, instead of single precision.
  bool full_precision = false;
  /// For `ilu`. Without one, the factors have the pattern of A. With one, A is scaled and
  /// reordered, and the factors keep all entries above this share of their pivots. With 0 they are
  /// complete.
  std::optional<double> drop_tolerance = {};
  /// The drop tolerance is raised until the factors have at most so many times the entries of A.
  std::optional<double> max_fill = {};
  /// For `ilu`. Otherwise it computes LU factors even of a matrix that looks definite.
  bool allow_cholesky = true;

  /// What the factors may hold without a `max_fill`.
  static double usual_most_entries(double entries_of_A) { return std::max(30 * entries_of_A, 2e7); }
};

/// What `ilu` has computed.
struct FactorStatistics {
  bool is_cholesky = false;  ///< M is then Hermitian and definite.
  std::int64_t block_size = 1;
  std::int64_t entries = 0;  ///< Of both triangles and the diagonal.
  std::int64_t bytes = 0;
  /// The longest chain of rows that wait for each other, in both triangles together.
  std::int64_t depth = 0;
  std::optional<double> drop_tolerance = {};  ///< The one that was used. Empty for level 0.
  std::int64_t mended_pivots = 0;             ///< They were zero, or only rounding errors.
  double shift = 0;  ///< The share by which the diagonal was enlarged, to get usable factors.
};

enum class Diagonal {
  stored,  ///< As A has it.
  unit,    ///< Ones, whatever A has.
};

/// One level of multigrid.
struct LevelStatistics {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  std::int64_t block_size = 0;
  std::int64_t bytes = 0;  ///< With the way to the next level, and what a refresh needs.
};

/// What Preconditioner::named takes: "none", "jacobi", "block-jacobi", "amg", "ilu".
WINDROW_API std::vector<std::string> preconditioner_names();

/// An approximate inverse of a matrix. Copies share one, so a Solver sees every refresh.
template <Value T>
class WINDROW_API Preconditioner {
 public:
  /// None.
  Preconditioner() = default;
  /// The caller's: `inverse` takes a residual r to z ≈ A⁻¹ r.
  explicit Preconditioner(const Operator<T>& inverse) : inverse_(inverse) {}

  /// The one of `preconditioner_names()` for A. Letters may be of either case, and _ may stand for
  /// -.
  static Preconditioner named(const Device& device, std::string_view name, const Operator<T>& A,
                              const PreconditionerOptions& options = {});
  /// The inverse of the diagonal.
  static Preconditioner jacobi(const Device& device, const Operator<T>& A);
  /// The inverses of the square blocks on the diagonal, of up to 128 rows. With a size of 0 they
  /// are as high as the blocks that A was given in.
  static Preconditioner block_jacobi(const Device& device, const Operator<T>& A,
                                     std::int64_t block_size = 0);
  /// One V-cycle of algebraic multigrid by smoothed aggregation. It is set up on `device`.
  static Preconditioner amg(const Device& device, const Operator<T>& A,
                            const PreconditionerOptions& options = {});
  /// Incomplete LU factors, or Cholesky's if A is Hermitian with a diagonal of one sign.
  static Preconditioner ilu(const Device& device, const Operator<T>& A,
                            const PreconditionerOptions& options = {});
  /// The exact inverse of one triangle of A, so that `apply` is a triangular solve.
  static Preconditioner triangular(const Device& device, const Operator<T>& A, Triangle triangle,
                                   Diagonal diagonal = Diagonal::stored);
  /// Each part works on its own range of rows, which follow each other in this order. It shares the
  /// parts, so refresh those.
  static Preconditioner block_diagonal(const std::vector<Preconditioner>& parts);

  /// z = M r, as Operator::apply. With none, z = r. It throws if there is a `singular_row`.
  void apply(const Device& device, In<T> r, Out<T> z) const;
  void apply(const Device& device, const DenseIn<T>& R, const DenseOut<T>& Z) const;
  /// The same map, which sees every refresh. It is empty for none, which has no size.
  const std::optional<Operator<T>>& as_operator() const { return inverse_; }

  /// Takes the present values of A, on the Device that built this. Until then it keeps the old
  /// ones. It does nothing to the caller's own preconditioner. Multigrid, factors of level 0 and a
  /// triangle keep their analysis, and need the same pattern.
  void refresh(const Operator<T>& A);

  /// The first row with a zero on the diagonal, or the first row of the first singular block.
  std::optional<std::int64_t> singular_row() const;

  /// Multigrid's, from the finest down. Other preconditioners have none.
  std::vector<LevelStatistics> levels() const;
  /// Those of `ilu`. Other preconditioners have none.
  std::optional<FactorStatistics> factors() const;
  /// For people: the levels or the factors, and what may keep a solve from converging.
  std::string summary() const;
  friend std::ostream& operator<<(std::ostream& out, const Preconditioner& M) {
    return out << M.summary();
  }

  // Moves copy, so that no Preconditioner is ever empty.
  Preconditioner(const Preconditioner&) = default;
  Preconditioner& operator=(const Preconditioner&) = default;
  ~Preconditioner() = default;

 private:
  std::optional<Operator<T>> inverse_;
};

namespace detail {
template <std::floating_point Real>
WINDROW_API Array<Real> rigid_body_modes(const Device& device, In<Real> coordinates,
                                         std::int64_t dimensions);
}

/// The same preconditioners, for vectors of the matrix's own type.
template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> jacobi(const Device& device, const Kind& A) {
  return Preconditioner<T>::jacobi(device, A);
}

template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> block_jacobi(const Device& device, const Kind& A, std::int64_t block_size = 0) {
  return Preconditioner<T>::block_jacobi(device, A, block_size);
}

template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> amg(const Device& device, const Kind& A,
                      const PreconditionerOptions& options = {}) {
  return Preconditioner<T>::amg(device, A, options);
}

template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> ilu(const Device& device, const Kind& A,
                      const PreconditionerOptions& options = {}) {
  return Preconditioner<T>::ilu(device, A, options);
}

template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> triangular(const Device& device, const Kind& A, Triangle triangle,
                             Diagonal diagonal = Diagonal::stored) {
  return Preconditioner<T>::triangular(device, A, triangle, diagonal);
}

template <class T, std::same_as<Preconditioner<T>>... More>
Preconditioner<T> block_diagonal(const Preconditioner<T>& first, const More&... more) {
  return Preconditioner<T>::block_diagonal({first, more...});
}

/// The motions that do not strain a body: 3 vectors in two dimensions and 6 in three, one after the
/// other. `coordinates` holds x, y and perhaps z of each node in turn, on the host or on `device`,
/// and the vectors hold their displacements in the same order.
template <class Coordinates, class Real = detail::Element<Coordinates>>
Array<Real> rigid_body_modes(const Device& device, const Coordinates& coordinates,
                             std::int64_t dimensions) {
  return detail::rigid_body_modes<Real>(device, coordinates, dimensions);
}

}  // namespace windrow
