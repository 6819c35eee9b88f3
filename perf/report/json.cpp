#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace lockstep::perf {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe(const MachineFacts& machine) {
  Json json{{"lockstep", machine.lockstep}, {"kokkos", machine.kokkos}, {"cpu", {}}, {"gpu", {}}};
  for (const auto& [info, vendor] : machine.processors) {
    Json& processor = json[info.kind()];
    processor = {{"name", info.name},
                 {"vendor_library", text_or_null(vendor)},
                 {"kokkos_space", text_or_null(info.kokkos_space)}};
    if (!info.is_gpu) {
      processor["threads"] = machine.cpu_threads;
      processor["kokkos_threads"] = info.kokkos_threads;
    }
  }
  return json;
}

Json describe(const Contest& contest, const Result& result) {
  const Seconds& seconds = result.seconds;
  Json json{{"workload", contest.workload},
            {"variant", result.variant},
            {"device", contest.device},
            {"input", contest.input},
            {"size", contest.size},
            {"seconds", {{"median", seconds.median}, {"min", seconds.min}, {"max", seconds.max}}},
            {"samples", seconds.samples},
            {"error", result.verdict.error},
            {"ok", result.verdict.ok},
            {"engine", result.engine},
            {"strassen_depth", result.strassen_depth}};
  if (result.moduli > 0) json["moduli"] = result.moduli;
  if (result.predicted_seconds > 0) json["predicted_seconds"] = result.predicted_seconds;
  return json;
}

}  // namespace

void write_json(std::ostream& out, const MachineFacts& machine, std::span<const Contest> contests) {
  Json results = Json::array();
  for (const Contest& contest : contests) {
    for (const Result& result : contest.results) results.push_back(describe(contest, result));
  }
  const Json document{{"schema", 1}, {"machine", describe(machine)}, {"results", results}};
  out << document.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace lockstep::perf
