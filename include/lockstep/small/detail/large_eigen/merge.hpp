#pragma once

// Cuppen's merge of two halves of a tridiagonal matrix. In the basis of their eigenvectors, the
// whole is D + z z^T. Each step here takes one merge, and one item or adjacent ones.

#include <lockstep/small/detail/large_eigen/workspace.hpp>

namespace lockstep::detail::small {

/// The merges of one level, which lie one after another in every array.
template <class T>
struct Merges {
  EigenWorkspace<T> work;
  int half;

  [[nodiscard]] LOCKSTEP_INLINE int order() const { return 2 * half; }
  [[nodiscard]] LOCKSTEP_INLINE Index start(Index merge) const { return merge * order(); }
  [[nodiscard]] LOCKSTEP_INLINE Summary<T>& summary(Index merge) const {
    return work.summaries[start(merge) / work.padded];
  }

  /// The entry that was torn out between the halves.
  [[nodiscard]] LOCKSTEP_INLINE T coupling(Index merge) const {
    return work.beside[start(merge) + half - 1] * Scale<T>(summary(merge).norm).down;
  }
};

/// Puts the halves' eigenvalues in one order. z comes from the rows on either side of the tear.
template <class T>
struct SortTerms {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int row) const {
    const int half = level.half;
    const bool is_upper = row < half;
    const int own = is_upper ? row : row - half;
    const T* const values = level.work.values + level.start(merge);
    const T* const others = values + (is_upper ? half : 0);
    int before = 0;
    for (int end = half; before < end;) {
      const int middle = (before + end) / 2;
      const bool precedes = is_upper ? others[middle] < values[row] : others[middle] <= values[row];
      before = precedes ? middle + 1 : before;
      end = precedes ? end : middle;
    }
    const T coupling = level.coupling(merge);
    const T weight = root_of(size_of(coupling));
    const T entry = level.work.vectors[(level.start(merge) + half - 1) * half + row];
    level.work.sorted[level.start(merge) + own + before] = {
        values[row], entry * (is_upper ? weight : signed_like(weight, coupling)), row};
  }
};

/// Sets aside the poles that are eigenvalues already, as their z is tiny or another pole is close.
template <class T>
struct Deflate {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int /*only*/) const {
    constexpr T tolerance = 2 * epsilon<T>;  // the norm is below 2
    const EigenWorkspace<T>& work = level.work;
    const Index start = level.start(merge);
    const T length = root_of(2 * size_of(level.coupling(merge)));
    const auto put = [&](int place, const Term<T>& term) {
      work.poles[start + place] = term.pole;
      work.z[start + place] = term.z;
      work.rows[start + place] = term.row;
    };
    Remainder<T> left{};
    int deflated = level.order();
    Term<T> last{};
    const auto term_at = [&](int i) { return work.sorted[start + i]; };
    stream(Span<0>{0, level.order()}, term_at, [&](int /*i*/, Term<T> term) {
      if (size_of(term.z) * length <= tolerance) return put(--deflated, term);
      left.z_squared += term.z * term.z;
      const T gap = term.pole - last.pole;
      const T squares = term.z * term.z + last.z * last.z;
      if (left.poles > 0 && size_of(gap * term.z * last.z) <= tolerance * squares) {
        const T joint = root_of(squares);
        const Rotation<T> turn{term.z / joint, -last.z / joint};
        const T shift = gap * turn.sine * turn.sine;
        work.deflations[start + left.deflations++] = {turn, last.row, term.row};
        put(--deflated, {last.pole + shift, 0, last.row});
        // Rounding must not take the pole below the last one.
        term = {shift < gap ? term.pole - shift : last.pole, joint, term.row};
        --left.poles;
      }
      put(left.poles++, last = term);
    });
    work.remainders[merge] = left;
  }
};

template <class Real, class T = PlainOf<Real>>
struct FindRoots {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int first) const {
    const Index start = level.start(merge);
    const Remainder<T> left = level.work.remainders[merge];
    const SecularEquation<Real> equation{level.work.poles + start, level.work.z + start, left.poles,
                                         left.z_squared};
    Root<Real> root{0, 0};
    if (first < left.poles && !equation.solve(first, root)) level.summary(merge).has_failed = 1;
    const auto is_left = indices_from<Real>(first) < left.poles;
    Root<T>* const roots = level.work.roots + start + first;
    visit_lanes(choose(is_left, root.pole, load_adjacent<Real>(equation.poles + first)),
                [&](int lane, T pole) { roots[lane].pole = pole; });
    visit_lanes(choose(is_left, root.offset, 0),
                [&](int lane, T offset) { roots[lane].offset = offset; });
  }
};

