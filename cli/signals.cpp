#include "signals.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>

namespace windrow::cli {
namespace {

/// Never freed, since a signal may come while the program exits.
const std::vector<std::filesystem::path>* unfinished_files = nullptr;

void remove_files_and_end(int number) {
  for (const std::filesystem::path& file : *unfinished_files) unlink(file.c_str());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void remove_on_signal(std::vector<std::filesystem::path> files) {
  unfinished_files = new std::vector(std::move(files));
  for (const int number :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGVTALRM, SIGXCPU, SIGUSR1, SIGUSR2}) {
    struct sigaction current {};
    sigaction(number, nullptr, &current);
    // An ignored signal stays ignored, as nohup expects.
    if (current.sa_handler == SIG_DFL) std::signal(number, remove_files_and_end);
  }
}

}  // namespace windrow::cli
