// y = A x, for a sparse matrix of doubles.

#include <cmath>
#include <map>

#include <lockstep/sparse/spmv.hpp>

#include "classics/benchmark.hpp"
#include "classics/sparse_matrices.hpp"
#include "workloads/vendors.hpp"

namespace lockstep::perf {
namespace sparse_product {

const std::map<std::string, SpmvMethod> methods{{"thread-per-row", SpmvMethod::thread_per_row},
                                                {"team-per-row", SpmvMethod::team_per_row},
                                                {"flattened", SpmvMethod::flattened},
                                                {"auto", SpmvMethod::automatic}};

Verdict judge(const SparseMatrix& a, const std::vector<double>& x, const std::vector<double>& y) {
  return worst_error(a.rows(), 16 * double_roundoff, [&](Index row) {
    long double sum = 0;
    double magnitude = 0;
    for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      sum += static_cast<long double>(a.values[entry]) * x[a.columns[entry]];
      magnitude += std::abs(a.values[entry] * x[a.columns[entry]]);
    }
    return static_cast<double>(std::abs(y[row] - sum)) / magnitude;
  });
}

template <class Space>
Comparison comparison(const Space& space, Setup setup) {
  const SparseMatrix matrix = sparse_matrix(setup.input, setup.size);
  const Index n = matrix.rows();
  const auto host_x = tabulated<double>(n, [](Index i) { return random_signed(4, i); });
  const auto offsets = to_view(space, matrix.offsets);
  const auto columns = to_view(space, matrix.columns);
  const auto values = to_view(space, matrix.values);
  const auto x = to_view(space, host_x);
  const auto y = new_array<double>(space, n);
  const CsrMatrix a(space, n, offsets, columns, values);

  // The vendor's first algorithm is timed as `vendor`, and the others under their own names.
  std::map<std::string, PreparedProduct> vendors;
  const bool wants_vendor = std::erase(setup.variants, "vendor") > 0;
  const std::size_t ours = setup.variants.size();
  if (wants_vendor && setup.peer && setup.peer->prepare_sparse) {
    for (const PreparedProduct& each : setup.peer->prepare_sparse(
             {n, a.entries(), offsets.data(), columns.data(), values.data(), x.data(), y.data()})) {
      vendors[setup.variants.emplace_back(vendors.empty() ? "vendor" : each.engine)] = each;
    }
  }
  SpmvMethod chosen{};
  const auto run = [&](const std::string& variant) {
    if (vendors.contains(variant)) return vendors.at(variant).run();
    const SpmvMethod taken = spmv(space, 1.0, a, x, 0.0, y, methods.at(variant));
    if (variant == "auto") chosen = taken;
  };
  const auto entries = static_cast<double>(a.entries());
  const auto rows = static_cast<double>(n);
  Comparison comparison =
      run_benchmark(space, setup,
                    {2 * entries,
                     "flop",
                     {2 * entries, 12 * (entries + rows), 8 * rows},
                     [&] { spoil(space, y); },
                     {},
                     run,
                     [&] { return judge(matrix, host_x, to_vector(space, y)); }});
  for (Result& result : comparison.results) {
    if (vendors.contains(result.variant)) result.engine = vendors.at(result.variant).engine;
    for (const auto& [name, method] : methods) {
      if (result.variant == "auto" && method == chosen) result.engine += ", " + name;
    }
  }
  if (!vendors.empty()) keep_best_vendor(comparison.results, ours + 1);
  return comparison;
}

}  // namespace sparse_product

Classic spmv_classic() {
  return {.name = "spmv",
          .variants = {"thread-per-row", "team-per-row", "flattened", "auto", "vendor"},
          .inputs = {"regular-5", "regular-27", "power-law"},
          .cpu_size = 4'000'000,
          .gpu_size = 32'000'000,
          .bytes_each = 40,
          .run = on_device_space(
              [](const auto&... both) { return sparse_product::comparison(both...); }),
          .gpu_variants = {"vendor"}};
}

}  // namespace lockstep::perf
