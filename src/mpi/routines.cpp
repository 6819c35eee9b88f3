// The public routines below their Views.

#include <lockstep/mpi/detail/routines.hpp>

#include "mpi/algorithms.hpp"
#include "mpi/call.hpp"

namespace lockstep::detail::mpi {
namespace {

template <class Int>
std::span<Int> pivots_for(const Layout& a, const lu::Pivots<Int>& pivots) {
  return {pivots.data, static_cast<std::size_t>(lesser(a.rows, a.cols))};
}

template <class T>
void factor_or_throw(Call<T>& call, const DistributedMatrix<T>& a, std::span<int> pivots) {
  lu::report(call.checks(), call.run([&](Node<T>& node) { return factor(node, a, pivots); }));
}

template <class T>
void solve(Call<T>& call, Op op, const DistributedMatrix<const T>& factors,
           std::span<const int> pivots, const DistributedMatrix<T>& b) {
  call.run([&](Node<T>& node) {
    solve_factored(node, op, factors, pivots, b);
    return true;
  });
}

}  // namespace

template <class T>
GemmInfo gemm(const GridContext<T>& context, const char* trans_a, const char* trans_b, T alpha,
              const Spread<const T>& a, const Spread<const T>& b, T beta, const Spread<T>& c) {
  Call<T> call(context, "mpi::gemm");
  Multiplication<T> product{};
  call.begin([&] {
    product = {call.op("trans_a", trans_a), call.op("trans_b", trans_b), alpha,
               call.admit("A", a),          call.admit("B", b),          beta,
               call.admit("C", c)};
    call.agreement().expect_same_bits("alpha", alpha + T(0));  // which makes one zero of both
    call.agreement().expect_same_bits("beta", beta + T(0));
    call.checks().product(product.op_a, product.op_b, shape_of(a.layout), shape_of(b.layout),
                          shape_of(c.layout));
    call.checks().memory({{"A", product.a.local.footprint()}, {"B", product.b.local.footprint()}},
                         {{"C", product.c.local.footprint()}});
    return Footprint{};
  });
  return call.run([&](Node<T>& node) { return multiply(node, product); });
}

template <class T>
void getrf(const GridContext<T>& context, const Spread<T>& a, const lu::Pivots<int>& pivots) {
  Call<T> call(context, "mpi::getrf");
  DistributedMatrix<T> factors{};
  call.begin([&] {
    factors = call.admit_for_lu(a, pivots);
    call.checks().memory({}, {{"A", factors.local.footprint()}, {"pivots", pivots.footprint()}});
    return largest_panel(factors);
  });
  factor_or_throw(call, factors, pivots_for(a.layout, pivots));
}

template <class T>
void getrs(const GridContext<T>& context, const char* trans, const Spread<const T>& a,
           const lu::Pivots<const int>& pivots, const Spread<T>& b) {
  Call<T> call(context, "mpi::getrs");
  Op op{};
  DistributedMatrix<const T> factors{};
  DistributedMatrix<T> sides{};
  call.begin([&] {
    op = call.op("trans", trans);
    factors = call.admit_for_lu(a, pivots);
    sides = call.admit("B", b);
    lu::check_system(call.checks(), shape_of(a.layout), shape_of(b.layout));
    call.checks().memory({{"A", factors.local.footprint()}, {"pivots", pivots.footprint()}},
                         {{"B", sides.local.footprint()}});
    lu::check_swaps(call.checks(), pivots_for(a.layout, pivots));
    call.agreement().expect_same_bytes("the list of pivots",
                                       std::as_bytes(pivots_for(a.layout, pivots)));
    return largest_panel(factors);
  });
  lu::report(call.checks(), call.run([&](Node<T>& node) { return find_faults(node, factors); }));
  solve(call, op, factors, pivots_for(a.layout, pivots), sides);
}

template <class T>
void gesv(const GridContext<T>& context, const Spread<T>& a, const lu::Pivots<int>& pivots,
          const Spread<T>& b) {
  Call<T> call(context, "mpi::gesv");
  DistributedMatrix<T> factors{};
  DistributedMatrix<T> sides{};
  call.begin([&] {
    factors = call.admit_for_lu(a, pivots);
    sides = call.admit("B", b);
    lu::check_system(call.checks(), shape_of(a.layout), shape_of(b.layout));
    call.checks().memory({}, {{"A", factors.local.footprint()},
                              {"pivots", pivots.footprint()},
                              {"B", sides.local.footprint()}});
    return largest_panel(factors);
  });
  const std::span<int> rows = pivots_for(a.layout, pivots);
  factor_or_throw(call, factors, rows);
  solve(call, Op::none, factors.read_only(), std::span<const int>(rows), sides);
}

#define LOCKSTEP_INSTANTIATE(T)                                                                \
  template GemmInfo gemm(const GridContext<T>&, const char*, const char*, T,                   \
                         const Spread<const T>&, const Spread<const T>&, T, const Spread<T>&); \
  template void getrf(const GridContext<T>&, const Spread<T>&, const lu::Pivots<int>&);        \
  template void getrs(const GridContext<T>&, const char*, const Spread<const T>&,              \
                      const lu::Pivots<const int>&, const Spread<T>&);                         \
  template void gesv(const GridContext<T>&, const Spread<T>&, const lu::Pivots<int>&,          \
                     const Spread<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
