#include "inspect/residues.hpp"

#include <cmath>

#include <fmt/core.h>

#include "dense/residues/driver.hpp"
#include "inspect/typed.hpp"

namespace lockstep::inspect {
namespace {

namespace residues = detail::residues;

ResidueReport report_on(const char* engine, const residues::Outcome& outcome) {
  const auto& [verdict, plan] = outcome;
  ResidueReport report{engine, outcome.is_accepted(), "", verdict.moduli};
  report.reason =
      report.is_accepted
          ? fmt::format(
                "Residues take {} moduli, which leave room for a spread of {:.0f} in the entries.",
                verdict.moduli, std::ceil(std::exp2(verdict.spread)))
          : fmt::format("Residues are not used, because {}.", describe(verdict.obstacle));
  if (plan.planes == 0) return report;
  report.method = fmt::format("{} moduli, {}blocks of {} x {}", verdict.moduli,
                              plan.depth > 0 ? "Strassen, " : "", plan.plane.m << plan.depth,
                              plan.plane.n << plan.depth);
  report.seconds = plan.seconds;
  report.workspace_bytes = plan.bytes();
  return report;
}

ResidueReport ask(const Processor& processor, const DeviceProduct& work, const GemmOptions& options,
                  residues::Request request, bool reads_entries) {
  if (detail::backends<double>(processor.queue()).empty()) {
    return report_on("", {{residues::Obstacle::no_engine}});
  }
  return in_context(processor, work.type, options, [&]<class T>(const detail::Context<T>& context) {
    const residues::Engine<T>* const engine = context.backend->residue_engine;
    if (engine == nullptr) return report_on("", {{residues::Obstacle::no_engine}});
    if (work.flops() == 0) return report_on("", {{residues::Obstacle::slower}});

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
  return ask(processor, product, options, {.native_seconds = 0, .is_dry = true}, true);
}

const char* multiply_by_residues(const Processor& processor, const DeviceProduct& product,
                                 int depth, Workspace& workspace) {
  const GemmOptions options{.algorithm = Algorithm::residues, .workspace = &workspace};
  const ResidueReport report = ask(processor, product, options, {0, depth}, true);
  if (!report.is_accepted) throw Error(report.reason);
  processor.wait();
  return report.engine;
}

}  // namespace lockstep::inspect
