#pragma once

// The steps that the factorisations are made of. They synchronise the workers only where they say
// so.

#include <type_traits>

#include <lockstep/small/detail/strips.hpp>

namespace lockstep::detail::small {

/// The first of the largest sizes, and where it is.
template <class Real>
struct Largest {
  Real size;
  Position<Real> at;
};

/// Every worker searches the whole span, which must not be empty.
template <int Most, class Size>
LOCKSTEP_FLAT auto largest_in(Span<Most> span, const Size& size_at) {
  using Real = std::remove_cvref_t<decltype(size_at(0))>;
  Largest<Real> best{size_at(span.begin), Position<Real>(span.begin)};
  ascend(span.from(span.begin + 1), [&](int i) {
    const Real size = size_at(i);
    const auto wins = outranks(size, best.size);
    best.size = choose(wins, size, best.size);
    best.at = choose(wins, i, best.at);
  });
  return best;
}

/// Or 0 for an empty span.
template <class Real, int Most, class Entry>
LOCKSTEP_FLAT Real greatest_size(Span<Most> span, const Entry& entry) {
  Real greatest = 0;
  ascend(span, [&](int i) { greatest = greater_of(size_of(entry(i)), greatest); });
  return greatest;
}

/// Of the entries of `a` from the diagonal down, or of all. `room` takes a number for each row.
/// This step does synchronise.
template <class Workers, class A, class Room>
LOCKSTEP_FLAT auto greatest_size(const Workers& workers, const A& a, const Room& room,
                                 bool is_lower = false) {
  using Real = typename A::Number;
  workers.each(a.down(), [&](int i) {
    room(i) = greatest_size<Real>(a.across().before(is_lower ? i + 1 : a.cols), a.row(i));
  });
  workers.sync();
  const Real greatest = greatest_size<Real>(a.down(), room);
  workers.sync();
  return greatest;
}

template <int Most, class X, class Y>
LOCKSTEP_FLAT auto dot(Span<Most> span, const X& x, const Y& y) {
  std::remove_cvref_t<decltype(x(0) * y(0))> sum = 0;
  ascend(span, [&](int i) { sum += x(i) * y(i); });
  return sum;
}

/// Exchanges row j with `other`, which is j or one of the `rows`. In a plain matrix in memory, that
/// is all. Registers and lanes cannot be indexed, so there each candidate takes part by selection.
template <class Workers, class A, class Row, int MostRows, int MostCols>
LOCKSTEP_FLAT void swap_rows(const Workers& workers, const A& a, int j, const Row& other,
                             Span<MostRows> rows, Span<MostCols> cols) {
  using Number = typename A::Number;
  if constexpr (is_lanes<Number> || (LOCKSTEP_GPU_PASS && MostRows > 0)) {
    const auto swap_where = [&](int i) {
      const auto takes = other == i;
      workers.each(cols, [&](int l) {
        const Number upper = a(j, l);  // NOLINT(*-copy-initialization)
        const Number lower = a(i, l);  // NOLINT(*-copy-initialization)
        a(j, l) = choose(takes, lower, upper);
        a(i, l) = choose(takes, upper, lower);
      });
    };
    if constexpr (MostRows > 0) {
      ascend(rows, swap_where);
    } else {
      const auto moves = other != j && other >= rows.begin && other < rows.end;
      for (unsigned left = lane_bits(moves); left != 0;) {
        const auto i = static_cast<int>(Row::Machine::lane(other.values, lowest_bit(left)));
        swap_where(i);
        left &= ~lane_bits(other == i);
      }
    }
  } else if (rows.begin < rows.end) {
    if (other != j) workers.each(cols, [&](int l) { lu::exchange(a(j, l), a(other, l)); });
  }
}

/// With a row further down, in all columns.
template <class Workers, class A, class Row>
LOCKSTEP_FLAT void swap_rows(const Workers& workers, const A& a, int j, const Row& other) {
  swap_rows(workers, a, j, other, a.down().from(j + 1), a.across());
}

/// Returns `to`. It synchronises.
template <class Workers, class To, class From>
LOCKSTEP_FLAT To copy(const Workers& workers, const To& to, const From& from) {
  each_entry(workers, to, [&](int i, int j) { to(i, j) = from(i, j); });
  workers.sync();
  return to;
}

/// c(i, l) -= x(i) y(l)
template <class Workers, class C, int MostRows, int MostCols, class X, class Y>
LOCKSTEP_FLAT void subtract_outer(const Workers& workers, const C& c, Span<MostRows> rows,
                                  Span<MostCols> cols, const X& x, const Y& y) {
  const auto along = [&](auto span, const auto& line, const auto& value) {
    constexpr bool has_whole_lines = std::is_base_of_v<Alone, Workers>;
    if constexpr (has_whole_lines) assign(span, line, value);
    if constexpr (!has_whole_lines) workers.along(span, [&](int e) { line(e) = value(e); });
  };
  if constexpr (LOCKSTEP_GPU_PASS && Workers::is_alone && MostCols == 0) {
    each_strip<typename C::Number>(workers, cols, [&]<class Row>(std::type_identity<Row>, int l) {
      subtract_multiples(c, rows, l, x, Row::at(y.transposed(), 0, l));
    });
  } else if constexpr (C::by_rows) {
    workers.lines(rows, [&](int i) {
      const auto left = x(i);
      along(cols, c.row(i), [&](int l) { return lu::less_product(c(i, l), left, y(l)); });
    });
  } else {
    workers.lines(cols, [&](int l) {
      const auto right = y(l);
      along(rows, c.column(l), [&](int i) { return lu::less_product(c(i, l), x(i), right); });
    });
  }
}

/// Puts `values` in order, and calls swap(j, other) for what belongs to them. It synchronises.
template <class Workers, class Values, class Swap>
LOCKSTEP_FLAT void sort(const Workers& workers, const Values& values, bool ascends,
                        const Swap& swap) {
  using Real = typename Values::Number;
  ascend(values.down().before(values.rows - 1), [&](int j) {
    const auto first = largest_in(values.down().from(j),
                                  [&](int i) -> Real { return ascends ? -values(i) : values(i); });
    workers.sync();
    swap_rows(workers, values, j, first.at);
    swap(j, first.at);
    workers.sync();
  });
}

}  // namespace lockstep::detail::small
