// Gathers, stores and atomics.

#include <algorithm>

#include "support/flow.hpp"

namespace lockstep::test {
namespace {

/// An index that is used as it stands would fault.
constexpr int wild = 1'900'000'000;

template <class Table>
struct GuardedLookUp {
  Table table;

  template <class Flow, class Int>
  KOKKOS_FUNCTION Int operator()(Flow flow, Int i) const {
    // The outer flow is masked like the arm's own.
    return flow.branch(
        i >= 0 && i < table.extent_int(0), [&](auto) { return flow.load(table, i); },
        [&](auto f) {
          return f.branch(
              i == -5, [&](auto) { return f.load(table, int{wild}); }, [&](auto) { return i; });
        });
  }
};

/// The second index comes out of a branch, whose value the search for paths does not know.
template <class Table>
struct DependentLookUp {
  Table table;

  template <class Flow, class Int>
  KOKKOS_FUNCTION Int operator()(Flow flow, Int i) const {
    const Int far = flow.branch(i > 0, [](auto) { return wild + 1; }, [](auto) { return wild; });
    return flow.branch(
        flow.load(table, far - wild) == 10, [](auto) { return -1; }, [](auto) { return 1; });
  }
};

template <class View>
struct Writes {
  View kept, bins, extremes;

  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION void operator()(Flow flow, Int bin, Real x) const {
    flow.branch(bin < wild, [&](auto f) {
      f.store(kept, x, f.element());
      f.atomic_add(bins, x, bin);
      f.atomic_min(extremes, x, 0);
      f.atomic_max(extremes, x, 1);
    });
  }
};

template <class View>
struct OwnLookUp {
  View table, indices;

  KOKKOS_FUNCTION void operator()(Index i) const {
    indices(i) = GuardedLookUp<View>{table}(keyed(flattened, i), indices(i));
  }
};

TEST_SUITE("memory") {
  TEST_CASE("dead lanes of a gather point anywhere, and keep their values") {
    const Columns<int, 1> indices{{{2, wild, 0, -wild, 3, 1, 4}}};
    with_each(main_strategies, [&](auto space, auto strategy) {
      using View = decltype(to_view(space, indices[0]));
      const GuardedLookUp<View> kernel{to_view(space, std::vector{10, 11, 12, 13})};
      CHECK(transformed<1>(space, strategy, kernel, indices)[0] ==
            std::vector{12, wild, 10, -wild, 13, 11, 4});
      CHECK(transformed<1>(space, strategy, GuardedLookUp<View>{}, indices) == indices);
    });
  }

  TEST_CASE("a flattened gather is masked in the user's own parallel_for too") {
    on_test_space([](auto space) {
      const auto indices = to_view(space, std::vector{1, wild, -wild});
      Kokkos::parallel_for(
          "own", detail::range(space, 3),
          OwnLookUp<decltype(indices)>{to_view(space, std::vector{10, 11}), indices});
      CHECK(to_vector(space, indices) == std::vector{11, wild, -wild});
    });
  }

  TEST_CASE("regrouping reads nothing at an index that it has only guessed") {
    with_each(std::tuple{regrouped}, [&](auto space, auto strategy) {
      const auto table = to_view(space, std::vector{10, 11});
      CHECK(transformed<1>(space, strategy, DependentLookUp<decltype(table)>{table},
                           Columns<int, 1>{{{1, 0, 1}}})[0] == std::vector{1, -1, 1});
    });
  }

  TEST_CASE("stores and atomics happen once for each live element") {
    constexpr std::size_t size = 4099;
    std::vector<int> bin = whole_numbers<int>(size, 0, 9, 1);
    std::vector<double> x = whole_numbers<double>(size, -500, 500, 2);
    std::vector<double> kept(size, 0.5);
    std::vector<double> bins(7);
    std::vector<double> extremes(2);
    for (std::size_t i = 0; i < size; ++i) {
      if (bin[i] >= 7) {
        bin[i] = wild;
        x[i] *= 100;
        continue;
      }
      bins[bin[i]] += kept[i] = x[i];
      extremes = {std::min(extremes[0], x[i]), std::max(extremes[1], x[i])};
    }
    with_each(all_strategies, [&](auto space, auto strategy) {
      const auto filled = [&](std::size_t n, double value) {
        return to_view(space, std::vector(n, value));
      };
      const Writes<decltype(filled(0, 0))> kernel{filled(size, 0.5), filled(7, 0), filled(2, 0)};
      transform("writes", space, strategy, kernel, inputs(to_view(space, bin), to_view(space, x)),
                outputs());
      CHECK(to_vector(space, kernel.kept) == kept);
      CHECK(to_vector(space, kernel.bins) == bins);
      CHECK(to_vector(space, kernel.extremes) == extremes);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
