#pragma once

// The sweeps of precond/ilu/cpu_sweep.hpp on a GPU, where each is one kernel.
//
// No level waits for the whole of the one before. What a row will publish starts with all bits set,
// and whoever needs it reads until that changes. So a number is its own flag, and needs no fence.
//
// That cannot deadlock. Blocks take their batches by ticket, so whatever a row waits for belongs to
// a block that is already running. The rows of a lane group are of one level, so they never wait
// for each other, which lanes that run in step could not do.

#include <cstdint>

#include "core/scalars.hpp"
#include "exec/gpu_executor.hpp"
#include "precond/ilu/setup.hpp"

namespace windrow::factor {

template <class N>
WINDROW_ON_GPU bool is_unwritten(N value) {
  if constexpr (is_complex<N>) {
    return is_unwritten(value.re) || is_unwritten(value.im);
  } else {
    return same_bits<BitsOf<N>>(value) == -1;
  }
}

struct GpuCrew {
  std::int64_t position;
  bool is_real;
  int lane_bits;
  int copy;

  WINDROW_ON_GPU int lane() const { return gpu::thread_index() & (lanes() - 1); }
  WINDROW_ON_GPU int lanes() const { return 1 << lane_bits; }
  WINDROW_ON_GPU static bool any(bool holds) { return gpu::ballot(holds) != 0; }
  WINDROW_ON_GPU static void sync() { gpu::group_barrier(); }

  template <class N>
  WINDROW_ON_GPU static void publish(N* place, N value) {
    if constexpr (is_complex<N>) {
      publish(&place->re, value.re);
      publish(&place->im, value.im);
    } else {
      // The caller's own NaN may have all bits set, and becomes another.
      const auto bits = same_bits<BitsOf<N>>(value);
      gpu::publish_word(reinterpret_cast<BitsOf<N>*>(place), bits == -1 ? bits - 1 : bits);
    }
  }

  template <class N>
  WINDROW_ON_GPU static N await(const N* place) {
    N value = gpu::load_published(place);
    for (; is_unwritten(value); value = gpu::load_published(place)) gpu::pause();
    return value;
  }

  /// For a null place it finds zero.
  template <class N, int count>
  WINDROW_ON_GPU static void await_all(const N* const (&places)[count], N (&found)[count]) {
    WINDROW_UNROLL
    for (int i = 0; i < count; ++i)
      found[i] = places[i] != nullptr ? gpu::load_published(places[i]) : N{};
    while (true) {
      bool lacks_any = false;
      WINDROW_UNROLL
      for (int i = 0; i < count; ++i) lacks_any |= is_unwritten(found[i]);
      if (!lacks_any) return;
      gpu::pause();
      WINDROW_UNROLL
      for (int i = 0; i < count; ++i) {
        if (is_unwritten(found[i])) found[i] = gpu::load_published(places[i]);
      }
    }
  }

  /// A lane loads its entries before it waits, so only x is on the path from level to level.
  template <class N>
  WINDROW_ON_GPU N dot(const N* values, const std::int32_t* columns, int length, const N* x) const {
    constexpr int together = 4;
    N sum{};
    for (int first = lane(); first < length; first += together * lanes()) {
      const N* places[together];
      N factors[together];
      N found[together];
      WINDROW_UNROLL
      for (int k = 0; k < together; ++k) {
        const int i = first + k * lanes();
        places[k] = i < length ? x + gpu::load_cached(columns + i) : nullptr;
        factors[k] = i < length ? gpu::load_cached(values + i) : N{};
      }
      await_all(places, found);
      WINDROW_UNROLL
      for (int k = 0; k < together; ++k) sum = sum + factors[k] * found[k];
    }
    for (int half = lanes() / 2; half > 0; half /= 2) sum = sum + gpu::shuffle_down(sum, half);
    return sum;
  }
};

/// Its blocks call `visit(ticket)` until the tickets run out.
template <class Visit>
struct ByTicket : gpu::KernelDefaults {
  struct Shared {
    unsigned tickets[2];  ///< In turn, so that one barrier does.
  };

