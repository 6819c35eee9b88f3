// Small products and systems inside a kernel, beside the loops that a user would write.

#include <cmath>

#include <lockstep/dense/gemm_in_kernel.hpp>
#include <lockstep/small/cholesky.hpp>
#include <lockstep/small/lu.hpp>

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace in_kernel {

enum class Task { gemm, gesv, cholesky };

template <class Matrix>
KOKKOS_INLINE_FUNCTION void multiply_by_hand(const Matrix& a, const Matrix& b, const Matrix& c) {
  const int n = a.extent_int(0);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += a(i, k) * b(k, j);
      c(i, j) = sum;
    }
  }
}

template <class Matrix, class Vector>
KOKKOS_INLINE_FUNCTION void eliminate_by_hand(const Matrix& a, const Vector& x) {
  const int n = a.extent_int(0);
  const auto swap = [](double& p, double& q) {
    const double former = p;
    p = q;
    q = former;
  };
  for (int j = 0; j < n; ++j) {
    int row = j;
    for (int i = j + 1; i < n; ++i) row = fabs(a(i, j)) > fabs(a(row, j)) ? i : row;
    for (int l = 0; l < n; ++l) swap(a(j, l), a(row, l));
    swap(x(j), x(row));
    for (int i = j + 1; i < n; ++i) {
      const double multiplier = a(i, j) /= a(j, j);
      for (int l = j + 1; l < n; ++l) a(i, l) -= multiplier * a(j, l);
      x(i) -= multiplier * x(j);
    }
  }
  for (int i = n - 1; i >= 0; --i) {
    double sum = x(i);
    for (int l = i + 1; l < n; ++l) sum -= a(i, l) * x(l);
    x(i) = sum / a(i, i);
  }
}

template <class Matrix, class Vector>
KOKKOS_INLINE_FUNCTION void cholesky_by_hand(const Matrix& a, const Vector& x) {
  const int n = a.extent_int(0);
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) {
      double sum = a(i, j);
      for (int k = 0; k < j; ++k) sum -= a(i, k) * a(j, k);
      a(i, j) = i == j ? ::sqrt(sum) : sum / a(j, j);
    }
  }
  for (int i = 0; i < n; ++i) {
    double sum = x(i);
    for (int k = 0; k < i; ++k) sum -= a(i, k) * x(k);
    x(i) = sum / a(i, i);
  }
  for (int i = n - 1; i >= 0; --i) {
    double sum = x(i);
    for (int k = i + 1; k < n; ++k) sum -= a(k, i) * x(k);
    x(i) = sum / a(i, i);
  }
}

/// A product leaves C = A B, and a solver A X = B in the first column of C, which starts as B.
template <Task Which, bool ByHand, class Stack>
struct Kernel {
  Stack a, b, c;

  KOKKOS_FUNCTION void operator()(Index s) const {
    const auto matrix = [&](const Stack& stack) {
      return Kokkos::subview(stack, s, Kokkos::ALL(), Kokkos::ALL());
    };
    [[maybe_unused]] const auto x = Kokkos::subview(c, s, Kokkos::ALL(), 0);
    if constexpr (Which == Task::gemm) {
      if constexpr (ByHand) multiply_by_hand(matrix(a), matrix(b), matrix(c));
      if constexpr (!ByHand) gemm_in_thread(1, matrix(a), matrix(b), 0, matrix(c));
    } else if constexpr (Which == Task::gesv) {
      if constexpr (ByHand) eliminate_by_hand(matrix(a), x);
      if constexpr (!ByHand) gesv_in_thread(matrix(a), x);
    } else if constexpr (ByHand) {
      cholesky_by_hand(matrix(a), x);
    } else {
      potrf_in_thread(matrix(a));
      potrs_in_thread(matrix(a), x);
    }
  }
};

