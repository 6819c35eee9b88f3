#include "inspect/plans.hpp"

#include <algorithm>

#include "core/formatted.hpp"
#include "inspect/typed.hpp"

namespace lockstep::inspect {
namespace {

using detail::Backend;
using detail::Context;
using detail::Plan;
using detail::Planner;
using detail::Product;

std::string method_of(const Plan& plan, const char* path) {
  const auto& [depth, fusion, route, seconds] = plan;
  std::string text = path;
  if (route.splits > 1) text += detail::formatted(", k in {} parts", route.splits);
  if (route.threads > 1) text += detail::formatted(", {} threads", route.threads);
  if (depth == 0) return text;
  return detail::formatted(
      "Strassen of depth {} ({}, targets {}) on {}", depth,
      fusion.sums_at_once ? "sums at once" : detail::formatted("terms {}", fusion.inputs),
      fusion.targets, text);
}

template <class T>
Candidate described(const Backend<T>& backend, const Plan& plan, std::size_t workspace_bytes,
                    const std::function<void()>& start) {
  const detail::Path path = backend.engine->traits().paths[plan.route.path];
  return {backend.traits.name,
          method_of(plan, path.name),
          plan.depth,
          plan.seconds,
          workspace_bytes,
          path.name,
          path.costs,
          plan.route.demand,
          start};
}

template <class T>
Candidate candidate_for(const Context<T>& context, const Product<T>& product, Plan plan) {
  const Backend<T>& backend = *context.backend;
  if (plan.depth > 0) {
    const Planner<T> planner(backend, context.queue);
    Product<T> leaf = product;
    leaf.shape = detail::Strassen<T>(product.shape, plan.depth, plan.fusion).product_shapes()[0];
    plan.route = planner.standard(leaf).route;
    plan.seconds = planner.seconds(product, plan.depth, plan.fusion);
  }
  const auto layout = detail::workspace_for(*backend.engine, context.queue, product.shape, plan);
  return described(backend, plan, layout.total_bytes,
                   [=] { detail::run_plan(context, product, plan); });
}

}  // namespace

std::vector<Candidate> standard_candidates(const Processor& processor, const DeviceProduct& work,
                                           Workspace& workspace) {
  std::vector<Candidate> all;
  in_context(processor, work.type, {.workspace = &workspace}, [&]<class T>(Context<T> context) {
    const Product<T> product = product_in(context, work);
    for (const Backend<T>& backend : detail::backends<T>(context.queue)) {
      context.backend = &backend;
      const Planner<T> planner(backend, context.queue);
      planner.list_routes(product, [&](const detail::Route& route) {
        all.push_back(
            candidate_for(context, product, {.route = route, .seconds = planner.seconds(route)}));
      });
    }
  });
  return all;
}

std::vector<Candidate> strassen_candidates(const Processor& processor, const DeviceProduct& work,
                                           int deepest, Workspace& workspace) {
  std::vector<Candidate> all;
  in_context(
      processor, work.type, {.workspace = &workspace}, [&]<class T>(const Context<T>& context) {
        const Product<T> product = product_in(context, work);
        const Planner<T> planner = Planner<T>(*context.backend, context.queue).on_usual_threads();
        for (int depth = 1; depth <= std::min(deepest, Planner<T>::deepest_for(product.shape));
             ++depth) {
          all.push_back(candidate_for(context, product, planner.strassen(product, depth)));
        }
      });
  return all;
}

Candidate chosen_candidate(const Processor& processor, const DeviceProduct& work,
                           const GemmOptions& options) {
  return in_context(processor, work.type, options, [&]<class T>(const Context<T>& context) {
    const Product<T> product = product_in(context, work);
    const Planner<T> planner(*context.backend, context.queue);
    return candidate_for(context, product, planner.plan(product, options));
  });
}

std::vector<Candidate> sum_candidates(const Processor& processor, const DeviceProduct& work) {
  std::vector<Candidate> all;
  in_context(processor, work.type, {}, [&]<class T>(const Context<T>& context) {
    const detail::Queue queue = context.queue;
    const detail::Strides dense{1, work.m};
    detail::Update<T> update{work.m, work.n, detail::Targets<T>::of(static_cast<T*>(work.c), dense),
                             detail::Sum<T>::of(static_cast<const T*>(work.a), dense)};
    update.source.append(detail::Sum<T>::of(static_cast<const T*>(work.b), dense), 0, 1);
    for (const Backend<T>& backend : detail::backends<T>(queue)) {
      const detail::Route route = backend.engine->route_of(queue, update);
      const Plan plan{.route = route, .seconds = Planner<T>(backend, queue).seconds(route)};
      all.push_back(
          described(backend, plan, 0, [=, &backend] { backend.engine->update(queue, update); }));
    }
  });
  return all;
}

}  // namespace lockstep::inspect
