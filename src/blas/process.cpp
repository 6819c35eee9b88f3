#include "blas/process.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/planner.hpp>

#include "blas/products.hpp"
#include "cpu/processor.hpp"

namespace lockstep::detail::blas {
namespace {

// A fork waits for this, or the child could inherit a half-made static whose maker is gone.
std::mutex starting;
std::atomic<bool> started = false;
bool forked = false;
Settings current;

// The program's OpenMP runtime. If another compiler built the program, that is not the one which
// this library is linked to, and neither sees the other's regions.
using Query = int (*)();
Query programs_level = nullptr;
Query programs_max_level = nullptr;

std::atomic<Query> threads_of_wheels[2];  // with integers of 32 and of 64 bits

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
  programs_level = reinterpret_cast<Query>(dlsym(RTLD_DEFAULT, "omp_get_active_level"));
  programs_max_level = reinterpret_cast<Query>(dlsym(RTLD_DEFAULT, "omp_get_max_active_levels"));
  pthread_key_create(&workspaces_key,
                     [](void* owned) { delete static_cast<ThreadMemory::Workspaces*>(owned); });
  try {
    usual_threads();
#define LOCKSTEP_PREPARE(T) best_backend<T>({.kind = Queue::Kind::host});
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

GemmOptions allowed_options() {
  GemmOptions options = settings().options;
  if (!forked) return options;
  if (options.offload.when == Offload::always) {
    give_up_gpu(Error("this process is the child of a fork"), false);
  }
  options.offload.when = Offload::never;
  return options;
}

void* routine_for(const void* caller, const char* name) {
  Dl_info place{};
  void* const library =
      dladdr(caller, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  void* const own = library != nullptr ? dlsym(library, name) : nullptr;
  if (library != nullptr) dlclose(library);
  return own != nullptr ? own : dlsym(RTLD_DEFAULT, name);
}

void follow_threads_of_wheel(std::size_t integer_bytes, const void* caller) {
  std::atomic<Query>& known = threads_of_wheels[integer_bytes / 8];
  if (known != nullptr) return;
  void* const query = routine_for(caller, integer_bytes == 8 ? "scipy_openblas_get_num_threads64_"
                                                             : "scipy_openblas_get_num_threads");
  known = query != nullptr ? reinterpret_cast<Query>(query) : +[] { return max_threads; };
}

int allowed_threads() {
  const bool has_openmp = programs_level != nullptr && programs_max_level != nullptr;
  if (has_openmp && programs_level() >= programs_max_level()) return 1;
  int threads = std::min(cpu::available_threads(), max_threads);
  for (const Query of_wheel : threads_of_wheels) {
    if (of_wheel != nullptr) threads = std::clamp(of_wheel(), 1, threads);
  }
  return threads;
}

ThreadMemory::ThreadMemory()
    : workspaces_(static_cast<Workspaces*>(pthread_getspecific(workspaces_key))) {
  if (workspaces_ == nullptr) {
    workspaces_ = new Workspaces;
    pthread_setspecific(workspaces_key, workspaces_);
  }
  ++workspaces_->users;
}

ThreadMemory::~ThreadMemory() {
  if (--workspaces_->users > 0) return;
  constexpr std::size_t most_kept = std::size_t{256} << 20;
  for (Workspace* each : {&workspaces_->products, &workspaces_->solvers}) {
    if (each->bytes() > most_kept) *each = {};
  }
}

}  // namespace lockstep::detail::blas
