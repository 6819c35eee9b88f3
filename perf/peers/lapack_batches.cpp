#include "peers/lapack_batches.hpp"

#include <algorithm>
#include <cstddef>

namespace lockstep::perf {
namespace {

/// One system, and a thread's workspace.
struct LapackCall {
  void* routine;
  int m;
  int n;
  double* a;
  double* b;
  int* pivots;
  int* info;
  std::vector<double>& work;
  std::vector<int>& int_work;

  /// With the lengths of two letters, which Fortran may expect.
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    reinterpret_cast<void (*)(Arguments..., int*, std::size_t, std::size_t)>(routine)(arguments...,
                                                                                      info, 1, 1);
  }
};

void call_lapack(BatchRoutine routine, bool divides_and_conquers, const LapackCall& call) {
  const auto& [symbol, m, n, a, b, pivots, info, work, int_work] = call;
  const int one = 1;
  const auto room = static_cast<int>(work.size());
  const auto int_room = static_cast<int>(int_work.size());
  const double tolerance = 1e-13;
  int rank = 0;
  switch (routine) {
    case BatchRoutine::getrf:
      return call(&n, &n, a, &n, pivots);
    case BatchRoutine::getrs:
      return call("N", &n, &one, a, &n, pivots, b, &n);
    case BatchRoutine::potrf:
      return call("L", &n, a, &n);
    case BatchRoutine::potrs:
      return call("L", &n, &one, a, &n, b, &n);
    case BatchRoutine::gtsv:
      return call(&m, &one, a + 1, a + m, a + Index{2} * m, b, &m);
    case BatchRoutine::gels:
      std::fill_n(pivots, n, 0);
      return call(&m, &n, &one, a, &m, b, &m, pivots, &tolerance, &rank, work.data(), &room);
    case BatchRoutine::syev:
      if (!divides_and_conquers) return call("V", "L", &n, a, &n, b, work.data(), &room);
      return call("V", "L", &n, a, &n, b, work.data(), &room, int_work.data(), &int_room);
  }
}

}  // namespace

std::vector<PreparedProduct> prepare_lapack_loops(const SharedLibrary& library,
                                                  const std::string& name, const SolverBatch& batch,
                                                  [[maybe_unused]] int threads) {
  constexpr const char* names[] = {"dgetrf", "dgetrs", "dpotrf", "dpotrs",
                                   "dgelsy", "dsyev",  "dgtsv"};
  std::vector<std::string> routines{names[static_cast<int>(batch.routine)]};
  if (batch.routine == BatchRoutine::syev) routines.emplace_back("dsyevd");

  std::vector<PreparedProduct> loops;
  for (const std::string& routine : routines) {
    void* const symbol = library.find<void>((routine + "_").c_str());
    if (symbol == nullptr) continue;
    const auto run = [=, divides_and_conquers = routine == "dsyevd"] {
      const auto m = static_cast<int>(batch.rows);
      const auto n = static_cast<int>(batch.cols);
#pragma omp parallel num_threads(threads)
      {
        static thread_local std::vector<double> work;
        static thread_local std::vector<int> int_work;
        work.resize(batch.cols * (2 * batch.cols + 128) + 1);
        int_work.resize(5 * batch.cols + 3);
#pragma omp for schedule(static)
        for (Index s = 0; s < batch.count; ++s) {
          call_lapack(batch.routine, divides_and_conquers,
                      {symbol, m, n, &batch.entry(s, 0, 0), &batch.side(s, 0), &batch.pivot(s, 0),
                       batch.info + s, work, int_work});
        }
      }
    };
    loops.push_back({std::string(name).append(", ").append(routine), run});
  }
  return loops;
}

}  // namespace lockstep::perf
