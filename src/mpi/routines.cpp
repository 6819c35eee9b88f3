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

/// The arguments of Cholesky's routines.
template <class T, class Entry>
struct DefiniteSystem {
  /// `b` may be null.
  DefiniteSystem(Call<T>& own, const char* uplo, const Spread<Entry>& a, const Spread<T>* b)
      : call(own) {
    call.begin([&] {
      is_lower = call.is_lower(uplo);
      factors = call.admit_for_factors(a);
      call.checks().square(shape_of(a.layout));
      if (b != nullptr) {
        sides = call.admit("B", *b);
        lu::check_system(call.checks(), shape_of(a.layout), shape_of(b->layout));
      }
      call.checks().memory({{"A", factors.local.footprint()}}, {{"B", sides.local.footprint()}});
      if (!std::is_const_v<Entry>) call.checks().memory({}, {{"A", factors.local.footprint()}});
      return largest_panel(factors);
    });
  }

  void factor() const {
    cholesky::report(call.checks(), call.run([&](Node<T>& node) {
      return factor_cholesky(node, is_lower ? factors : factors.transposed());
    }));
  }

  [[nodiscard]] Faults faults() const {
    return call.run([&](Node<T>& node) { return find_faults(node, factors); });
  }

  void solve() const {
    for (const bool is_first : {true, false}) {
      call.run([&](Node<T>& node) {
        solve_triangle(node, is_first == is_lower ? Op::none : Op::conjugate_transpose, is_first,
                       factors.read_only(), sides);
        return true;
      });
    }
  }

  Call<T>& call;
  bool is_lower = true;
  DistributedMatrix<Entry> factors{};
  DistributedMatrix<T> sides{};
};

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

template <class T>
void potrf(const GridContext<T>& context, const char* uplo, const Spread<T>& a) {
  Call<T> call(context, "mpi::potrf");
  DefiniteSystem<T, T>(call, uplo, a, nullptr).factor();
}

template <class T>
void potrs(const GridContext<T>& context, const char* uplo, const Spread<const T>& a,
           const Spread<T>& b) {
  Call<T> call(context, "mpi::potrs");
  const DefiniteSystem<T, const T> system(call, uplo, a, &b);
  lu::report(call.checks(), system.faults());
  system.solve();
}

template <class T>
void posv(const GridContext<T>& context, const char* uplo, const Spread<T>& a, const Spread<T>& b) {
  Call<T> call(context, "mpi::posv");
  const DefiniteSystem<T, T> system(call, uplo, a, &b);
  system.factor();
  system.solve();
}

#define LOCKSTEP_INSTANTIATE(T)                                                                \
  template void potrf(const GridContext<T>&, const char*, const Spread<T>&);                   \
  template void potrs(const GridContext<T>&, const char*, const Spread<const T>&,              \
                      const Spread<T>&);                                                       \
  template void posv(const GridContext<T>&, const char*, const Spread<T>&, const Spread<T>&);  \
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
