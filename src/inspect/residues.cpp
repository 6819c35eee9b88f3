#include "inspect/residues.hpp"

#include "core/formatted.hpp"
#include "dense/residues/driver.hpp"
#include "inspect/typed.hpp"

namespace lockstep::inspect {
namespace {

namespace residues = detail::residues;

std::string reason_for(const residues::Outcome& outcome) {
  if (!outcome.is_accepted()) {
    return detail::formatted("Residues are not used, because {}.", describe(outcome.obstacle));
  }
  const residues::Decision& decision = outcome.decision;
  std::string text = detail::formatted("Residues take {} moduli.", decision.moduli);
  if (decision.is_balanced) text += " The inner dimension is balanced first.";
  if (decision.certificates > 0) text += " One more product certifies the error bound.";
  if (decision.native_tiles + decision.singles > 0) {
    text += detail::formatted(" Left to native arithmetic are tiles: {}, and single entries: {}.",
                              decision.native_tiles, decision.singles);
  }
  return text;
}

ResidueReport report_on(const char* engine, const residues::Outcome& outcome) {
  const auto& [obstacle, plan, decision] = outcome;
  ResidueReport report{engine, outcome.is_accepted(), reason_for(outcome), decision.moduli};
  if (plan.planes == 0 || decision.moduli == 0) return report;
  report.method = detail::formatted("{} moduli, {}blocks of {} x {}", decision.moduli,
                                    plan.depth > 0 ? "Strassen, " : "", plan.plane.m << plan.depth,
                                    plan.plane.n << plan.depth);
  report.seconds = plan.seconds;
  report.workspace_bytes = plan.bytes();
  return report;
}

ResidueReport ask(const Processor& processor, const DeviceProduct& work, const GemmOptions& options,
                  residues::Request request, bool reads_entries) {
  if (detail::backends<double>(processor.queue()).empty()) {
    return report_on("", {residues::Obstacle::no_engine});
  }
  return in_context(processor, work.type, options, [&]<class T>(const detail::Context<T>& context) {
    const residues::Engine<T>* const engine = context.backend->residue_engine;
    if (engine == nullptr) return report_on("", {residues::Obstacle::no_engine});
    if (work.flops() == 0) return report_on("", {residues::Obstacle::slower});

    const detail::Product<T> product = product_in(context, work);
    const detail::Planner<T> planner(*context.backend, context.queue);
    request.native_seconds = planner.plan(product, options).seconds;
    return report_on(engine->traits().name, reads_entries
                                                ? residues::multiply(context, product, request)
                                                : residues::foresee(context, product, request));
  });
}

}  // namespace

ResidueReport foresee_residues(const Processor& processor, const DeviceProduct& product,
                               const GemmOptions& options) {
  return ask(processor, product, options, {}, false);
}

ResidueReport examine_residues(const Processor& processor, const DeviceProduct& product,
                               const GemmOptions& options) {
  return ask(processor, product, options,
             {.native_seconds = 0, .mode = residues::Request::only_decides}, true);
}

const char* multiply_by_residues(const Processor& processor, const DeviceProduct& product,
                                 int depth, Workspace& workspace) {
  const GemmOptions options{.algorithm = Algorithm::residues, .workspace = &workspace};
  const ResidueReport report = ask(processor, product, options, {0, depth}, true);
  if (!report.is_accepted) throw Error(report.reason);
  processor.wait();
  return report.engine;
}

std::optional<Candidate> residue_candidate(const Processor& processor, const DeviceProduct& work,
                                           Workspace& workspace) {
  const GemmOptions options{.algorithm = Algorithm::residues, .workspace = &workspace};
  std::optional<Candidate> found;
  in_context(processor, work.type, options, [&]<class T>(const detail::Context<T>& context) {
    const detail::Product<T> product = product_in(context, work);
    detail::Backend<T> untuned = *context.backend;
    untuned.residue_costs.reset();
    const residues::Outcome outcome =
        residues::foresee<T>({untuned, context.queue, context.allocator, options}, product, {0});
    if (!outcome.is_accepted()) return;
    const residues::EngineTraits traits = context.backend->residue_engine->traits();
    found = {.engine = traits.name,
             .method = report_on(traits.name, outcome).method,
             .strassen_depth = 0,
             .seconds = outcome.plan.seconds,
             .workspace_bytes = outcome.plan.bytes(),
             .path = residues::profile_path_name,
             .built_in_costs = traits.costs,
             .demand = outcome.plan.demand,
             .start = [=] { residues::multiply(context, product, {0}); }};
  });
  return found;
}

}  // namespace lockstep::inspect
