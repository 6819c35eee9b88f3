#include "tuning/candidates.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string_view>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "support/timing.hpp"

namespace lockstep::perf {
namespace {

using detail::Plan;

/// A product on a device, in the library's own types.
template <class T>
struct Planning {
  const Device& device;
  detail::Product<T> product;
  detail::Queue queue = device.queue();
  std::span<const detail::Backend<T>> engines = detail::backends<T>(queue);

  [[nodiscard]] detail::Planner<T> planner() const { return {engines.front(), queue}; }

  [[nodiscard]] Candidate candidate(const detail::Backend<T>& backend, Plan plan,
                                    Workspace& workspace) const {
    if (plan.depth > 0) {
      detail::Product<T> leaf = product;
      leaf.shape = detail::Strassen<T>(product.shape, plan.depth, plan.fusion).product_shapes()[0];
      plan.route = planner().standard(leaf).route;
      plan.seconds = planner().seconds(product, plan.depth, plan.fusion);
    }
    return {backend.traits.name, backend.engine->traits().paths[plan.route.path], plan,
            detail::workspace_for(*backend.engine, queue, product.shape, plan).total_bytes,
            [context =
                 detail::Context<T>(backend, queue, device.allocator(), {.workspace = &workspace}),
             plan, work = product] { detail::run_plan(context, work, plan); }};
  }
};

/// Calls list(planning, candidates) with the product's type.
template <class List>
std::vector<Candidate> listed(const Device& device, const DeviceProduct& product,
                              const List& list) {
  std::vector<Candidate> candidates;
  product.type.visit([&]<class Scalar>(Scalar) {
    using T = detail::EngineScalarOf<Scalar>;
    const Planning<T> planning{device, detail::product_of(product.call<T>(), {})};
    if (planning.engines.empty()) {
      throw std::runtime_error(std::string("this build has no tuned engine for the ") +
                               device.info().kind());
    }
    list(planning, candidates);
  });
  return candidates;
}

}  // namespace

std::vector<Candidate> standard_candidates(const Device& device, const DeviceProduct& product,
                                           Workspace& workspace) {
  return listed(device, product, [&]<class T>(const Planning<T>& p, std::vector<Candidate>& all) {
    for (const detail::Backend<T>& backend : p.engines) {
      const detail::Planner<T> planner(backend, p.queue);
      planner.list_routes(p.product, [&](const detail::Route& route) {
        all.push_back(
            p.candidate(backend, {.route = route, .seconds = planner.seconds(route)}, workspace));
      });
    }
  });
}

std::vector<Candidate> strassen_candidates(const Device& device, const DeviceProduct& product,
                                           int deepest, Workspace& workspace) {
  return listed(device, product, [&]<class T>(const Planning<T>& p, std::vector<Candidate>& all) {
    const int last = std::min(deepest, detail::Planner<T>::deepest_for(p.product.shape));
    for (int depth = 1; depth <= last; ++depth) {
      const Plan plan = p.planner().on_usual_threads().strassen(p.product, depth);
      all.push_back(p.candidate(p.engines.front(), plan, workspace));
    }
  });
}

Candidate chosen_candidate(const Device& device, const DeviceProduct& product,
                           const GemmOptions& options, Workspace& workspace) {
  return listed(device, product,
                [&](const auto& p, std::vector<Candidate>& all) {
                  all.push_back(p.candidate(p.engines.front(), p.planner().plan(p.product, options),
                                            workspace));
                })
      .front();
}

std::vector<Candidate> sum_candidates(const Device& device, const DeviceProduct& product) {
  return listed(device, product, [&]<class T>(const Planning<T>& p, std::vector<Candidate>& all) {
    const detail::Strides dense{1, product.m};
    detail::Update<T> update{product.m, product.n,
                             detail::Targets<T>::of(static_cast<T*>(product.c), dense),
                             detail::Sum<T>::of(static_cast<const T*>(product.a), dense)};
    update.source.append(detail::Sum<T>::of(static_cast<const T*>(product.b), dense), 0, 1);
    for (const detail::Backend<T>& backend : p.engines) {
      const detail::Route route = backend.engine->route_of(p.queue, update);
      const double seconds = detail::Planner<T>(backend, p.queue).seconds(route);
      all.push_back(
          {backend.traits.name, backend.engine->traits().paths[route.path],
           Plan{.route = route, .seconds = seconds}, 0,
           [&backend, update, queue = p.queue] { backend.engine->update(queue, update); }});
    }
  });
}

double measured_seconds(const Device& device, const Candidate& candidate) {
  // Short runs go in bursts, which hide the clock's and the wait's own time.
  constexpr double burst_seconds = 2e-4;
  const auto burst = [&](int runs) {
    return seconds_of([&] {
             for (int run = 0; run < runs; ++run) candidate.start();
             device.wait();
           }) /
           runs;
  };
  burst(1);
  const double once = burst(1);
  const int runs = static_cast<int>(std::clamp(burst_seconds / once, 1.0, 32.0));
  return summarise({runs == 1 ? once : burst(runs), burst(runs), burst(runs)}).median;
}

Candidate fastest_by_trial(const Device& device, const DeviceProduct& product,
                           Workspace& workspace) {
  constexpr double hopeless = 3;  // times the least prediction
  std::vector<Candidate> all = standard_candidates(device, product, workspace);
  const std::string_view engine = all.front().engine;
  const double least = chosen_candidate(device, product, {}, workspace).plan.seconds;
  std::erase_if(all, [&](const Candidate& candidate) {
    return candidate.engine != engine || candidate.plan.seconds > hopeless * least;
  });
  for (Candidate& candidate : all) candidate.plan.seconds = measured_seconds(device, candidate);
  return std::ranges::min(all, {}, [](const Candidate& each) { return each.plan.seconds; });
}

}  // namespace lockstep::perf
