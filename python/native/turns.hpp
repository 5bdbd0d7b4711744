#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>

namespace windrow::python {

/// Lets threads read the values of a matrix or a preconditioner together, or one change them alone.
/// No Python code runs during a turn, so none can deadlock. Take turns without the GIL.
class Turns {
 public:
  [[nodiscard]] std::shared_lock<std::shared_mutex> read() {
    const std::lock_guard in_line(line_);
    return std::shared_lock(values_);
  }

  /// `what` names the object, for the error.
  [[nodiscard]] std::unique_lock<std::shared_mutex> change(const std::string& what) {
    const std::lock_guard in_line(line_);
    std::unique_lock turn(values_);
    if (solves_ > 0) {
      throw std::runtime_error("a solve is using this " + what + "; change it between solves");
    }
    return turn;
  }

  /// A solve runs Python code, which may itself try a change. So it takes no turn, and changes are
  /// refused while it lasts.
  class Solve {
   public:
    explicit Solve(Turns& turns) : turns_(turns) {
      const auto after_any_change = turns.read();
      ++turns.solves_;
    }
    Solve(const Solve&) = delete;
    Solve& operator=(const Solve&) = delete;
    ~Solve() { --turns_.solves_; }

   private:
    Turns& turns_;
  };

 private:
  std::mutex line_;  ///< Keeps a stream of readers from starving a change.
  std::shared_mutex values_;
  std::atomic<int> solves_ = 0;
};

/// A matrix shares its turns with whatever borrows it.
using SharedTurns = std::shared_ptr<Turns>;

}  // namespace windrow::python
