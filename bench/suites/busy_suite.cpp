#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <memory>

#include "harness/race.hpp"
#include "suites/solve_problem.hpp"
#include "suites/suites.hpp"

namespace windrow::bench {
namespace {

/// Other programs, which only spin.
class BusyProcesses {
 public:
  explicit BusyProcesses(int count) {
    while (std::ssize(children_) < count) {
      const pid_t child = fork();
      if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
      if (child == 0) spin();
      children_.push_back(child);
    }
  }
  BusyProcesses(const BusyProcesses&) = delete;
  BusyProcesses& operator=(const BusyProcesses&) = delete;
  ~BusyProcesses() {
    for (const pid_t child : children_) kill(child, SIGKILL);
    for (const pid_t child : children_) waitpid(child, nullptr, 0);
  }

 private:
  [[noreturn]] static void spin() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (volatile bool spins = true; spins;) {
    }
    _exit(0);
  }

  std::vector<pid_t> children_;
};

/// A mean, since a median of short batches would leave out the waits for a core.
double mean_microseconds(const Run& run, const std::function<void()>& call) {
  double seconds = 0;
  int calls = 0;
  for (; seconds < (run.quick ? 0.01 : 0.3); ++calls) seconds += cli::seconds_of(run.device, call);
  return 1e6 * seconds / calls;
}

void time_beside_others(const Run& run, const std::string& name) {
  const auto problem = make_problem<double>(io::generate(name));
  Resident<double> on(run.device, problem);
  const auto solve_on = [&](const char* contender, const Device& device) -> Contender {
    return {contender, [&on, device, A = std::make_shared<Matrix<double>>(device, on.view())] {
              cg(device, *A, on.x, on.y, {.rtol = 1e-4, .start_from_zero = true});
            }};
  };
  Field field{{}, {solve_on("Windrow on one thread", Device::cpu(1))}, {}, mean_microseconds};
  for (const std::string& tuning : run.tunings)
    field.ours.push_back(solve_on("Windrow", run.sibling(tuning)));

  Result blank;
  blank.suite = "busy";
  blank.name = name;
  blank.type = "double";
  blank.entries = problem.entries();
  const BusyProcesses others(2 * Device::cpu().threads());
  SolutionCheck check(problem);
  for (const Result& result : race(run, blank, field, [&](const Contender& contender) {
         contender.call();
         check(contender.name, on.y.to_host());
       })) {
    run.report(result);
  }
}

}  // namespace

void run_busy_suite(const Run& run) {
  if (run.device.kind() != DeviceKind::cpu) return;
  for (const char* name : {"poisson2d:100", "poisson2d:300", "poisson3d:60", "poisson3d:100"}) {
    if (run.wants(name)) time_beside_others(run, name);
  }
}

}  // namespace windrow::bench
