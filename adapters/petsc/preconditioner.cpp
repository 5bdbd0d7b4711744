#include "preconditioner.hpp"

#include <petsc/private/pcimpl.h>

#include <array>
#include <sstream>
#include <string>
#include <vector>

#include "contents.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "operand.hpp"
#include "placement.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* pc_name = "windrow";
constexpr const char* handed_down_key = "WindrowNearNullSpace";
constexpr std::array<const char*, 2> kinds{"amg", "ilu"};

struct PcData {
  PetscInt kind = 0;
  PetscReal drop_tolerance = -1;  ///< None.
  PetscBool is_single = PETSC_FALSE;
  std::vector<PetscReal> modes;  ///< From PCSetCoordinates.
  std::optional<Preconditioner<PetscScalar>> M;
  Staging staging;
};

PcData& data_of(PC pc) { return *static_cast<PcData*>(pc->data); }

/// PETSc itself sets up again only for a changed matrix.
void demand_new_set_up(PC pc) {
  data_of(pc).M.reset();
  pc->setupcalled = {};
}

PcData* data_if_ours(PC pc) {
  PetscBool is_ours = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(pc), pc_name, &is_ours));
  return is_ours == PETSC_TRUE ? &data_of(pc) : nullptr;
}

std::vector<PetscScalar> near_null_vectors(Mat A) {
  MatNullSpace space = nullptr;
  check(MatGetNearNullSpace(A, &space));
  if (space == nullptr)
    check(PetscObjectQuery(as_object(A), handed_down_key, reinterpret_cast<PetscObject*>(&space)));
  return vectors_of(space, A);
}

Preconditioner<PetscScalar> build(const PcData& data, Mat A, const Operator<PetscScalar>& entries) {
  PetscInt block_size = 1;
  check(MatGetBlockSize(A, &block_size));
  const std::vector<PetscScalar> given = near_null_vectors(A);
  PreconditionerOptions options{.block_size = block_size > 1 && block_size <= 32 ? block_size : 0,
                                .full_precision = data.is_single == PETSC_FALSE};
  options.near_null_space = given.empty() ? AnyVectorView(data.modes) : AnyVectorView(given);
  if (data.drop_tolerance >= 0) options.drop_tolerance = data.drop_tolerance;
  return Preconditioner<PetscScalar>::named(placement().device, kinds[data.kind], entries, options);
}

/// Complete factors stand for a direct solver, so a pivot that was mended counts too.
bool has_zero_pivot(const Preconditioner<PetscScalar>& M) {
  const std::optional<FactorStatistics> factors = M.factors();
  return M.singular_row() ||
         (factors && factors->drop_tolerance == 0 && factors->mended_pivots > 0);
}

PetscErrorCode set_up_preconditioner(PC pc) {
  return guarded([&] {
    require_one_rank(as_object(pc),
                     "-pc_type windrow works on one rank; on several, use "
                     "-pc_type bjacobi or asm, with -sub_pc_type windrow");
    PcData& data = data_of(pc);
    const Owned<Mat> plain = as_sequential_aij(pc->pmat);
    // If the matrix has to be uploaded, that copy serves the products too.
    const Operator<PetscScalar> entries =
        placement().is_gpu() && !is_on_gpu(plain.get())
            ? Operator<PetscScalar>(Mirror::of(plain.get()).matrix())
            : Operator<PetscScalar>(csr_of(plain.get()));
    std::optional<Preconditioner<PetscScalar>> old = std::exchange(data.M, {});
    if (pc->flag != SAME_NONZERO_PATTERN) old.reset();
    pc->failedreason = PC_NOERROR;
    try {
      placement().run_in_order([&] {
        if (old) old->refresh(entries);
        data.M = old ? *old : build(data, pc->pmat, entries);
      });
      if (!has_zero_pivot(*data.M)) return;
      if (pc->erroriffailure == PETSC_TRUE)
        throw Error(ErrorCode::invalid_matrix, "-pc_type windrow has met a zero pivot");
      pc->failedreason = PC_FACTOR_NUMERIC_ZEROPIVOT;
    } catch (const Error& error) {
      // A time stepper can recover from bad values.
      const bool is_of_values =
          error.code() == ErrorCode::not_finite || error.code() == ErrorCode::invalid_matrix;
      if (!is_of_values || pc->erroriffailure == PETSC_TRUE) throw;
      pc->failedreason = PC_FACTOR_OTHER;
    }
  });
}