  unsigned* last_ticket;
  unsigned count;
  Visit visit;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    for (int turn = 0;; turn ^= 1) {
      if (gpu::thread_index() == 0) shared.tickets[turn] = gpu::atomic_add(last_ticket, 1U) + 1;
      gpu::block_barrier();
      if (shared.tickets[turn] >= count) return;
      visit(shared.tickets[turn]);
    }
  }
};

template <class Visit>
void run_by_ticket(const Device& device, std::int64_t count, std::int64_t blocks, void* ticket,
                   const Visit& visit) {
  const std::int64_t resident = gpu::blocks_for(gpu::properties_of(device).resident_threads);
  gpu::launch(
      device, smaller(count, smaller(blocks, resident)),
      ByTicket<Visit>{{}, static_cast<unsigned*>(ticket), static_cast<unsigned>(count), visit});
}

/// Gives each batch to 2 to the power `more_bits` lane groups, and so its rows as many more lanes.
template <class Body>
struct VisitBatches {
  const std::int32_t* firsts;  ///< If it is null, each row is a batch, and has a whole group.
  const std::uint8_t* lane_bits;
  std::int64_t batches;
  int group_bits;
  int more_bits;
  unsigned copies;
  Body body;

  WINDROW_ON_GPU void operator()(unsigned ticket) const {
    const std::int64_t thread =
        std::int64_t{ticket / copies} * gpu::KernelDefaults::most_threads + gpu::thread_index();
    const std::int64_t batch = thread >> (group_bits + more_bits);
    if (batch >= batches) return;
    GpuCrew crew{batch, true, group_bits, static_cast<int>(ticket % copies)};
    if (firsts != nullptr) {
      crew.lane_bits = smaller(lane_bits[batch] + more_bits, group_bits);
      crew.position =
          firsts[batch] + ((thread - (batch << (group_bits + more_bits))) >> crew.lane_bits);
      crew.is_real = crew.position < firsts[batch + 1];
    }
    body(crew);
  }
};

inline void mark_unwritten(const OnGpu& exec, void* words, std::int64_t bytes) {
  exec.for_each(divide_up(bytes, 16), [=] WINDROW_LAMBDA(std::int64_t i) {
    struct AllSet {
      std::int64_t halves[2];
    };
    gpu::store_words<16>(static_cast<char*>(words) + 16 * i,
                         same_bits<gpu::Words<16>>(AllSet{{-1, -1}}));
  });
}

inline int rows_in_batch(const OnGpu& exec) { return gpu::properties_of(exec.device()).lanes; }

template <class Body>
bool sweep_alone(const OnGpu& /*exec*/, const Schedule& /*schedule*/, std::int64_t /*cost*/,
                 const Body& /*body*/) {
  return false;
}

template <class Body>
void sweep(const OnGpu& exec, const Schedule& schedule, std::int64_t /*cost*/, void* ticket,
           const Body& body, unsigned copies = 1) {
  const int lanes = rows_in_batch(exec);
  VisitBatches<Body> visit{schedule.firsts.data(),
                           schedule.lane_bits.data(),
                           schedule.lane_bits.size(),
                           std::countr_zero(static_cast<unsigned>(lanes)),
                           Body::waits_in_turn ? 1 : 0,
                           copies,
                           body};
  // Rows that wait in turn hold up the others of their group. That triples the time of narrow
  // levels.
  const std::int64_t groups = gpu::properties_of(exec.device()).resident_threads / lanes;
  if (Body::waits_in_turn && schedule.order.size() / schedule.levels < groups / 2)
    visit = {nullptr, nullptr, schedule.order.size(), visit.group_bits, 0, copies, body};

  // Rows must start some levels early to have their entries in time. More would only crowd the
  // cache with their waiting.
  constexpr int levels_in_flight = Body::waits_in_turn ? 32 : 8;
  constexpr int fewest_blocks = 8;
  const std::int64_t tickets = gpu::blocks_for(visit.batches * lanes << visit.more_bits) * copies;
  run_by_ticket(exec.device(), tickets,
                fewest_blocks * copies + levels_in_flight * tickets / schedule.levels, ticket,
                visit);
}

