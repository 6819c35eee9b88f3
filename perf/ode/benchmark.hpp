#pragma once

// One time step of a field with a front, in each way. A step before it has left the cells' records.

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <lockstep/ode/in_kernel.hpp>
#include <lockstep/ode/integrate.hpp>

#include "classics/benchmark.hpp"
#include "inspect/spaces.hpp"
#include "ode/front.hpp"

namespace lockstep::perf::ode {

template <class Rates>
KOKKOS_INLINE_FUNCTION OdeOptions<Rates::unknowns> options_for(double tolerance) {
  return {.relative = tolerance, .absolute = tolerance * least_size, .throws = false};
}

/// Out of line, so that the host has one copy for `plain` and for the references.
template <class Rates>
[[gnu::noinline]] OdeRecord advance_on_host(const Rates& rates, Index cell,
                                            double (&y)[Rates::unknowns], double interval,
                                            double tolerance, const OdeRecord& last = {}) {
  return integrate_in_thread(rates, cell, y, 0, interval, options_for<Rates>(tolerance), last);
}

template <class Rates, class Space>
struct ThreadForEachCell {
  Rates rates;
  Kokkos::View<double**, Space> y;
  Array<OdeRecord, Space> records;
  double interval;
  double tolerance;
  OdeOptions<Rates::unknowns> options = options_for<Rates>(tolerance);

  template <class Advance>
  KOKKOS_FUNCTION void run(Index cell, const Advance& advance) const {
    double own[Rates::unknowns];
    for (int i = 0; i < Rates::unknowns; ++i) own[i] = y(cell, i);
    records(cell) = advance(own);
    for (int i = 0; i < Rates::unknowns; ++i) y(cell, i) = own[i];
  }

  KOKKOS_FUNCTION void operator()(Index cell) const {
    run(cell, [&](auto& own) {
      return integrate_in_thread(rates, cell, own, 0, interval, options, records(cell));
    });
  }

