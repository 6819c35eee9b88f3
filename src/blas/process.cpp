#include "blas/process.hpp"

#include <pthread.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include <lockstep/dense/detail/tuned_engines.hpp>

namespace lockstep::detail::blas {
namespace {

// A fork waits for this, or the child could inherit a half-made static whose maker is gone.
std::mutex starting;
std::atomic<bool> started = false;
bool forked = false;
Settings current;

// Not a thread_local object, which exit() would destroy before handlers that may still multiply.
pthread_key_t workspaces_key;

[[gnu::constructor]] void watch_for_forks() {
  pthread_atfork([] { starting.lock(); }, [] { starting.unlock(); },
                 [] {
                   forked = true;
                   starting.unlock();
                 });
}

void start() {
  const std::scoped_lock lock(starting);
  if (started) return;
  current = read_settings();
  pthread_key_create(&workspaces_key,
                     [](void* owned) { delete static_cast<ThreadMemory::Workspaces*>(owned); });
  try {
    usual_threads();
#define LOCKSTEP_PREPARE(T) tuned_engines<T>({.kind = Queue::Kind::host});
    LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_PREPARE)
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the call meets it again
  }
  started = true;
}

}  // namespace

const Settings& settings() {
  if (!started) start();
  return current;
}

bool is_forked() { return forked; }

ThreadMemory::ThreadMemory()
    : workspaces_(static_cast<Workspaces*>(pthread_getspecific(workspaces_key))) {
  if (workspaces_ != nullptr) return;
  workspaces_ = new Workspaces;
  pthread_setspecific(workspaces_key, workspaces_);
}

ThreadMemory::~ThreadMemory() {
  constexpr std::size_t most_kept = std::size_t{256} << 20;
  for (Workspace* each :
       {&workspaces_->host, &workspaces_->device, &workspaces_->device_operands}) {
    if (each->bytes() > most_kept) *each = {};
  }
}

}  // namespace lockstep::detail::blas
