#pragma once

// C = alpha A B + beta C, in tiles whose sums stay in registers.

#include <type_traits>

#include <lockstep/small/detail/strips.hpp>

namespace lockstep::detail::small {

/// It refers to its operands: GCC would copy so large a struct through memory, and lose its
/// constants.
template <class A, class B, class C>
struct Product {
  using Number = typename C::Number;

  Number alpha;
  const A& a;
  const B& b;
  Number beta;
  const C& c;
  bool conjugates_a;
  bool conjugates_b;

  /// If it `MayOverhang`, entries beyond the edge repeat the last, and are not stored.
  template <int Rows, int Cols, bool MayOverhang = false>
  LOCKSTEP_FLAT void compute_tile(int row, int col) const {
    const auto within = [](int index, int end) {
      return MayOverhang && index >= end ? end - 1 : index;
    };
    const auto each_sum = [](const auto& body) {
      ascend(Span<Rows>{0, Rows},
             [&](int i) { ascend(Span<Cols>{0, Cols}, [&](int j) { body(i, j); }); });
    };
    Number sums[Rows][Cols] = {};
    ascend(b.down(), [&](int k) {
      each_sum([&](int i, int j) {
        const Number left = conjugate_if(conjugates_a, Number(a(within(row + i, c.rows), k)));
        const Number right = conjugate_if(conjugates_b, Number(b(k, within(col + j, c.cols))));
        sums[i][j] = multiply_add(left, right, sums[i][j]);
      });
    });
    const auto store = [&](const auto& value) {
      each_sum([&](int i, int j) {
        if (MayOverhang && (row + i >= c.rows || col + j >= c.cols)) return;
        Number& entry = c(row + i, col + j);
        entry = value(scaled(alpha, sums[i][j]), entry);
      });
    };
    if (anywhere(!(beta == Number(0)))) {
      store([&](const Number& sum, const Number& old) { return sum + kept(old); });
    } else {
      store([](const Number& sum, const Number& /*old*/) { return sum; });
    }
  }

  /// The same with a vector for each row.
  template <int Rows, int Cols>
  LOCKSTEP_FLAT void compute_vectors(int row, int col) const {
    using Row = Strip<Number, Cols>;
    constexpr Span<Rows> rows{0, Rows};
    Row sums[Rows] = {};
    ascend(b.down(), [&](int k) {
      const Row right = Row::at(b, k, col);
      ascend(rows, [&](int i) { sums[i].add(a(row + i, k), right); });
    });
    ascend(rows, [&](int i) {
      sums[i].scale(alpha);
      if (beta != 0) sums[i].add(beta, Row::at(c, row + i, col));
      sums[i].store(c, row + i, col);
    });
  }

  [[nodiscard]] LOCKSTEP_INLINE Number kept(const Number& old) const {
    return choose(beta == Number(0), Number(0), scaled(beta, old));
  }
};

template <class Workers, class A, class B, class C>
LOCKSTEP_FLAT void multiply(const Workers& workers, const typename C::Number& alpha, const A& a,
                            bool conjugates_a, const B& b, bool conjugates_b,
                            const typename C::Number& beta, const C& c) {
  using Number = typename C::Number;
  const Product<A, B, C> product{alpha, a, b, beta, c, conjugates_a, conjugates_b};
  const auto band = [&]<int Rows>(std::integral_constant<int, Rows>, int row) {
    constexpr int widest = LOCKSTEP_GPU_PASS || sizeof(Number) > 8 ? 4 : 8;
    in_runs<widest>(c.across(), [&]<int Cols>(std::integral_constant<int, Cols>, int col) {
      constexpr bool in_vectors = is_vector<Number, Cols>;
      if constexpr (in_vectors) product.template compute_vectors<Rows, Cols>(row, col);
      if constexpr (!in_vectors) product.template compute_tile<Rows, Cols>(row, col);
    });
  };
  if (b.rows == 0 || !anywhere(!(alpha == Number(0)))) {
    each_entry(workers, c, [&](int i, int j) { c(i, j) = product.kept(c(i, j)); });
  } else if constexpr (Workers::is_alone) {
    if constexpr (LOCKSTEP_GPU_PASS && C::most_cols == 0) {
      // One tile waits for memory once, where the runs would make four.
      if (c.rows == 3 && c.cols == 3) return product.template compute_tile<3, 3>(0, 0);
    }
    in_runs<LOCKSTEP_GPU_PASS || C::most_cols == 1 ? 4 : 2>(c.down(), band);
  } else if constexpr (LOCKSTEP_GPU_PASS) {
    constexpr int side = C::most_cols == 1 ? 1 : 2;  // a team has many threads to keep busy
    const int across = (c.cols + side - 1) / side;
    workers.each(Span<0>{0, (c.rows + side - 1) / side * across}, [&](int tile) {
      product.template compute_tile<side, side, true>(tile / across * side, tile % across * side);
    });
  } else {
    workers.each(Span<0>{0, (c.rows + 1) / 2}, [&](int pair) {
      in_runs<2>(Span<2>{2 * pair, c.down().before(2 * pair + 2).end}, band);
    });
  }
}

}  // namespace lockstep::detail::small