/// Nodes come in their own order, so a lane may need its neighbours. It therefore never waits
/// alone: the whole group tries again, and hands its own levels from lane to lane.
struct AssignLevels {
  static constexpr int together = 4;

  Half half;
  int lanes;
  std::int32_t* levels;

  WINDROW_ON_GPU void operator()(std::int64_t ticket) const {
    const std::int64_t i = ticket * gpu::KernelDefaults::most_threads + gpu::thread_index();
    const int lane = gpu::thread_index() & (lanes - 1);
    const bool is_real = i < half.blocks.rows;
    const std::int64_t node = half.is_upper ? half.blocks.rows - 1 - i : i;
    const int step = half.is_upper ? -1 : 1;
    const std::int32_t* const columns = half.blocks.columns + (is_real ? half.entry(node, 0) : 0);
    int outside = is_real ? half.length(node) : 0;
    std::uint64_t needed_lanes = 0;
    for (; outside > 0; --outside) {
      const std::int64_t other = lane - step * (node - columns[step * (outside - 1)]);
      if (other < 0) break;
      needed_lanes |= std::uint64_t{1} << other;
    }

    std::int32_t level = 0;
    int known = 0;
    for (std::uint64_t waiting = gpu::ballot(is_real); waiting != 0; gpu::pause()) {
      while (known < outside && look_at_next(columns, step, known, outside, level))
        known += together;
      const auto find_ready = [&] {
        return gpu::ballot(known >= outside && (needed_lanes & waiting) == 0) & waiting;
      };
      for (std::uint64_t ready = find_ready(); ready != 0; ready = find_ready()) {
        if ((ready >> lane & 1) != 0) gpu::publish_word(levels + node, level);
        for (waiting &= ~ready; ready != 0 && waiting != 0; ready &= ready - 1) {
          const int other = gpu::lowest_bit(ready);
          const std::int32_t its_level = gpu::shuffle(level, other);
          if ((needed_lanes >> other & 1) != 0) level = larger(level, its_level + 1);
        }
      }
    }
  }

  /// Returns whether so many nodes from the `first` on have their levels.
  WINDROW_ON_GPU bool look_at_next(const std::int32_t* columns, int step, int first, int end,
                                   std::int32_t& level) const {
    std::int32_t lowest = 0;
    WINDROW_UNROLL
    for (int k = 0; k < together; ++k) {
      const std::int32_t other = gpu::load_published_word(
          levels + gpu::load_cached(columns + step * smaller(first + k, end - 1)));
      lowest = smaller(lowest, other);
      level = larger(level, other + 1);
    }
    return lowest >= 0;
  }
};

inline void assign_levels(const OnGpu& exec, const Half& half, std::int32_t* levels) {
  Arena::Scope scope = exec.temporaries();
  auto* const ticket = scope.take<std::int64_t>(2);
  mark_unwritten(exec, ticket, 16);
  exec.for_each(half.blocks.rows, [=] WINDROW_LAMBDA(std::int64_t node) { levels[node] = -1; });
  // With a full GPU, the rows that wait leave too little of the cache's time to those that could go
  // on.
  const std::int64_t blocks =
      gpu::blocks_for(gpu::properties_of(exec.device()).resident_threads / 2);
  run_by_ticket(exec.device(), gpu::blocks_for(half.blocks.rows), blocks, ticket,
                AssignLevels{half, rows_in_batch(exec), levels});
}

}  // namespace windrow::factor
