#pragma once

// The built programs, run as a user runs them.

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <algorithm>
#include <string>

#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace lockstep::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// The programs lie beside this one.
inline Outcome run(const Folder& folder, const std::string& command,
                   const std::string& setup = "") {
  const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const Folder logs;
  const std::string line = "cd '" + folder / "" + "' && " + setup + " '" + programs + "'/" +
                           command + " >'" + logs / "out" + "' 2>'" + logs / "err" + "'";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, logs.read("out"), logs.read("err")};
}

inline std::string on_device() { return std::string(" --device ") + device().info().kind(); }

inline void check_refusal(const Outcome& outcome, int status, const std::string& cause) {
  CHECK(outcome.status == status);
  CHECK(outcome.err == Has{cause});
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

}  // namespace lockstep::test
