#pragma once

#include <unistd.h>

#include <iostream>
#include <string>

namespace lockstep::perf {

/// Says on standard error what is running: in place on a terminal, and a line at a time in a log.
class Progress {
 public:
  explicit Progress(int comparisons) : comparisons_(comparisons) {}

  void begin(const std::string& comparison) {
    heading_ =
        "[" + std::to_string(++begun_) + "/" + std::to_string(comparisons_) + "] " + comparison;
    std::cerr << heading_ << (on_terminal_ ? "" : "\n");
  }

  void step(const std::string& text) const {
    if (on_terminal_) std::cerr << erase_line << heading_ << ": " << text;
  }

  void end() const {
    if (on_terminal_) std::cerr << erase_line;
  }

 private:
  static constexpr const char* erase_line = "\r\033[K";

  int comparisons_;
  int begun_ = 0;
  std::string heading_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace lockstep::perf