  void launch(const Space& space) const {
    if constexpr (runs_on_host<Space>) {
      Kokkos::parallel_for(
          "plain", range<Kokkos::Schedule<Kokkos::Dynamic>>(space, y.extent(0)), [&](Index cell) {
            run(cell, [&](auto& own) {
              return advance_on_host(rates, cell, own, interval, tolerance, records(cell));
            });
          });
    } else {
      Kokkos::parallel_for("plain", range(space, y.extent(0)), *this);
    }
  }
};

template <class Rates>
HostIntegrator ours_on_host(const Rates& rates, double interval) {
  return [=](std::span<const Index> cells, std::span<double> y, double tolerance) {
    constexpr int n = Rates::unknowns;
    for_each_index(std::ssize(cells), [&](Index c) {
      double own[n];
      std::copy_n(&y[c * n], n, own);
      if (advance_on_host(rates, cells[c], own, interval, tolerance).status != OdeStatus::success) {
        own[0] = NAN;
      }
      std::copy_n(own, n, &y[c * n]);
    });
  };
}

template <class Rates>
HostIntegrator cvode_on_host(const Rates& rates, double interval, bool has_jacobian) {
  HostSystem system{Rates::unknowns,
                    static_cast<int>(Kokkos::DefaultHostExecutionSpace().concurrency()),
                    [=](Index cell, const double* y, double* dydt) { rates(cell, 0.0, y, dydt); },
                    {}};
  if (has_jacobian) {
    system.jacobian = [=](Index cell, const double* y, double* entries) {
      jacobian_in_thread(rates, cell, 0, y, Rates::unknowns, entries);
    };
  }
  return [=](std::span<const Index> cells, std::span<double> y, double tolerance) {
    run_cvode(system, cells, y, interval, tolerance, tolerance * least_size);
  };
}

template <class Space>
Kokkos::View<double**, Space> field_of(const std::vector<double>& states, Index n) {
  Kokkos::View<double**, Space> field("y", states.size() / n, n);
  const auto host = Kokkos::create_mirror_view(field);
  for_each_index(std::ssize(states), [&](Index e) { host(e / n, e % n) = states[e]; });
  Kokkos::deep_copy(field, host);
  return field;
}

struct Vendor {
  HostIntegrator run;
  double tolerance;
};

/// Those among the variants, each with the tolerance at which it has this error. Without CVODE, it
/// removes them.
template <class Rates>
std::map<std::string, Vendor> vendors_as_accurate(std::vector<std::string>& variants,
                                                  const Rates& rates, double interval,
                                                  const Sample& sample, double error) {
  const auto is_vendor = [](const std::string& name) { return name.starts_with("vendor"); };
  if (cvode_name().empty()) std::erase_if(variants, is_vendor);
  std::map<std::string, Vendor> vendors;
  for (const std::string& variant : variants) {
    if (!is_vendor(variant)) continue;
    const HostIntegrator cvode = cvode_on_host(rates, interval, variant == "vendor");
    vendors[variant] = {cvode, sample.tolerance_for(cvode, error)};
  }
  return vendors;
}

/// `rates` is for the space, and `on_host` is the same for the host.
template <class Space, class Rates>
Comparison compare(const Space& space, Setup setup, const Rates& rates, const Rates& on_host,
                   const Front& front) {
  constexpr int n = Rates::unknowns;
  const Index count = setup.size;
  const double tolerance = tolerance_of(setup.input);
  std::vector<Index> cells(count);
  std::iota(cells.begin(), cells.end(), 0);

  const ThreadForEachCell<Rates, Space> plain{rates, field_of<Space>(front.states(cells, 0), n),
                                              Array<OdeRecord, Space>("records", count),
                                              front.interval, tolerance};
  const auto run_auto = [&] {
    integrate("auto", space, rates, plain.y, 0, front.interval, plain.options, plain.records);
  };
  const auto states = [&] {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), plain.y);
    return tabulated<double>(count * n, [&](Index e) { return host(e / n, e % n); });
  };
  run_auto();
  const auto first_records = to_view(space, to_vector(space, plain.records));
  const std::vector<double> before = front.states(cells, 1);
  const auto second_field = field_of<Space>(before, n);
  const auto restore = [&] {
    Kokkos::deep_copy(space, plain.y, second_field);
    Kokkos::deep_copy(space, plain.records, first_records);
  };
  // A simulation makes thousands of calls, so the smallest systems are timed once they are tuned.
  for (int call = 0; call < (runs_on_host<Space> || n > 4 ? 1 : inspect::calls_to_choose); ++call) {
    restore();
    run_auto();
    space.fence();
  }

  const Sample sample(front, count, ours_on_host(on_host, front.interval));
  auto vendors = vendors_as_accurate(setup.variants, on_host, front.interval, sample,
                                     sample.error_of_field(states()));

  std::vector<double> of_vendor;
  bool was_vendor = false;
  const auto before_run = [&] {
    restore();
    if (!vendors.empty()) of_vendor = before;
  };
  const auto run = [&](const std::string& variant) {
    was_vendor = vendors.contains(variant);
    if (was_vendor) vendors[variant].run(cells, of_vendor, vendors[variant].tolerance);
    if (variant == "plain") plain.launch(space);
    if (variant == "auto") run_auto();
  };
  const auto check = [&] {
    const double error = sample.error_of_field(was_vendor ? of_vendor : states());
    const auto has_arrived = [](const OdeRecord& record) {
      return record.status == OdeStatus::success;
    };
    return Verdict{error, error <= 10 * tolerance &&
                              std::ranges::all_of(to_vector(space, plain.records), has_arrived)};
  };
  Comparison comparison = run_benchmark(
      space, setup, {static_cast<double>(count), "cell", {}, {}, before_run, run, check});
  comparison.baseline = vendors.contains("vendor") ? "vendor" : "plain";
  for (Result& result : comparison.results) {
    if (vendors.contains(result.variant)) result.engine = cvode_name();
  }
  return comparison;
}

}  // namespace lockstep::perf::ode
