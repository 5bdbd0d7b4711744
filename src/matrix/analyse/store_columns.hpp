#pragma once

// Chooses how each part of a layout stores its columns, and stores them.

#include <cstdint>

#include "device/device_state.hpp"
#include "device/fetch_index.hpp"
#include "exec/running_sums.hpp"
#include "matrix/layout/encoding_tuning.hpp"
#include "matrix/layout/lanes.hpp"

namespace windrow::sparse {

WINDROW_INLINE std::uint32_t common_divisor(std::uint32_t a, std::uint32_t b) {
  while (a != 0) {
    const std::uint32_t rest = b % a;
    b = a;
    a = rest;
  }
  return b;
}

/// What the columns of a part are like. An entry's shift is its column less its position.
struct ColumnSurvey {
  std::int32_t least_shift = INT32_MAX;
  std::int32_t most_shift = INT32_MIN;
  std::uint32_t stretch = 0;  ///< It divides every position at which a lane's shift changes.
  std::uint64_t leaders = 0;

  WINDROW_INLINE void note_change_at(std::uint32_t position) {
    if (stretch != 1) stretch = common_divisor(stretch, position);
  }

  WINDROW_INLINE void merge(const ColumnSurvey& other) {
    least_shift = smaller(least_shift, other.least_shift);
    most_shift = larger(most_shift, other.most_shift);
    note_change_at(other.stretch);
    leaders |= other.leaders;
  }
};

WINDROW_INLINE bool has_columns_of(const Lane& lane, const Lane& other, Indices columns) {
  if (lane.entries != other.entries) return false;
  for (int step = 0; step < lane.entries; ++step) {
    if (columns[lane.first_entry + step] != columns[other.first_entry + step]) return false;
  }
  return true;
}

template <class Executor>
Array<ColumnSurvey> survey_columns(const Executor& exec, const Layout& layout, Indices columns) {
  return summarise_parts<ColumnSurvey>(
      exec, layout,
      [=, lanes = LaneFinder(layout)] WINDROW_LAMBDA(const Lane& lane, ColumnSurvey& survey) {
        const bool in_slice = lane.part < lanes.layout.slice_count;
        if (lane.index == 0 ||
            (in_slice && !has_columns_of(lane, lanes.at(lane.part, lane.index - 1), columns))) {
          survey.leaders |= std::uint64_t{1} << lane.index;
        } else if (in_slice) {
          return;
        }
        if (lane.entries < lane.steps) survey.note_change_at(lane.position + lane.entries);
        if (lane.entries == 0) return;
        const bool continues = !in_slice && lane.index > 0;
        std::int64_t expected =
            continues ? columns[lane.first_entry - 1] + 1 : columns[lane.first_entry];
        for (int step = 0; step < lane.entries; ++step) {
          const std::int64_t column = columns[lane.first_entry + step];
          if (survey.stretch != 1 && column != expected)
            survey.note_change_at(lane.position + step);
          expected = column + 1;
          const auto shift = static_cast<std::int32_t>(column - lane.position - step);
          survey.least_shift = smaller(survey.least_shift, shift);
          survey.most_shift = larger(survey.most_shift, shift);
        }
      });
}

/// An encoding for one part, but for its place.
struct ColumnChoice {
  PartColumns columns;
  std::uint64_t leaders;
  std::int64_t bytes;
};

struct ColumnChooser {
  LayoutView layout;
  const ColumnSurvey* surveys;
  bool narrows;
  SharingPrice price;

  struct Shifts {
    std::int64_t least;
    std::int64_t most;
  };

  /// Those that a part must be able to store. In a bundle, positions count on from slice to slice.
  WINDROW_INLINE Shifts shifts_of(std::int64_t part, bool shares) const {
    const Bundle bundle = shares ? Bundle{part, part + 1} : layout.bundle_with(part);
    Shifts all{INT32_MAX, INT32_MIN};
    for (std::int64_t other = bundle.first; other < bundle.end; ++other) {
      const std::int64_t steps_between =
          (layout.offsets[part] - layout.offsets[other]) >> trailing_zeros(layout.height);
      if (surveys[other].least_shift > surveys[other].most_shift) continue;
      all = {smaller(all.least, surveys[other].least_shift + steps_between),
             larger(all.most, surveys[other].most_shift + steps_between)};
    }
    return all;
  }

