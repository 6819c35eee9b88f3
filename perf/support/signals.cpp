#include "support/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>
#include <iostream>
#include <thread>
#include <utility>

#include "files/output_file.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

sem_t arrival;
std::atomic<int> first_signal = 0;
std::mutex saving;
const std::function<void()>* saver = nullptr;

/// Later signals change nothing, as `timeout` and launchers send several.
void note_signal(int number) {
  if (int none = 0; first_signal.compare_exchange_strong(none, number)) sem_post(&arrival);
}

void save_and_end() {
  constexpr unsigned patience = 20;  // seconds, for an output that nobody reads
  while (sem_wait(&arrival) != 0) {
  }
  alarm(patience);
  saving.lock();  // for good
  try {
    if (saver != nullptr) (*saver)();
  } catch (const std::exception& error) {
    std::cerr << "lockstep: " << one_line(error.what()) << '\n';
  }
  abandon_drafts();
  std::fflush(stdout);
  std::signal(first_signal, SIG_DFL);
  kill(getpid(), first_signal);
}

}  // namespace

void handle_ending_signals() {
  sem_init(&arrival, 0, 0);
  try {
    std::thread(save_and_end).detach();
  } catch (const std::exception&) {
    return;  // under a tight limit on memory; the signals then end it at once
  }
  for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU}) {
    if (std::signal(number, note_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void yield_to_signal() {
  while (first_signal != 0) pause();
}

OnSignal::OnSignal(std::function<void()> save) : save_(std::move(save)) {
  const auto lock = postpone();
  saver = &save_;
}

OnSignal::~OnSignal() {
  const auto lock = postpone();
  saver = nullptr;
}

std::unique_lock<std::mutex> OnSignal::postpone() { return std::unique_lock(saving); }

}  // namespace lockstep::perf
