// Never run. It is compiled for AVX2 on every machine, so that check.py always reads the same code.

#include <lockstep/lockstep.hpp>

#include "flow/synthetic_kernels.hpp"

namespace lockstep::test {

using Host = Kokkos::DefaultHostExecutionSpace;

void flattened_kernels(const Kokkos::View<double*, Kokkos::HostSpace>& x,
                       const Kokkos::View<int*, Kokkos::HostSpace>& n,
                       const kernels::EquationOfState<double, Host>& eos,
                       const kernels::PiecewisePolynomial<double, Host>& table) {
  const auto for_both = [&](auto strategy) {
    transform("", Host(), strategy, kernels::Hllc{}, inputs(x, x, x, x, x, x, x, x, x, x),
              outputs(x, x, x, x, x));
    transform("", Host(), strategy, eos, inputs(n, x, x), outputs(x, x));
    transform("", Host(), strategy, kernels::Activation{}, inputs(n, x), outputs(x));
  };
  for_both(flattened);
  for_both(skipping);

  const auto flatten = [&](const auto& kernel, const auto&... in) {
    transform("", Host(), flattened, kernel, inputs(in...), outputs(x));
  };
  flatten(kernels::Minmod{}, x, x);
  flatten(kernels::VanLeer{}, x, x);
  flatten(kernels::MonotonizedCentral{}, x, x);
  flatten(kernels::Superbee{}, x, x);
  flatten(table, x);
  flatten(perf::LikeArms{}, n, x);
  flatten(perf::UnlikeArms{}, n, x);
}

}  // namespace lockstep::test

int main() {}