PetscErrorCode apply_preconditioner(PC pc, Vec r, Vec z) {
  return guarded([&] {
    PcData& data = data_of(pc);
    if (!data.M || has_zero_pivot(*data.M))
      return check(VecSet(z, PETSC_INFINITY * PETSC_INFINITY));
    const Operand input(r, Role::factor, data.staging);
    const Operand output(z, Role::result, data.staging);
    placement().run_in_order(
        [&] { data.M->apply(placement().device, input.view(), output.view()); });
    output.deliver();
  });
}

PetscErrorCode set_coordinates(PC pc, PetscInt dimensions, PetscInt nodes, PetscReal* coordinates) {
  return guarded([&] {
    PetscInt block_size = 1;
    PetscInt rows = 0;
    check(MatGetBlockSize(pc->pmat, &block_size));
    check(MatGetLocalSize(pc->pmat, &rows, nullptr));
    // As in GAMG, that is what marks elasticity.
    if (dimensions == 1 || block_size != dimensions || nodes * dimensions != rows) return;
    data_of(pc).modes =
        rigid_body_modes(Device::cpu(1), host_view(coordinates, rows), dimensions).to_host();
    demand_new_set_up(pc);
  });
}

/// Releases differ in the type of `Items`. PETSc's macros need its name.
template <class Items>
PetscErrorCode read_pc_options(PC pc, Items PetscOptionsObject) {
  PcData& data = data_of(pc);
  const auto before = std::tuple(data.kind, data.drop_tolerance, data.is_single);
  PetscOptionsHeadBegin(PetscOptionsObject, "Windrow options");
  PetscCall(PetscOptionsEList("-pc_windrow_type", "Multigrid or incomplete factors", nullptr,
                              kinds.data(), kinds.size(), kinds[data.kind], &data.kind, nullptr));
  PetscCall(PetscOptionsReal("-pc_windrow_drop_tolerance", "Keeps larger fill; 0 for all", nullptr,
                             data.drop_tolerance, &data.drop_tolerance, nullptr));
  PetscCall(PetscOptionsBool("-pc_windrow_single_precision", "For the levels of multigrid", nullptr,
                             data.is_single, &data.is_single, nullptr));
  if (before != std::tuple(data.kind, data.drop_tolerance, data.is_single)) demand_new_set_up(pc);
  PetscOptionsHeadEnd();
  return PetscErrorCode{};
}

PetscErrorCode view_preconditioner(PC pc, PetscViewer viewer) {
  return guarded([&] {
    if (!is_text(viewer)) return;
    const PcData& data = data_of(pc);
    std::stringstream lines;
    lines << kinds[data.kind] << " on " << placement().device.name() << '\n';
    if (data.M) lines << *data.M;
    for (std::string line; std::getline(lines, line);)
      check(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
  });
}

PetscErrorCode create_preconditioner(PC pc) {
  return guarded([&] {
    pc->data = new PcData;
    pc->ops->setup = set_up_preconditioner;
    pc->ops->apply = apply_preconditioner;
    pc->ops->setfromoptions = read_pc_options;
    pc->ops->view = view_preconditioner;
    pc->ops->reset = [](PC own) {
      data_of(own).M.reset();
      data_of(own).modes.clear();
      data_of(own).staging.clear();
      return PetscErrorCode{};
    };
    pc->ops->destroy = [](PC own) {
      delete static_cast<PcData*>(std::exchange(own->data, nullptr));
      return PetscObjectComposeFunction(as_object(own), "PCSetCoordinates_C", nullptr);
    };
    check(PetscObjectComposeFunction(as_object(pc), "PCSetCoordinates_C", set_coordinates));
  });
}

}  // namespace

void register_preconditioner() { check(PCRegister(pc_name, create_preconditioner)); }

std::optional<Preconditioner<PetscScalar>> preconditioner_in(PC pc) {
  const PcData* const data = data_if_ours(pc);
  return data != nullptr ? data->M : std::nullopt;
}

void allow_single_precision(PC pc, PetscBool allows) {
  PetscBool is_set = PETSC_FALSE;
  check(PetscOptionsHasName(as_object(pc)->options, as_object(pc)->prefix,
                            "-pc_windrow_single_precision", &is_set));
  PcData* const data = data_if_ours(pc);
  if (data == nullptr || is_set == PETSC_TRUE || (data->M && pc->reusepreconditioner == PETSC_TRUE))
    return;
  if (std::exchange(data->is_single, allows) != allows) demand_new_set_up(pc);
}

void hand_down_near_null_space(Mat whole, Mat block) {
  MatNullSpace space = nullptr;
  check(MatGetNearNullSpace(whole, &space));
  check(PetscObjectCompose(as_object(block), handed_down_key, as_object(space)));
}

}  // namespace windrow::petsc
