// Preloaded into the command. It sends the signal in SIGNAL when a file is full but not yet in
// place. With NAMED set, the file system has no nameless files, as NFS has none.

#include <dlfcn.h>
#include <linux/fcntl.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <string>

#pragma GCC visibility push(default)

extern "C" int fsync(int /*descriptor*/) {
  const char* number = std::getenv("SIGNAL");
  return number == nullptr ? 0 : std::raise(std::stoi(number));
}

extern "C" int open(const char* path, int flags, ...) {
  const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
  if (is_nameless && std::getenv("NAMED") != nullptr) {
    errno = EOPNOTSUPP;
    return -1;
  }
  va_list arguments;
  va_start(arguments, flags);
  const int mode = is_nameless || (flags & O_CREAT) != 0 ? va_arg(arguments, int) : 0;
  va_end(arguments);
  return reinterpret_cast<decltype(&open)>(dlsym(RTLD_NEXT, "open"))(path, flags, mode);
}

#pragma GCC visibility pop
