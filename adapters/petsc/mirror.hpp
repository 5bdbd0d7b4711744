#pragma once

#include <petscmat.h>

#include <cstdint>
#include <optional>

#include "operand.hpp"
#include "windrow/matrix.hpp"

namespace windrow::petsc {

/// Windrow's copy of a SeqAIJ matrix. PETSc's arrays remain the original, and the copy catches up
/// with them only when it is asked for.
class Mirror {
 public:
  /// A's mirror, up to date. A owns it.
  static Mirror& of(Mat A);
  /// Makes the next use of A's mirror, if it has one, check A's arrays. Advancing A's state would
  /// too, but would also make PETSc set up preconditioners again.
  static void doubt(Mat A);
  /// Gives the mirror a copy, on its GPU, of the values that A has now. If they are still A's when
  /// the mirror catches up, it takes those.
  static void offer(Mat A, Array<PetscScalar> values);
  /// Whether each use of a mirror would have to check all of A's arrays.
  static bool may_change_unseen(Mat A);
  /// Counts a transposed product, and says whether there have been enough to repay a second copy.
  static bool transposing_pays(Mat A);
  /// Frees A's mirror, if it has one.
  static void discard(Mat A);

  const Matrix<PetscScalar>& matrix() const { return *matrix_; }
  std::int64_t rows_with_entries() const { return rows_with_entries_; }
  std::int64_t uploaded_bytes() const { return uploaded_bytes_; }
  Staging& staging() { return staging_; }

 private:
  /// What shows nearly every change, at next to no cost.
  struct Stamp {
    Mat owner = nullptr;  ///< MatHeaderReplace hands a mirror on, with a state that may match.
    PetscObjectState state = 0;
    bool program_can_write = false;
    std::uint64_t hash_of_sample = 0;

    bool operator==(const Stamp&) const = default;
  };

  struct Offer {
    Array<PetscScalar> values;
    std::uint64_t hash = 0;
  };

  static Mirror& kept_by(Mat A);
  void catch_up(Mat A);
  void copy_within_gpu(Mat A, const CsrView<PetscScalar>& csr, bool is_same_pattern);
  void copy_changes(Mat A, CsrView<PetscScalar> csr);
  void analyse(const CsrView<PetscScalar>& csr);
  void log_upload(std::size_t bytes);

  std::optional<Matrix<PetscScalar>> matrix_;
  std::optional<Stamp> stamp_;  ///< At the last check, unless the arrays may have changed since.
  std::optional<Offer> offer_;
  std::uint64_t solve_of_last_check_ = 0;
  std::optional<std::uint64_t> hash_of_pattern_;  ///< PETSc's nonzero state would miss a MatLoad.
  std::uint64_t hash_of_values_ = 0;
  std::int64_t rows_with_entries_ = 0;
  std::int64_t transposed_products_ = 0;
  std::int64_t uploaded_bytes_ = 0;
  Staging staging_;
};

}  // namespace windrow::petsc
