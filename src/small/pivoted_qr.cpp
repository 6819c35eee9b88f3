// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.
//
// `gels` for one large system. Its two steps that pass over the matrix are fused here: a column's
// new length is summed as the column is reflected.

#include <algorithm>

#include "cpu/isa.hpp"
#include "small/in_lanes.hpp"
#include "small/vector_thread.hpp"

namespace lockstep::detail::small {
namespace {

template <class T, int VectorBytes>
struct ReflectingThread : VectorThread<T, VectorBytes> {
  using Real = typename VectorThread<T, VectorBytes>::Real;

  T* v;        ///< the latest reflector, with all its zeros
  T* squares;  ///< of the columns' lengths below its head

  template <int Columns>
  void reflect(T tau, int head, const Operand<T, false>& a, int left) const {
    constexpr Span<Columns> columns{0, Columns};
    const int top = head / Real::width * Real::width;
    const auto place = [&](int i, int c) { return a.data + (left + c) * a.col_step + i; };
    Real weights[Columns];
    for (int i = top; i < a.rows; i += Real::width) {
      const Real own = load_adjacent<Real>(v + i);
      ascend(columns, [&](int c) { weights[c] += own * load_adjacent<Real>(place(i, c)); });
    }
    ascend(columns, [&](int c) { weights[c] = tau * this->total_of(weights[c]); });

    Real sums[Columns];
    const auto reflect_rows = [&](int i, const auto& is_below_head) {
      const Real own = load_adjacent<Real>(v + i);
      ascend(columns, [&](int c) {
        const Real entry = load_adjacent<Real>(place(i, c)) - weights[c] * own;
        store_adjacent(place(i, c), entry);
        sums[c] += choose(is_below_head, entry, 0) * entry;
      });
    };
    reflect_rows(top, indices_from<Real>(top) > head);
    for (int i = top + Real::width; i < a.rows; i += Real::width) reflect_rows(i, true);
    ascend(columns, [&](int c) { squares[left + c] = this->total_of(sums[c]); });
  }
};

/// Only where the lengths are not known, or may have underflowed, does it pass over the matrix.
template <class T, int VectorBytes>
int take_column(const ReflectingThread<T, VectorBytes>& thread, const Operand<T, false>& a, int k,
                const T& /*down*/, const Operand<T, false>& room) {
  constexpr T least_square = smallest_normal<T> / epsilon<T>;
  const auto is_known = [](T square) { return square >= least_square; };
  if (k == 0 || std::none_of(thread.squares + k, thread.squares + a.cols, is_known)) {
    ascend(a.across().from(k), [&](int j) {
      room(j) = thread.sum_of(a.down().from(k), [&]<class Number>(int i, Number) {
        const Number lifted = load_adjacent<Number>(&a(i, j)) * lift_of_short_columns<T>;
        return lifted * lifted;
      });
    });
  }
  const T* const longest = std::max_element(thread.squares + k, thread.squares + a.cols);
  const auto other = static_cast<int>(longest - thread.squares);
  if (other != k) std::swap_ranges(&a(0, k), &a(a.rows, k), &a(0, other));
  return other;
}

template <class T, int VectorBytes>
T reduce_column(const ReflectingThread<T, VectorBytes>& thread, const Operand<T, false>& a, int k,
                const Operand<T, false>& b) {
  constexpr int together = 4;
  const T tau = make_reflector(thread, a.column(k), k);
  if (k > 0) thread.v[k - 1] = 0;
  thread.v[k] = 1;
  std::copy(&a(k + 1, k), &a(a.rows, k), thread.v + k + 1);

  // Each pass begins with the columns that the last one has left in the cache.
  const int groups = (a.cols - k - 1) / together;
  for (int g = 0; g < groups; ++g) {
    const int group = k % 2 == 0 ? g : groups - 1 - g;
    thread.template reflect<together>(tau, k, a, a.cols - (group + 1) * together);
  }
  ascend(a.across().from(k + 1).before(a.cols - groups * together),
         [&](int j) { thread.template reflect<1>(tau, k, a, j); });

  if (b.cols == 1 && b.row_step == 1) {
    const T weight = tau * thread.sum(a.down().from(k), thread.v, b.data);
    ascend(a.down().from(k), [&](int i) { b.data[i] -= weight * thread.v[i]; });
  } else {
    reflect_columns(thread, tau, k, a.column(k), b.leading(a.rows, b.cols), b.across());
  }
  return tau;
}

}  // namespace

template <class T, int VectorBytes>
[[gnu::flatten]] int solve_with_pivoting(const Settings& settings, const System<T, false>& given) {
  System<T, false> system = given;
  Operand<T, false>& a = system.numbers[0];
  a.row_step = system.work.row_step = 1;  // so that the compiler knows
  for (int j = 0; j <= a.cols; ++j) std::fill(&a(a.rows, j), &a(0, j + 1), T(0));
  const ReflectingThread<T, VectorBytes> thread{{}, &a(0, a.cols), system.work.data};
  return run<Routine::gels>(thread, settings, system);
}

template int solve_with_pivoting<float, cpu::LOCKSTEP_ISA.vector_bytes>(
    const Settings&, const System<float, false>&);
template int solve_with_pivoting<double, cpu::LOCKSTEP_ISA.vector_bytes>(
    const Settings&, const System<double, false>&);

}  // namespace lockstep::detail::small
