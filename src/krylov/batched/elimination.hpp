#pragma once

// The LU factors of one pattern, and the substitution with them, as lists of statements that are
// the same for all values. The statements of one level do not depend on each other.

#include <cstdint>
#include <optional>

#include "csr/sorted_csr.hpp"

namespace windrow::batch {

/// v[target] −= factors[left] × v[right] for each term in turn, and then an end. v is the factors
/// themselves, or a vector.
struct alignas(16) Statement {
  static constexpr std::int32_t keeps = -1;
  static constexpr std::int32_t inverts = -2;

  std::int32_t target;
  std::int32_t first_term;
  std::int32_t terms;
  std::int32_t end;  ///< One of those two, or the factor that it multiplies by.
};

struct alignas(8) Term {
  std::int32_t left;
  std::int32_t right;
};

/// A GPU's statements have at most so many terms. Longer ones are cut, which changes no bit, and
/// lets their first parts start early.
inline constexpr int most_terms_on_gpu = 4;

struct ProgramView {
  int levels;
  const std::int32_t* firsts;  ///< Of each level's statements, and then their end.
  const Statement* statements;
  const Term* terms;
};

struct Program {
  Array<std::int32_t> firsts;
  Array<Statement> statements;
  Array<Term> terms;

  ProgramView view() const {
    return {static_cast<int>(firsts.size()) - 1, firsts.data(), statements.data(), terms.data()};
  }
};

struct EliminationView {
  int entries;
  const std::int32_t* sources;
  const std::int32_t* pivot_rows;
  ProgramView factor;
  ProgramView substitute;
};

/// L has ones on its diagonal, and U the inverses of the pivots.
struct Elimination {
  Array<std::int32_t> sources;     ///< For each entry of the factors: that of A, or −1.
  Array<std::int32_t> pivot_rows;  ///< For each column. The vector starts as b in that order.
  Program factor;
  Program substitute;

  EliminationView view() const {
    return {static_cast<int>(sources.size()), sources.data(), pivot_rows.data(), factor.view(),
            substitute.view()};
  }
};

/// For a square pattern on the host. It is empty if factoring would take more than `most_terms`
/// multiplications.
std::optional<Elimination> plan_elimination(const Device& device, const sparse::PatternRows& A,
                                            std::int64_t most_terms);

}  // namespace windrow::batch
