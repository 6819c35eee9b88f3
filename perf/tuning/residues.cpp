#include "tuning/residues.hpp"

#include <cmath>
#include <optional>
#include <stdexcept>

#include <fmt/core.h>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::perf {
namespace {

enum class Reach { foresee, examine, multiply };

ResidueReport ask_for_residues(const Device& device, const DeviceProduct& work,
                               const GemmOptions& options, std::optional<int> depth, Reach reach) {
  namespace residues = detail::residues;
  return work.type.visit([&]<class Scalar>(Scalar) -> ResidueReport {
    using T = detail::EngineScalarOf<Scalar>;
    const detail::Queue queue = device.queue();
    const auto engines = detail::backends<T>(queue);
    const residues::Engine<T>* engine = engines.empty() ? nullptr : engines.front().residue_engine;
    if (engine == nullptr) return {"", {{residues::Obstacle::no_engine}}};
    if (work.m == 0 || work.n == 0 || work.k == 0) return {"", {{residues::Obstacle::slower}}};

    const detail::Product<T> product = detail::product_of(work.call<T>(), options);
    const detail::Plan native = detail::Planner<T>(engines.front(), queue).plan(product, options);
    const residues::Request request{native.seconds, depth, reach != Reach::multiply};
    const detail::Context<T> context(engines.front(), queue, device.allocator(), options);
    return {engine->traits().name, reach == Reach::foresee
                                       ? residues::foresee(context, product, request)
                                       : residues::multiply(context, product, request)};
  });
}

}  // namespace

std::string ResidueReport::method() const {
  const auto& [verdict, plan] = outcome;
  return fmt::format("{} moduli, {}blocks of {} x {}", verdict.moduli,
                     plan.depth > 0 ? "Strassen, " : "", plan.plane.m << plan.depth,
                     plan.plane.n << plan.depth);
}

std::string ResidueReport::reason() const {
  if (!outcome.is_accepted()) {
    return std::string("Residues are not used, because ") + describe(outcome.verdict.obstacle) +
           '.';
  }
  return fmt::format("Residues take {} moduli, which leave room for a spread of {} in the entries.",
                     outcome.verdict.moduli,
                     std::lround(std::ceil(std::exp2(outcome.verdict.spread))));
}

ResidueReport foresee_residues(const Device& device, const DeviceProduct& product,
                               const GemmOptions& options) {
  return ask_for_residues(device, product, options, {}, Reach::foresee);
}

ResidueReport examine_residues(const Device& device, const DeviceProduct& product,
                               const GemmOptions& options) {
  return ask_for_residues(device, product, options, {}, Reach::examine);
}

ResidueReport multiply_by_residues(const Device& device, const DeviceProduct& product, int depth,
                                   Workspace& workspace) {
  const GemmOptions options{.algorithm = Algorithm::residues, .workspace = &workspace};
  const ResidueReport report = ask_for_residues(device, product, options, depth, Reach::multiply);
  if (!report.outcome.is_accepted()) throw std::runtime_error(report.reason());
  device.wait();
  return report;
}

}  // namespace lockstep::perf
