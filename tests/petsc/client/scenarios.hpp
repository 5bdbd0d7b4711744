#pragma once

namespace client {

void multiply_shapes();
void change_matrices();
void change_types();
void ask_by_name();
void write_unseen();
void solve_systems();
void solve_poisson();
void solve_with_modes();
void solve_with_new_values();
void solve_with_zero_row();
void solve_in_turn();
void place_vectors();
void create_and_destroy();
void run_out_of_memory();

}  // namespace client
