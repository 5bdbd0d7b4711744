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
#include <cstdlib>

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
      WINDROW_UNROLL
      for (int k = 0; k < together; ++k)
        found[k] = places[k] != nullptr ? gpu::load_published(places[k]) : N{};
      while (is_unwritten(found[0]) || is_unwritten(found[1]) || is_unwritten(found[2]) ||
             is_unwritten(found[3])) {
        gpu::pause();
        WINDROW_UNROLL
        for (int k = 0; k < together; ++k) {
          if (is_unwritten(found[k])) found[k] = gpu::load_published(places[k]);
        }
      }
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

inline int knob(const char* name, int usual) {
  return std::getenv(name) ? std::atoi(std::getenv(name)) : usual;
}

template <class Visit>
void run_by_ticket(const Device& device, std::int64_t count, std::int64_t blocks, void* ticket,
                   const Visit& visit) {
  const std::int64_t resident = gpu::blocks_for(gpu::properties_of(device).resident_threads);
  gpu::launch(
      device, smaller(count, smaller(blocks, resident)),
      ByTicket<Visit>{{}, static_cast<unsigned*>(ticket), static_cast<unsigned>(count), visit});
}

template <class Body>
struct VisitBatches {
  const std::int32_t* firsts;
  const std::uint8_t* lane_bits;
  std::int64_t batches;
  int group_bits;
  Body body;

  WINDROW_ON_GPU void operator()(std::int64_t ticket) const {
    const std::int64_t batch =
        (ticket * gpu::KernelDefaults::most_threads + gpu::thread_index()) >> group_bits;
    if (batch >= batches) return;
    const int bits = lane_bits[batch];
    const std::int64_t position =
        std::int64_t{firsts[batch]} + ((gpu::thread_index() & ((1 << group_bits) - 1)) >> bits);
    body(GpuCrew{position, position < firsts[batch + 1], bits});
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
           const Body& body) {
  // Rows must start some levels early to have their entries in time. More would only crowd the
  // cache with their waiting.
  const int levels_in_flight = knob("AHEAD", 12);
  const int lanes = rows_in_batch(exec);
  const std::int64_t batches = schedule.lane_bits.size();
  const std::int64_t tickets = gpu::blocks_for(batches * lanes);
  run_by_ticket(exec.device(), tickets,
                knob("LEAST", 8) + levels_in_flight * tickets / schedule.levels, ticket,
                VisitBatches<Body>{schedule.firsts.data(), schedule.lane_bits.data(), batches,
                                   std::countr_zero(static_cast<unsigned>(lanes)), body});
}

/// Nodes come in their own order, so a lane may need its neighbour. It therefore never waits alone:
/// the whole group tries again.
struct AssignLevels {
  Half half;
  std::int32_t* levels;

  WINDROW_ON_GPU void operator()(std::int64_t ticket) const {
    constexpr int together = 4;
    const std::int64_t i = ticket * gpu::KernelDefaults::most_threads + gpu::thread_index();
    const std::int64_t node = half.is_upper ? half.blocks.rows - 1 - i : i;
    bool is_done = i >= half.blocks.rows;
    const int length = is_done ? 0 : half.length(node);
    const std::int32_t* const columns = half.blocks.columns + (is_done ? 0 : half.entry(node, 0));
    std::int32_t level = 0;
    for (int known = 0; gpu::ballot(!is_done) != 0; gpu::pause()) {
      for (std::int32_t lowest = 0; known < length && lowest >= 0;) {
        WINDROW_UNROLL
        for (int k = 0; k < together; ++k) {
          const int at = smaller(known + k, length - 1);
          const std::int32_t other = gpu::load_published_word(
              levels + gpu::load_cached(columns + (half.is_upper ? -at : at)));
          lowest = smaller(lowest, other);
          level = larger(level, other + 1);
        }
        known += lowest >= 0 ? together : 0;
      }
      if (!is_done && known >= length) gpu::publish_word(levels + node, level);
      is_done = known >= length;
    }
  }
};

inline void assign_levels(const OnGpu& exec, const Half& half, std::int32_t* levels) {
  Arena::Scope scope = exec.temporaries();
  auto* const ticket = scope.take<std::int64_t>(2);
  mark_unwritten(exec, ticket, 16);
  exec.for_each(half.blocks.rows, [=] WINDROW_LAMBDA(std::int64_t node) { levels[node] = -1; });
  const std::int64_t tickets = gpu::blocks_for(half.blocks.rows);
  run_by_ticket(exec.device(), tickets, knob("WINDOW", 9999), ticket, AssignLevels{half, levels});
}

}  // namespace windrow::factor
