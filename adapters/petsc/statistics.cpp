#include "statistics.hpp"

#include <iomanip>
#include <sstream>

#include "failure.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "petsc_gpu.hpp"
#include "placement.hpp"
#include "seqaij.hpp"

namespace windrow::petsc {
namespace {

bool can_multiply(Mat A) {
  // PETSc builds its own types for GPUs on top of whatever subclass the options ask for.
  if (!multiplies_in_windrow(A) || has_type(A, seqaij_on_gpu)) return false;
  MatFactorType factor = MAT_FACTOR_NONE;
  PetscBool is_assembled = PETSC_FALSE;
  check(MatGetFactorType(A, &factor));
  check(MatAssembled(A, &is_assembled));
  if (factor != MAT_FACTOR_NONE || is_assembled == PETSC_FALSE) return false;

  // A matrix with MAT_STRUCTURE_ONLY has none.
  const PetscScalar* values = nullptr;
  check(MatSeqAIJGetArrayRead(A, &values));
  const bool has_values = values != nullptr;
  check(MatSeqAIJRestoreArrayRead(A, &values));
  return has_values;
}

template <class... Parts>
std::string line_of(const Parts&... parts) {
  std::ostringstream line;
  line << std::fixed << std::setprecision(2);
  (line << ... << parts);
  return line.str();
}

std::string rows_by_encoding(const Matrix<PetscScalar>& matrix) {
  std::string list;
  for (const EncodingShare& share : encodings(placement().device, matrix).shares) {
    list += line_of(list.empty() ? "" : "; ", share.rows, " as ", share.name);
  }
  return list;
}

}  // namespace

Detail detail_wanted(PetscViewer viewer) {
  PetscViewerFormat format = PETSC_VIEWER_DEFAULT;
  check(PetscViewerGetFormat(viewer, &format));
  if (!is_text(viewer)) return Detail::none;
  if (format == PETSC_VIEWER_ASCII_INFO) return Detail::summary;
  return format == PETSC_VIEWER_ASCII_INFO_DETAIL ? Detail::every_rank : Detail::none;
}

std::vector<std::string> describe_layout(Mat A) {
  if (!can_multiply(A)) return {};
  const Device& device = placement().device;
  const Mirror& mirror = Mirror::of(A);
  const Matrix<PetscScalar>& matrix = mirror.matrix();
  const MatrixStatistics found = matrix.statistics();
  std::vector<std::string> lines{
      line_of("Windrow on ", device.name(), " (", device.description(), ")"),
      line_of("  entries: ", found.entries, ", longest row: ", found.longest_row,
              ", slices: ", found.layout.slices, ", fill: ", found.fill),
      line_of("  bytes an entry: ", found.bytes_per_entry, ", bytes held: ", found.layout_bytes,
              ", and for the transpose: ", found.transposed_bytes),
      line_of("  rows: ", rows_by_encoding(matrix)),
      line_of("  kernels: ", found.kernels),
  };
  if (placement().is_gpu()) lines.push_back(line_of("  bytes uploaded: ", mirror.uploaded_bytes()));
  return lines;
}

}  // namespace windrow::petsc
