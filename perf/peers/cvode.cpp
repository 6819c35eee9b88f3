#include "peers/cvode.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

const SharedLibrary& sundials() {
  static const SharedLibrary library = [] {
    SharedLibrary newer("libsundials_cvode.so.7");
    return newer.loaded() ? newer : SharedLibrary("libsundials_cvode.so.6");
  }();
  return library;
}

/// All of its objects are pointers. A length may have 32 or 64 bits, and a register holds either.
template <class Result, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  return sundials().find<Result(Arguments...)>(name)(arguments...);
}

/// One thread's integrator.
class Cvode {
 public:
  Cvode(const HostSystem& system, double relative, double absolute) : system_(system) {
    constexpr int bdf = 2;
    const std::int64_t n = system.unknowns;
    call<int>("SUNContext_Create", nullptr, &context_);
    vector_ = call<void*>("N_VNew_Serial", n, context_);
    std::fill_n(entries_of_vector_(vector_), n, 0.0);
    matrix_ = call<void*>("SUNDenseMatrix", n, n, context_);
    solver_ = call<void*>("SUNLinSol_Dense", vector_, matrix_, context_);
    memory_ = call<void*>("CVodeCreate", bdf, context_);
    call<int>("CVodeInit", memory_, &rates, 0.0, vector_);
    call<int>("CVodeSetUserData", memory_, this);
    call<int>("CVodeSStolerances", memory_, relative, absolute);
    call<int>("CVodeSetMaxNumSteps", memory_, 1'000'000L);
    call<int>("CVodeSetLinearSolver", memory_, solver_, matrix_);
    if (system.jacobian) call<int>("CVodeSetJacFn", memory_, &jacobian);
  }
  Cvode(const Cvode&) = delete;
  Cvode& operator=(const Cvode&) = delete;
  ~Cvode() {
    call<void>("CVodeFree", &memory_);
    call<int>("SUNLinSolFree", solver_);
    call<void>("SUNMatDestroy", matrix_);
    call<void>("N_VDestroy", vector_);
    call<int>("SUNContext_Free", &context_);
  }

  void advance(Index cell, double* y, double interval) {
    constexpr int to_the_end = 1;
    double* const own = entries_of_vector_(vector_);
    double reached = 0;
    cell_ = cell;
    std::copy_n(y, system_.unknowns, own);
    restart_(memory_, 0, vector_);
    if (advance_(memory_, interval, vector_, &reached, to_the_end) < 0) own[0] = NAN;
    std::copy_n(own, system_.unknowns, y);
  }

 private:
  static int rates(double /*t*/, void* y, void* dydt, const Cvode* self) {
    self->system_.rates(self->cell_, self->entries_of_vector_(y), self->entries_of_vector_(dydt));
    return 0;
  }

  static int jacobian(double /*t*/, void* y, void* /*dydt*/, void* matrix, const Cvode* self,
                      void* /*work*/, void* /*work*/, void* /*work*/) {
    const int n = self->system_.unknowns;
    double* const entries = self->entries_of_matrix_(matrix);
    self->system_.jacobian(self->cell_, self->entries_of_vector_(y), entries);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < i; ++j) std::swap(entries[i * n + j], entries[j * n + i]);
    }
    return 0;
  }

  // Those that are timed are looked up once.
  double* (*entries_of_vector_)(void*) = sundials().find<double*(void*)>("N_VGetArrayPointer");
  double* (*entries_of_matrix_)(void*) = sundials().find<double*(void*)>("SUNDenseMatrix_Data");
  int (*restart_)(void*, double, void*) = sundials().find<int(void*, double, void*)>("CVodeReInit");
  int (*advance_)(void*, double, void*, double*,
                  int) = sundials().find<int(void*, double, void*, double*, int)>("CVode");

  const HostSystem& system_;
  Index cell_ = 0;
  void* context_ = nullptr;
  void* vector_ = nullptr;
  void* matrix_ = nullptr;
  void* solver_ = nullptr;
  void* memory_ = nullptr;
};

}  // namespace

std::string cvode_name() {
  if (!sundials().loaded()) return "";
  std::array<char, 32> version{};
  call<int>("SUNDIALSGetVersion", version.data(), static_cast<int>(version.size()));
  return std::string("CVODE ") + version.data();
}

void run_cvode(const HostSystem& system, std::span<const Index> cells, std::span<double> y,
               double interval, double relative, double absolute) {
  const Index count = std::ssize(cells);
#pragma omp parallel num_threads(system.threads)
  {
    Cvode cvode(system, relative, absolute);
#pragma omp for schedule(dynamic, 4)
    for (Index c = 0; c < count; ++c) cvode.advance(cells[c], &y[c * system.unknowns], interval);
  }
}

}  // namespace lockstep::perf