  /// The smaller of its two forms, if offsets may be shared.
  WINDROW_INLINE ColumnChoice choose(std::int64_t part, bool shares) const {
    const ColumnSurvey survey = surveys[part];
    const auto slots = static_cast<int>(layout.offsets[part + 1] - layout.offsets[part]);
    const bool is_slice = part < layout.slice_count;
    const int lanes = is_slice ? layout.height : slots / run_length;
    const int steps = slots / lanes;
    const Shifts shifts = shifts_of(part, shares);
    const std::int64_t span = shifts.most - shifts.least + 1;
    const int bytes = narrows ? bytes_to_hold(larger<std::int64_t>(span, 0)) : 4;
    const auto sized = [&](int stretch, int width, int lists, int stretches,
                           std::uint64_t leaders) {
      const int words = divide_up(lists * width, 4);
      // Whole sectors, so that the parts after it are read in whole sectors too.
      return ColumnChoice{
          {0, static_cast<std::uint32_t>(shifts.least) - 1, static_cast<std::uint16_t>(stretch),
           static_cast<std::uint8_t>(width), static_cast<std::uint8_t>(words)},
          leaders,
          divide_up(4 * words * stretches, layout.height) * layout.height};
    };
    const ColumnChoice each = sized(1, bytes, lanes, steps, ~std::uint64_t{0});
    if (!shares) return each;

    int stretch =
        static_cast<int>(smaller<std::uint32_t>(survey.stretch - 1, longest_stretch - 1)) + 1;
    while (survey.stretch % stretch != 0) --stretch;
    if (!is_slice && stretch == 1) return each;
    const ColumnChoice shared = is_slice ? sized(stretch, bytes, count_bits(survey.leaders),
                                                 divide_up(steps, stretch), survey.leaders)
                                         : sized(stretch, 4, 1, divide_up(slots, stretch) + 1, 1);
    return price.is_met(shared.bytes, each.bytes) ? shared : each;
  }
};

template <class Executor>
void place_columns(const Executor& exec, Layout& layout, Indices columns, LayoutTarget target) {
  const Device& device = exec.device();
  const Tuning& tuning = state_of(device).tuning;
  const std::int64_t parts = layout.part_count();
  const Array<ColumnSurvey> surveys = survey_columns(exec, layout, columns);
  const ColumnChooser chooser{
      layout.view(), surveys.data(), tuning.uses(Encoding::offsets, true),
      tuning.uses(Encoding::lists, false) ? SharingPrice{} : sharing_price(target)};

  const std::int64_t saved = exec.sum(parts, [=] WINDROW_LAMBDA(std::int64_t part) {
    return chooser.choose(part, false).bytes - chooser.choose(part, true).bytes;
  });
  const bool shares =
      saved > 0 && tuning.uses(Encoding::lists, sharing_pays(layout, saved, target));
  const Array<std::int64_t> firsts = running_sums(
      exec, parts,
      [=] WINDROW_LAMBDA(std::int64_t part) { return chooser.choose(part, shares).bytes; });

  layout.parts = {device, parts, uninitialized};
  if (shares) {
    layout.leaders = {device, layout.slice_count(), uninitialized};
    layout.bundled_steps = 0;
  }
  exec.for_each(parts, [=, first = firsts.data(), out = layout.parts.data(),
                        leaders = layout.leaders.data()] WINDROW_LAMBDA(std::int64_t part) {
    ColumnChoice choice = chooser.choose(part, shares);
    choice.columns.first = first[part];
    out[part] = choice.columns;
    if (shares && part < chooser.layout.slice_count) leaders[part] = choice.leaders;
  });
  layout.columns = {device, fetch(device, firsts, parts) + 4 * spare_slots};
}

/// For a layout whose slots have been placed, and the columns of its entries.
template <class Executor>
void store_columns(const Executor& exec, Layout& layout, Indices columns, LayoutTarget target) {
  place_columns(exec, layout, columns, target);
  for_each_lane(
      exec, layout,
      [=, view = layout.view(), out = layout.columns.data()] WINDROW_LAMBDA(const Lane& lane) {
        const bool shares = view.leaders != nullptr && lane.part < view.slice_count;
        if (lane.entries == 0 || (shares && (view.leaders[lane.part] >> lane.index & 1) == 0))
          return;
        LaneOffsets offsets(view, lane);
        for (int step = 0; step < lane.entries; ++step, offsets.advance()) {
          if (!offsets.starts_stretch() && lane.slot(step) > 0) continue;
          store_narrow(
              out + offsets.place(), offsets.bytes(),
              static_cast<std::uint32_t>(columns[lane.first_entry + step]) - offsets.origin());
        }
      });
}

}  // namespace windrow::sparse
