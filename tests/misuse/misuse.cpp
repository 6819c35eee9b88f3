// Misuses that must fail to compile. expect_messages.cmake has what the compiler must say.

#include <lockstep/lockstep.hpp>

struct UsesIf {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x) const {
    if (x > 0) return x;
    return -x;
  }
};

struct PlainMember {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    struct State {
      Real x;
      int count;
    };
    return flow.select(x > 0, State{x, 1}, State{x, 2}).x;
  }
};

struct CallsCapture {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    return flow.call([&] { return x; });
  }
};

template <int Mistake>
struct Ported {
  lockstep::LaneView<Kokkos::View<double*>> u;

  template <class Int>
  void operator()(Int i) const {
    const lockstep::Like<Int, double> x = u(i);
    if constexpr (Mistake == 0) u(i) = std::exp(x);
    if constexpr (Mistake == 1) u(i) = static_cast<int>(x);
    if constexpr (Mistake == 2) u(x) = 0;
    if constexpr (Mistake == 3) i += 1;
    if constexpr (Mistake == 4) [[maybe_unused]]
      const std::size_t index = i;
  }
};

struct StoresDirectly {
  lockstep::LaneView<Kokkos::View<double*>> u;

  template <class Flow, class Real>
  void operator()(Flow flow, Real x) const {
    u(flow.element()) = x;
  }
};

void misuse_loops(const Kokkos::View<double*, Kokkos::HostSpace>& vector) {
  using namespace lockstep;
  using Host = Kokkos::DefaultHostExecutionSpace;
  const Kokkos::RangePolicy<Host> policy(0, 1);
  [&]<int... Mistake>(std::integer_sequence<int, Mistake...>) {
    (for_each("", policy, skipping, Ported<Mistake>{}), ...);
  }(std::make_integer_sequence<int, 5>{});
  for_each("", policy, skipping, [](int) {});
  for_lanes(0, 1, [](int) {});
  transform("", Host(), skipping, StoresDirectly{}, inputs(vector), outputs());
}

struct Unfinished {
  static int start(std::int64_t /*i*/) { return 0; }
  static bool step(int& /*state*/) { return true; }
};

struct KeepsString {
  static std::string start(std::int64_t /*i*/) { return {}; }
  static bool step(std::string& /*state*/) { return true; }
  static void finish(std::int64_t /*i*/, const std::string& /*state*/) {}
};

void misuse_uneven_loops() {
  using namespace lockstep;
  using Host = Kokkos::DefaultHostExecutionSpace;
  run_until_done("", Host(), 1, Unfinished{});
  run_until_done("", Host(), 1, KeepsString{});
  Balancer().parallel_for("", Kokkos::RangePolicy<Host>(0, 1), [](int) {});
}

struct WithoutSize {
  void operator()(std::int64_t /*cell*/, double /*t*/, const double* /*y*/,
                  double* /*dydt*/) const {}
};

struct WithoutCell {
  static constexpr int unknowns = 3;
  void operator()(double /*t*/, const double* /*y*/, double* /*dydt*/) const {}
};

void misuse_integrate(const Kokkos::View<double**, Kokkos::HostSpace>& y) {
  const Kokkos::DefaultHostExecutionSpace space;
  lockstep::integrate("", space, lockstep::dormand_prince, WithoutSize{}, y, 0, 1);
  lockstep::integrate("", space, lockstep::dormand_prince, WithoutCell{}, y, 0, 1,
                      {.absolute = {1, 2}});
}

void misuse(const Kokkos::View<double**>& matrix, const Kokkos::View<float**>& floats,
            const Kokkos::View<double*>& vector) {
  using namespace lockstep;
  random_pair<double>(branching, 1, 0);
  transform("", Kokkos::DefaultExecutionSpace(), flattened, PlainMember{}, inputs(vector),
            outputs(vector));
  transform("", Kokkos::DefaultExecutionSpace(), branching, CallsCapture{}, inputs(vector),
            outputs(vector));
  gemm("N", "N", 1, matrix, matrix, 0, matrix, epilogue(regrouped, kernels::Activation{}));
  epilogue(flattened, kernels::Activation{}, vector);
  gemm("N", "N", 1, floats, matrix, 0, matrix);
  gemm("N", "N", 1, matrix, vector, 0, matrix);
  gemm("N", "N", 1, matrix, matrix, 0, Kokkos::View<const double**>(matrix));
  gemm_batched("N", "N", 1, matrix, matrix, 0, matrix);
  static_cast<void>(reproducible_sum(matrix));
  spmv(1, CsrMatrix<float, Kokkos::DefaultExecutionSpace::memory_space>(), vector, 0, vector);
  getrf(matrix, vector);
  trsm("L", "L", "N", "N", 1, floats, matrix);
  getrf_batched(matrix, matrix, vector);
  gemm_in_thread<'X'>(1, matrix, matrix, 0, matrix);
  const Kokkos::View<double[3][2]> tall("tall");
  gemm_in_thread(1, tall, tall, 0, matrix);
  transform("", Kokkos::DefaultExecutionSpace(), flattened, UsesIf{}, inputs(vector),
            outputs(vector));
  transform("", Kokkos::DefaultExecutionSpace(), branching, UsesIf{}, inputs(matrix),
            outputs(vector));
}
