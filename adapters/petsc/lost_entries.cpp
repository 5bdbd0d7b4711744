#include "lost_entries.hpp"

#include <optional>
#include <string>
#include <utility>

#include "failure.hpp"
#include "objects.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

using Moment = std::pair<PetscObjectId, PetscObjectState>;

/// The matrix that last lost entries, in the state in which its next constructor finds it.
std::optional<Moment> latest_loss;

Moment moment_of(Mat A) {
  PetscObjectId id = 0;
  check(PetscObjectGetId(as_object(A), &id));
  return {id, state_of(A)};
}

constexpr const char* types_that_keep_entries[] = {MATSEQAIJ, MATSEQAIJPERM, MATSEQAIJSELL,
                                                   MATSEQAIJCRL};

template <std::size_t type>
struct Constructor {
  static inline AnyFunction wrapped = nullptr;

  static PetscErrorCode create(Mat A) {
    return guarded([&] {
      const bool has_lost_entries = latest_loss == moment_of(A);
      call(wrapped, A);
      if (!has_lost_entries) return;
      throw Error(ErrorCode::invalid_argument,
                  std::string("setting the type to ") + types_that_keep_entries[type] +
                      " has emptied a seqaijwindrow matrix. Use MatConvert, or choose Windrow with "
                      "-mat_seqaij_type");
    });
  }

  static void wrap() {
    wrapped = replace_constructor(types_that_keep_entries[type], create);
    if constexpr (type > 0) Constructor<type - 1>::wrap();
  }
};

}  // namespace

void note_entries_before_destruction(Mat A) {
  PetscInt references = 0;
  check(PetscObjectGetReference(as_object(A), &references));
  if (references == 0) return;  // MatDestroy.
  // MatGetInfo would refuse a matrix that is not preallocated.
  MatInfo info{};
  call(get_operation(A, MATOP_GETINFO), A, MAT_LOCAL, &info);
  if (info.nz_used == 0) return;
  latest_loss = moment_of(A);
  ++latest_loss->second;
}

void report_lost_entries() { Constructor<std::size(types_that_keep_entries) - 1>::wrap(); }

}  // namespace windrow::petsc
