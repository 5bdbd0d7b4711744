#pragma once

// Chooses how each part of a layout stores its values, and stores them.

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "csr/sort_pattern.hpp"
#include "device/fetch_index.hpp"
#include "exec/executor.hpp"
#include "exec/running_sums.hpp"
#include "matrix/cpu/slice_values.hpp"
#include "matrix/layout/given_values.hpp"
#include "matrix/layout/lanes.hpp"
#include "matrix/values/dictionary.hpp"

namespace windrow::sparse {

template <class Executor, class V>
std::vector<V> sample_values(const Executor& exec, const Layout& layout,
                             const GivenValues<V>& given) {
  const std::int64_t count = smaller<std::int64_t>(layout.entries, value_samples);
  Array<V> samples(exec.device(), count, uninitialized);
  exec.for_each(count, [=, offsets = layout.row_offsets.reader(), rows = layout.rows,
                        entries = layout.entries,
                        out = samples.data()] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t entry = sample_of(entries, i, count);
    const std::int64_t row = row_holding(offsets, rows, entry);
    out[i] =
        given.at(static_cast<std::int32_t>(row), static_cast<std::uint32_t>(entry - offsets[row]));
  });
  return samples.to_host();
}

/// The codings that some value of a part does not survive.
struct Misfits {
  std::int32_t single = 0;
  std::int32_t dictionary = 0;

  WINDROW_INLINE void merge(const Misfits& other) {
    single |= other.single;
    dictionary |= other.dictionary;
  }
  WINDROW_INLINE Coding best() const {
    if (dictionary == 0) return Coding::dictionary;
    return single == 0 ? Coding::single : Coding::plain;
  }
};

template <class V>
CodeFinder<V> code_finder(const StoredValues& values) {
  return {values.view<V>().dictionary, values.codes.data(), values.hash_factor};
}

/// Rules out the codings that few of a sample have, and puts the dictionary, if any, in `values`.
template <class Executor, class V>
Misfits choose_codings(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                       LayoutTarget target, StoredValues& values) {
  const Device& device = exec.device();
  const Tuning& tuning = state_of(device).tuning;
  const bool is_large = layout.slots >= fewest_coded_slots(target) && !is_faster_plain(layout);
  if (layout.slots == 0 ||
      !(tuning.uses(Encoding::single, is_large) || tuning.uses(Encoding::dictionary, is_large))) {
    return {1, 1};
  }
  const std::vector<V> samples = sample_values(exec, layout, given);
  const auto is_common = [&](const auto& fits) {
    return 100 * std::count_if(samples.begin(), samples.end(), fits) >=
           fitted_saving_percent * std::ssize(samples);
  };
  const HostDictionary<V> dictionary(samples);
  const CodeFinder<V> finder = dictionary.finder();
  const auto needs_code = [&](V value) {
    return finder.holds(value) && !(prefers_singles(target) && is_single_exactly(value));
  };
  const bool has_dictionary = tuning.uses(Encoding::dictionary, is_common(needs_code));
  if (has_dictionary) {
    values.dictionary = {device, std::as_bytes(std::span(dictionary.values()))};
    values.codes = {device, dictionary.codes()};
    values.hash_factor = finder.factor;
  }
  const bool has_singles =
      has_single<V> &&
      tuning.uses(Encoding::single, is_common([](V value) { return is_single_exactly(value); }));
  return {has_singles ? 0 : 1, has_dictionary ? 0 : 1};
}

/// Gives each part the narrowest coding that is exact, if that pays.
template <class Executor, class V>
void fit_slots(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
               LayoutTarget target, ValuePlan& plan) {
  const Device& device = exec.device();
  StoredValues chosen;
  const Misfits ruled_out = choose_codings(exec, layout, given, target, chosen);
  if (ruled_out.best() == Coding::plain) return;

  const Array<Misfits> misfits = summarise_parts<Misfits>(
      exec, layout,
      [=, finder = code_finder<V>(chosen)] WINDROW_LAMBDA(const Lane& lane, Misfits& found) {
        found.merge(ruled_out);
        if (lane.entries == 0 || found.best() == Coding::plain) return;
        given.read_row(lane.row, lane.position, [&](const auto& next) {
          for (int step = 0; step < lane.entries; ++step) {
            const V value = next();
            found.merge({!is_single_exactly(value), found.dictionary == 0 && !finder.holds(value)});
          }
        });
      });
  const Misfits* const misfit = misfits.data();
  const std::int64_t parts = layout.part_count();
  const Array<std::int64_t> firsts = running_sums(
      exec, parts, [=, offsets = layout.offsets.data()] WINDROW_LAMBDA(std::int64_t part) {
        const std::int64_t bytes =
            (offsets[part + 1] - offsets[part]) * bytes_of_coded<V>(misfit[part].best());
        return divide_up(bytes, PartValues::alignment) * PartValues::alignment;
      });
  const std::int64_t bytes = fetch(device, firsts, parts) + spare_slots * sizeof(V);
  if (!state_of(device).tuning.encodings && !fitting_pays(bytes, plan.slot_bytes)) return;

  chosen.parts = {device, parts, uninitialized};
  exec.for_each(parts, [=, first = firsts.data(),
                        out = chosen.parts.data()] WINDROW_LAMBDA(std::int64_t part) {
    out[part] = PartValues::at(first[part], misfit[part].best());
  });
  plan.slot_bytes = bytes;
  plan.values = std::move(chosen);
  plan.values.fitted = true;
}

template <class Stored, class V, class Encode>
WINDROW_INLINE void store_lane(const Lane& lane, const GivenValues<V>& given, std::byte* first,
                               const Encode& encode) {
  auto* const out = reinterpret_cast<Stored*>(first);
  if (lane.entries > 0) {
    given.read_row(lane.row, lane.position, [&](const auto& next) {
      for (int step = 0; step < lane.entries; ++step) out[lane.slot(step)] = encode(next());
    });
  }
  for (int step = lane.entries; step < lane.steps; ++step) out[lane.slot(step)] = Stored{};
}

template <class Executor, class V>
void store_slots(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                 StoredValues& values) {
  std::byte* const slots = values.slots.data();
  constexpr std::int64_t spare_bytes = spare_slots * sizeof(V);
  state_of(exec.device()).zero(slots + values.slots.size() - spare_bytes, spare_bytes);

  const auto store = [=, view = values.view<V>(),
                      finder = code_finder<V>(values)] WINDROW_LAMBDA(const Lane& lane) {
    const PartValues part = view.of_part(lane.part, lane.first_slot);
    std::byte* const first = slots + part.first();
    if (part.coding() == Coding::plain) {
      store_lane<V>(lane, given, first, [](V value) { return value; });
    } else if (part.coding() == Coding::dictionary) {
      store_lane<std::uint8_t>(lane, given, first, [&](V value) { return finder.code_of(value); });
    } else if constexpr (has_single<V>) {
      store_lane<Single<V>>(lane, given, first, [](V value) { return convert<Single<V>>(value); });
    }
  };
  if constexpr (is_cpu<Executor>) {
    if (values.parts.size() == 0 && given.needs_no_map()) {
      copy_to_slices(exec.device(), layout, given.order, given.values, reinterpret_cast<V*>(slots));
      return for_each_lane(exec, layout, store, layout.slice_count(), layout.part_count());
    }
  }
  for_each_lane(exec, layout, store);
}

}  // namespace windrow::sparse