template <Task Which, class Data, class Space>
Comparison compare(const Space& space, const Setup& setup, Index n) {
  using Stack = Kokkos::View<Data, Space, Kokkos::MemoryUnmanaged>;
  using HostStack = Kokkos::View<const double***, typename Stack::array_layout, Kokkos::HostSpace>;
  const Index count = std::max<Index>(setup.size / (n * n), 1);
  const Index entries = count * n * n;
  const auto stack = [&](const auto& array) {
    return Stack(Kokkos::View<double***, Space>(array.data(), count, n, n));
  };

  std::vector<double> first(entries);
  const auto second = tabulated<double>(entries, [](Index e) { return random_share(1, e) - 0.5; });
  const HostStack a(first.data(), count, n, n);
  const HostStack b(second.data(), count, n, n);
  for_each_index(entries, [&](Index e) {
    const Index i = e / n % n;
    const Index j = e % n;
    const Index twin = Which == Task::cholesky && j > i ? e + (j - i) * (n - 1) : e;
    const double shift = Which == Task::cholesky && i == j ? static_cast<double>(n) : 0;
    first[&a(e / (n * n), i, j) - a.data()] = random_share(2, twin) - 0.5 + shift;
  });
  const auto original = to_view(space, first);
  const auto sides = to_view(space, second);
  const auto factors = new_array<double>(space, entries);
  const auto results = new_array<double>(space, entries);

  const auto restore = [&] {
    Kokkos::deep_copy(space, factors, original);
    Kokkos::deep_copy(space, results, sides);
  };
  const auto run = [&](const std::string& variant) {
    const Kernel<Which, true, Stack> by_hand{stack(factors), stack(sides), stack(results)};
    const Kernel<Which, false, Stack> ours{by_hand.a, by_hand.b, by_hand.c};
    if (variant == "plain") Kokkos::parallel_for("by hand", range(space, count), by_hand);
    if (variant == "auto") Kokkos::parallel_for("in thread", range(space, count), ours);
  };
  const auto check = [&] {
    const std::vector<double> got = to_vector(space, results);
    const HostStack c(got.data(), count, n, n);
    const HostStack& x = Which == Task::gemm ? b : c;
    const HostStack& y = Which == Task::gemm ? c : b;
    const Index cols = Which == Task::gemm ? n : 1;
    return worst_error(count * n * cols, 10 * static_cast<double>(n) * double_roundoff,
                       [&](Index e) {
                         const Index s = e / (n * cols);
                         double miss = y(s, e % n, e / n % cols);
                         double size = 0;
                         for (Index k = 0; k < n; ++k) {
                           miss -= a(s, e % n, k) * x(s, k, e / n % cols);
                           size += (1 + std::abs(a(s, e % n, k))) * std::abs(x(s, k, e / n % cols));
                         }
                         return std::abs(miss) / size;
                       });
  };
  return run_benchmark(space, setup,
                       {static_cast<double>(count), "sys", {}, {}, restore, run, check});
}

/// An input is like "gesv-8", or "gesv-static" for Views of 5 x 5.
template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const std::string order = setup.input.substr(setup.input.find('-') + 1);
  const auto of_task = [&]<Task Which>(std::integral_constant<Task, Which>) {
    return order == "static" ? compare<Which, double* [5][5]>(space, setup, 5)
                             : compare<Which, double***>(space, setup, std::stoi(order));
  };
  if (setup.input.starts_with("gemm")) return of_task(std::integral_constant<Task, Task::gemm>{});
  if (setup.input.starts_with("gesv")) return of_task(std::integral_constant<Task, Task::gesv>{});
  return of_task(std::integral_constant<Task, Task::cholesky>{});
}

}  // namespace in_kernel

Classic in_kernel_classic() {
  std::vector<std::string> inputs;
  for (const std::string task : {"gemm-", "gesv-", "cholesky-"}) {
    for (const char* order : {"static", "3", "5", "8", "13", "30"}) inputs.push_back(task + order);
  }
  return {
      .name = "in-kernel",
      .variants = {"plain", "auto"},
      .inputs = inputs,
      .cpu_size = 200'000,
      .gpu_size = 32'000'000,
      .bytes_each = 48,
      .run = on_device_space([](const auto&... both) { return in_kernel::comparison(both...); }),
      .by_default = false};
}

}  // namespace lockstep::perf
