#include "device/tuning.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <span>

#include "core/fail.hpp"

namespace windrow {
namespace {

/// A key whose value is a power of two in a range.
struct NumberKey {
  std::string_view name;
  std::optional<int> Tuning::*field;
  int least;
  int most;
};

constexpr std::array number_keys{
    NumberKey{"grain", &Tuning::grain, 1, 1 << 30},
    NumberKey{"window", &Tuning::window, 1, 32768},
    NumberKey{"long_row", &Tuning::long_row, 32, 512},
    NumberKey{"narrow", &Tuning::narrow, 32, 128},
    NumberKey{"batch", &Tuning::batch, 4, 16},
    NumberKey{"stretches", &Tuning::stretches, 1, 256},
    NumberKey{"systems", &Tuning::systems, 1, 8},
    NumberKey{"block", &Tuning::block, 64, 512},
    NumberKey{"team", &Tuning::team, 2, 32},
    NumberKey{"chunks", &Tuning::chunks, 1, most_chunks_per_block},
    NumberKey{"layer", &Tuning::layer, 1, 256},
    NumberKey{"depth", &Tuning::depth, 1, 256},
    NumberKey{"rounds", &Tuning::rounds, 1, 16},
    NumberKey{"staged", &Tuning::staged, 1, 128},
    NumberKey{"row_wise", &Tuning::row_wise, 1, 1 << 24},
    NumberKey{"band", &Tuning::band, 16, 128},
    NumberKey{"scratch", &Tuning::scratch, 1, 1 << 30},
    NumberKey{"cached", &Tuning::cached, 1, 1 << 30},
    NumberKey{"items", &Tuning::items, 1, 32},
    NumberKey{"tiles", &Tuning::tiles, 8, 32},
    NumberKey{"fan_in", &Tuning::fan_in, 2, 512},
    NumberKey{"look", &Tuning::look, 1, 256},
    NumberKey{"replay", &Tuning::replay, 1, 512},
};

constexpr std::array<std::string_view, 5> family_names{"row", "team", "slice", "block", "chunks"};

constexpr std::array<std::string_view, 2> dots_names{"separate", "fused"};

constexpr std::array<std::string_view, 8> encoding_names{
    "offsets", "lists", "diagonals", "ranked", "single", "dictionary", "uniform", "mirrored"};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

int parse_number(const NumberKey& key, std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value < key.least ||
      value > key.most || !std::has_single_bit(static_cast<unsigned>(value))) {
    fail(ErrorCode::invalid_argument, "tuning: ", key.name, " is '", text,
         "', but must be a power of two from ", key.least, " to ", key.most);
  }
  return value;
}

int parse_name(std::string_view key, std::span<const std::string_view> names,
               std::string_view text) {
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == text) return static_cast<int>(i);
    known += join(" ", names[i]);
  }
  fail(ErrorCode::invalid_argument, "tuning: ", key, " is '", text,
       "', but must be one of:", known);
}

/// Takes "none", or names joined by "+".
unsigned parse_encodings(std::string_view text) {
  if (text == "none") return 0;
  const std::size_t plus = text.find('+');
  return 1U << parse_name("an encoding", encoding_names, trim(text.substr(0, plus))) |
         (plus == std::string_view::npos ? 0 : parse_encodings(text.substr(plus + 1)));
}

/// A setting that the forced family would ignore is a mistake.
void check_family_uses(const Tuning& tuning) {
  if (!tuning.family || tuning.family == SellFamily::chunks) return;
  if (tuning.chunks || (tuning.team && tuning.family != SellFamily::team)) {
    fail(ErrorCode::invalid_argument, "tuning: family=", name_of(*tuning.family), " does not take ",
         tuning.chunks ? "chunks" : "team");
  }
}

void apply(Tuning& tuning, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    fail(ErrorCode::invalid_argument, "tuning: '", setting, "' is not of the form key=value");
  }
  const std::string_view name = trim(setting.substr(0, equals));
  const std::string_view value = trim(setting.substr(equals + 1));
  if (name == "isa") {
    tuning.isa = value;  // Only the CPU Device knows which it has.
    return;
  }
  if (name == "family") {
    tuning.family = static_cast<SellFamily>(parse_name(name, family_names, value));
    return;
  }
  if (name == "encodings") {
    tuning.encodings = parse_encodings(value);
    return;
  }
  if (name == "dots") {
    tuning.fuses_dots = parse_name(name, dots_names, value) == 1;
    return;
  }
  std::string known = " isa family encodings dots";
  for (const NumberKey& key : number_keys) {
    if (key.name == name) {
      tuning.*key.field = parse_number(key, value);
      return;
    }
    known += join(" ", key.name);
  }
  fail(ErrorCode::invalid_argument, "tuning: '", name, "' is not one of the keys:", known);
}

}  // namespace

std::string_view name_of(SellFamily family) {
  return family_names.at(static_cast<std::size_t>(family));
}

Tuning Tuning::parse(std::string_view text) {
  Tuning tuning;
  while (!text.empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    if (const std::string_view setting = trim(text.substr(0, comma)); !setting.empty()) {
      apply(tuning, setting);
    }
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  check_family_uses(tuning);
  return tuning;
}

}  // namespace windrow