/// The z for which the computed roots are exact. With it the vectors are orthogonal, however close
/// the roots are (Gu and Eisenstat, 1994).
template <class Real, class T = PlainOf<Real>>
struct FitZ {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int first) const {
    const Index start = level.start(merge);
    const int count = level.work.remainders[merge].poles;
    if (first >= count) return;
    const T* const poles = level.work.poles + start;
    const Real pole =
        generate<Real>([&](int lane) { return poles[lesser(first + lane, count - 1)]; });
    Real square = 1;
    for (int j = 0; j < count; ++j) {
      const Real gap = pole - poles[j];
      square *= level.work.roots[start + j].distance_to(pole) / choose(gap == 0, -1, gap);
    }
    store_adjacent(level.work.exact_z + start + first,
                   signed_like(root_of(square), load_adjacent<Real>(level.work.z + start + first)));
  }
};

template <class Real, class T = PlainOf<Real>>
struct SortValues {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int first) const {
    const Index start = level.start(merge);
    const Root<T>* const roots = level.work.roots + start;
    const auto value_of = [&](int j) { return roots[j].pole + roots[j].offset; };
    const Real value = generate<Real>([&](int lane) { return value_of(first + lane); });
    const Real index = indices_from<Real>(first);
    Real place = 0;
    for (int j = 0; j < level.order(); ++j) {
      const T other = value_of(j);
      place += choose(other < value || (other == value && j < index), Real(1), 0);
    }
    visit_lanes(place, [&](int lane, T own) {
      level.work.values[start + static_cast<int>(own)] = value_of(first + lane);
      level.work.sources[start + static_cast<int>(own)] = first + lane;
    });
  }
};

/// Columns of the eigenvectors of D + z z^T, in spare[0]. The rotations of deflation are applied to
/// these, and not to the halves' vectors, so that every merge ends in products of one shape.
template <class Real, class T = PlainOf<Real>>
struct FormVectors {
  Merges<T> level;

  LOCKSTEP_WHOLE void operator()(Index merge, int first) const {
    const EigenWorkspace<T>& work = level.work;
    const Index start = level.start(merge);
    const Remainder<T> left = work.remainders[merge];
    const int* const sources = work.sources + start + first;
    const auto root_in = [&](int lane) { return work.roots[start + sources[lane]]; };
    const Real source = generate<Real>([&](int lane) { return sources[lane]; });
    const Root<Real> root{generate<Real>([&](int lane) { return root_in(lane).pole; }),
                          generate<Real>([&](int lane) { return root_in(lane).offset; })};
    const auto is_root = source < left.poles;
    const auto entry = [&](int i) -> Real {
      return work.exact_z[start + i] / choose(is_root, root.distance_to(work.poles[start + i]), 1);
    };
    const auto row = [&](int i) { return work.spare[0] + (start + i) * level.order() + first; };

    Real squares = 0;
    for (int i = 0; i < left.poles; ++i) squares += entry(i) * entry(i);
    const Real scale = choose(is_root, reciprocal_root_of(choose(is_root, squares, 1)), 0);
    stream(Span<0>{0, left.poles}, entry, [&](int i, const Real& own) {
      store_adjacent(row(work.rows[start + i]), Real(own * scale));
    });
    for (int i = left.poles; i < level.order(); ++i) {
      store_adjacent(row(work.rows[start + i]), choose(source == i, Real(1), 0));
    }
    descend(Span<0>{0, left.deflations}, [&](int i) {
      const auto [turn, from, to] = work.deflations[start + i];
      Real x = load_adjacent<Real>(row(from));
      Real y = load_adjacent<Real>(row(to));
      Rotation<Real>{turn.cosine, turn.sine}(x, y);
      store_adjacent(row(from), x);
      store_adjacent(row(to), y);
    });
  }
};

}  // namespace lockstep::detail::small
