#pragma once

#include <functional>
#include <vector>

#include "harness/run.hpp"
#include "peers/peers.hpp"
#include "timing.hpp"

namespace windrow::bench {

inline double microseconds(const Run& run, const std::function<void()>& call) {
  constexpr double budget_seconds = 0.02;
  return 1e6 * cli::median_seconds(run.device, call, budget_seconds);
}

/// Those who are timed together.
struct Field {
  std::vector<Contender> ours;  ///< One for each of the run's tunings.
  std::vector<Contender> peers;
  std::vector<Contender> extras;  ///< Not checked, and reported under their names.
  double (*time)(const Run&, const std::function<void()>&) = microseconds;
};

/// A result for each of ours, against the same peers. `check` calls a contender, and throws if it
/// is wrong.
std::vector<Result> race(const Run& run, const Result& blank, const Field& field,
                         const std::function<void(const Contender&)>& check);

/// Throws unless `contender` leaves the product that `reference` expects in `y`.
template <class T>
void check_product(const Device& device, const Contender& contender, const Reference<T>& reference,
                   Array<T>& y) {
  fill(device, 1e30F, y);
  contender.call();
  reference.check(contender.name, y.to_host());
}

/// The same race for y = A x.
template <class T>
std::vector<Result> race(const Run& run, Resident<T>& on, const Result& blank,
                         const std::vector<Contender>& ours, const std::vector<Contender>& peers) {
  const Reference<T> reference(on.problem);
  return race(run, blank, {ours, peers, {}}, [&](const Contender& contender) {
    check_product(on.device, contender, reference, on.y);
  });
}

}  // namespace windrow::bench
