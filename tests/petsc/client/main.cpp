// Runs the scenarios whose names are given as options, such as -shapes -solves.

#include <petscmat.h>

#include <utility>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace {

void assemble_one_matrix() { client::matrix_of({}); }

void assemble_with_prefix() {
  const client::Object<Mat> A = client::unallocated_matrix({}, MATAIJ, "own_");
  client::preallocate(A);
  client::add_entries(A, {});
  client::assemble(A);
}

constexpr std::pair<const char*, void (*)()> scenarios[] = {
    {"-assemble", assemble_one_matrix},         {"-shapes", client::multiply_shapes},
    {"-changes", client::change_matrices},      {"-solves", client::solve_systems},
    {"-vectors", client::place_vectors},        {"-lives", client::create_and_destroy},
    {"-exhaustion", client::run_out_of_memory}, {"-types", client::change_types},
    {"-by_name", client::ask_by_name},          {"-writes", client::write_unseen},
    {"-prefixed", assemble_with_prefix},        {"-poisson", client::solve_poisson},
    {"-modes", client::solve_with_modes},       {"-in_turn", client::solve_in_turn},
    {"-zero_row", client::solve_with_zero_row}, {"-new_values", client::solve_with_new_values},
};

}  // namespace

int main(int argc, char** argv) try {
  client::must(PetscInitialize(&argc, &argv, nullptr, nullptr));
  for (const auto& [option, run] : scenarios) {
    PetscBool is_wanted = PETSC_FALSE;
    client::must(PetscOptionsHasName(nullptr, nullptr, option, &is_wanted));
    if (is_wanted == PETSC_TRUE) run();
  }
  client::must(PetscFinalize());
} catch (const client::Failure& failure) {
  return static_cast<int>(failure.code);
}
