#include "support/host.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#if defined(_OPENMP)
#include <omp.h>
#endif

#include "support/input_error.hpp"
#include "support/text.hpp"

#include "inspect/processor.hpp"

namespace lockstep::perf {
namespace {

namespace fs = std::filesystem;
constexpr double unlimited = std::numeric_limits<double>::infinity();
int most_threads = std::numeric_limits<int>::max();

/// The rest of the first line that starts with `key`.
std::optional<std::string> field(const fs::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  }
  return std::nullopt;
}

double number(const fs::path& file, std::string_view key, double fallback) {
  const std::string text = field(file, key).value_or("");
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end == text.c_str() ? fallback : value;
}

/// A limit on any enclosing cgroup applies too. Their file caches can be reclaimed.
double cgroup_headroom() {
  double headroom = number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", unlimited) -
                    number("/sys/fs/cgroup/memory/memory.stat", "total_rss ", 0);
  fs::path group = "/sys/fs/cgroup";
  for (const fs::path& step : fs::path(field("/proc/self/cgroup", "0::").value_or("/"))) {
    group /= step.relative_path();
    headroom = std::min(headroom, number(group / "memory.max", "", unlimited) -
                                      number(group / "memory.stat", "anon ", 0));
  }
  return headroom;
}

double ulimit_headroom(decltype(RLIMIT_AS) resource, std::string_view usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) - 1024 * number("/proc/self/status", usage, 0);
}

}  // namespace

int host_threads() { return std::min(inspect::available_threads(), most_threads); }

void limit_host_threads(int most) { most_threads = std::max(most, 1); }

cpu_set_t cores_of_thread() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

cpu_set_t cores_of_process() {
  cpu_set_t cores = cores_of_thread();
#if defined(_OPENMP)
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> of_place(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, of_place.data());
    for (const int core : of_place) CPU_SET(core, &cores);
  }
#endif
  return cores;
}

OnAllCores::OnAllCores() : own_(cores_of_thread()) {
  const cpu_set_t all = cores_of_process();
  sched_setaffinity(0, sizeof all, &all);
}

OnAllCores::~OnAllCores() { sched_setaffinity(0, sizeof own_, &own_); }

void wait_for_idle_threads() {
  for (int tries = 0; tries < 30; ++tries) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(11));  // over one tick of that clock
    if (std::clock() - before < CLOCKS_PER_SEC / 500) return;
  }
}

double available_host_memory() {
  const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const double free = 1024 * number("/proc/meminfo", "MemAvailable", installed / 1024);
  return std::max(0.0, std::min({free, cgroup_headroom(), ulimit_headroom(RLIMIT_AS, "VmSize"),
                                 ulimit_headroom(RLIMIT_DATA, "VmData")}));
}

void require_memory(const std::string& what, double needed, double available, const char* where) {
  if (needed <= available) return;
  throw InputError(formatted("{} needs {} of {} memory, but {} is available", what,
                             with_prefix(needed, "B"), where, with_prefix(available, "B")));
}

}  // namespace lockstep::perf
