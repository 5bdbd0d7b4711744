#pragma once

// Several solves that share their products.
//
// A method's iteration is a fixed sequence of steps and products. So it is called once for each
// stretch of steps between two products, and its System lets only that stretch through. It notes
// the product that follows, which is then done for all solves at once. No method knows of this.

#include <algorithm>
#include <span>
#include <vector>

#include "krylov/rounds.hpp"

namespace windrow::krylov {

/// Queues one iteration of each round, so many after the last that it has looked at.
template <class T>
void iterate_together(const Device& device, std::span<Round<T>* const> rounds, std::int64_t ahead) {
  constexpr int most = detail::LinearMap<T>::most_vectors;
  for (int stretch = 0;; ++stretch) {
    const detail::LinearMap<T>* map = nullptr;
    const Number<T>* inputs[most];
    Number<T>* outputs[most];
    int count = 0;
    for (Round<T>* const round : rounds) {
      const Turn<T> turn = round->iterate_in_part(ahead, stretch);
      if (turn.map == nullptr) continue;
      map = turn.map;
      inputs[count] = turn.x;
      outputs[count++] = turn.y;
    }
    if (count == 0) return;
    map->apply_to_several(device, count, inputs, outputs);
  }
}

/// Takes solves with one method, A and M to their ends. One that has ended drops out.
template <class T>
void solve_together(const Device& device, std::span<Rounds<T>* const> solves) {
  std::vector<Round<T>*> rounds;
  while (true) {
    rounds.clear();
    std::int64_t count = INT64_MAX;
    for (Rounds<T>* const solve : solves) {
      Round<T>* const round = solve->unfinished_round();
      if (round == nullptr) continue;
      rounds.push_back(round);
      count = std::min(count, round->iterations_to_queue());
    }
    if (rounds.empty()) return;
    for (std::int64_t ahead = 0; ahead < count; ++ahead) iterate_together<T>(device, rounds, ahead);
    for (Round<T>* const round : rounds) round->look();
  }
}

}  // namespace windrow::krylov
