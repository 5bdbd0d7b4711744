#pragma once

// Deals the parts of a large matrix to a GPU's multiprocessors.

#include <cstdint>

#include "csr/sort_pattern.hpp"
#include "device/fetch_index.hpp"
#include "exec/running_sums.hpp"
#include "matrix/layout/lanes.hpp"
#include "matrix/layout/layout_tuning.hpp"

namespace windrow::sparse {

/// Turns parts into jobs. A job's name is its part times `most_shares`, plus its share.
struct JobMaker {
  static constexpr int most_shares = widest_possible_slice / run_length;

  LaneFinder lanes;
  Indices columns;
  int job_steps;
  double cols_per_row;

  WINDROW_INLINE int jobs_starting_with(std::int64_t part) const {
    const LayoutView& layout = lanes.layout;
    const auto steps =
        static_cast<int>(layout.offsets[part + 1] - layout.offsets[part]) / layout.height;
    return layout.bundle_with(part).first == part ? larger(divide_up(steps, job_steps), 1) : 0;
  }

  WINDROW_INLINE Job named(std::int64_t name) const {
    const LayoutView& layout = lanes.layout;
    const std::int64_t part = name / most_shares;
    const bool is_slice = part < layout.slice_count;
    const std::int64_t first = layout.offsets[part];
    const std::int64_t end = layout.bundle_with(part).end;
    const auto slots = static_cast<std::uint16_t>(layout.offsets[end] - first);
    unsigned ends = 0;
    if (is_slice && slots <= most_bundled_steps * layout.height) {
      for (std::int64_t slice = part; slice < end; ++slice)
        ends |= 1U << (layout.offsets[slice + 1] - first) / layout.height;
    }
    return {layout.parts[part],
            static_cast<std::uint32_t>(first / Job::slot_unit),
            static_cast<std::int32_t>(part),
            slots,
            static_cast<std::uint16_t>(ends >> 1),
            static_cast<std::uint32_t>(end - part),
            static_cast<std::uint32_t>(is_slice ? name % most_shares
                                                : layout.pieces[part - layout.slice_count].index)};
  }

  WINDROW_INLINE bool is_piece(const Job& job) const {
    return job.part >= lanes.layout.slice_count;
  }
  WINDROW_INLINE int width_of(const Job& job) const {
    return is_piece(job) ? run_length : job.slots / lanes.layout.height;
  }
  WINDROW_INLINE int first_step_of(const Job& job) const {
    return is_piece(job) ? 0 : job.place * job_steps;
  }
  WINDROW_INLINE int steps_of(const Job& job) const {
    return smaller(width_of(job) - first_step_of(job), job_steps);
  }

  /// Roughly the column around which it reads x.
  WINDROW_INLINE std::int64_t place_in_x(const Job& job) const {
    const LayoutView& layout = lanes.layout;
    if (is_piece(job)) return columns[lanes.at(job.part, job.slots / run_length / 2).first_entry];
    if (width_of(job) > job_steps) {
      const Lane lane = lanes.at(job.part, 0);
      const int step = smaller(first_step_of(job) + steps_of(job) / 2, lane.entries - 1);
      if (step >= 0) return columns[lane.first_entry + step];
    }
    // Rows of unusual length come from all over their window.
    constexpr int samples = 4;
    const std::int64_t first = std::int64_t{job.part} * layout.height;
    std::int64_t sum = 0;
    for (int i = 0; i < samples; ++i) {
      const std::int64_t position = first + (2 * i + 1) * job.parts * layout.height / (2 * samples);
      const std::int64_t row = layout.row_at(position);
      sum += row < 0 ? position : row;
    }
    return static_cast<std::int64_t>(cols_per_row * static_cast<double>(sum) / samples);
  }
};

/// The jobs are sorted by where they read x, cut into stretches of equal cost, and dealt round.
template <class Executor>
void deal_jobs(const Executor& exec, Layout& layout, Indices columns, LayoutTarget target) {
  const Device& device = exec.device();
  const JobMaker maker{LaneFinder(layout), columns, layout.job_steps,
                       static_cast<double>(layout.cols) / static_cast<double>(layout.rows)};
  const Array<std::int64_t> firsts = running_sums(
      exec, layout.part_count(),
      [=] WINDROW_LAMBDA(std::int64_t part) { return maker.jobs_starting_with(part); });
  const std::int64_t count = fetch(device, firsts, layout.part_count());
  Array<std::int64_t> names(device, count, uninitialized);
  Array<std::uint64_t> keys(device, count, uninitialized);
  exec.for_each(layout.part_count(),
                [=, first = firsts.data(), name = names.data(), key = keys.data(),
                 last = layout.cols - 1] WINDROW_LAMBDA(std::int64_t part) {
                  for (std::int64_t i = first[part]; i < first[part + 1]; ++i) {
                    name[i] = part * JobMaker::most_shares + i - first[part];
                    key[i] = smaller(maker.place_in_x(maker.named(name[i])), last);
                  }
                });
  exec.sort_by_key(keys, names, bits_to_index(layout.cols));

  const Array<std::int64_t> costs =
      running_sums(exec, count, [=, name = names.data()] WINDROW_LAMBDA(std::int64_t i) {
        const Job job = maker.named(name[i]);
        return job_cost(maker.steps_of(job), job.parts);
      });
  constexpr int time_bits = 20;
  const int owners = target.multiprocessors;
  const int stretches =
      state_of(device).tuning.stretches.value_or(choose_stretches(layout, owners));
  const int groups = resident_job_threads / layout.height * owners;
  exec.for_each(count, [=, key = keys.data(),
                        before = costs.data()] WINDROW_LAMBDA(std::int64_t i) {
    const auto total = static_cast<double>(before[count]);
    const double place = static_cast<double>(before[i]) / total * owners * stretches;
    const auto stretch = static_cast<int>(place);
    const int round = stretch / owners;
    // A long job must start early enough to end with the others, even if it takes twice its share.
    const double latest = 1 - 2.0 * groups * static_cast<double>(before[i + 1] - before[i]) / total;
    const double time = larger(smaller((round + place - stretch) / stretches, latest), 0.0);
    key[i] = std::int64_t{stretch % owners} << time_bits |
             static_cast<std::int64_t>(time * (1 << time_bits));
  });
  exec.sort_by_key(keys, names, time_bits + bits_to_index(owners));

  layout.jobs = {device, count, uninitialized};
  exec.for_each(count, [=, name = names.data(), out = layout.jobs.data()] WINDROW_LAMBDA(
                           std::int64_t i) { out[i] = maker.named(name[i]); });
  layout.first_jobs = {device, owners + 1, uninitialized};
  exec.for_each(owners + 1, [=, key = keys.data(),
                             out = layout.first_jobs.data()] WINDROW_LAMBDA(std::int64_t owner) {
    out[owner] = static_cast<std::int32_t>(partition_point(
        count, [&](std::int64_t i) { return static_cast<int>(key[i] >> time_bits) < owner; }));
  });
}

}  // namespace windrow::sparse
