#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <string>

namespace lockstep::test {

/// What `work` writes to standard error as it ends its process, which is a child of this one.
inline std::string last_words(const std::function<void()>& work) {
  int ends[2] = {};
  if (pipe(ends) != 0) return "(no pipe)";
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGABRT, SIG_DFL);  // or doctest would report it
    dup2(ends[1], STDERR_FILENO);
    work();
    std::_Exit(0);
  }
  close(ends[1]);
  std::string words(4096, ' ');
  words.resize(std::max<ssize_t>(read(ends[0], words.data(), words.size()), 0));
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? "(it returned)" : words;
}

}  // namespace lockstep::test
