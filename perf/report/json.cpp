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
            {"strassen_depth", result.strassen_depth},
            {"noise", seconds.noise},
            {"work", contest.work}};
  const auto add_if_known = [&](const char* key, double value) {
    if (value > 0) json[key] = value;
  };
  add_if_known("flops", contest.cost.flops);
  add_if_known("input_bytes", contest.cost.input_bytes);
  add_if_known("output_bytes", contest.cost.output_bytes);
  add_if_known("transfer_seconds", contest.transfer_seconds);
  add_if_known("live_lanes", contest.live_lanes);
  add_if_known("predicted_seconds", result.predicted_seconds);
  if (result.moduli > 0) json["moduli"] = result.moduli;
  return json;
}

}  // namespace

void write_json(std::ostream& out, const Record& record) {
  Json document{{"schema", 1}, {"machine", describe(record.machine)}};
  if (record.is_partial) document["partial"] = true;
  document["results"] = Json::array();
  for (const Contest& contest : record.contests) {
    for (const Result& result : contest.results) {
      Json& written = document["results"].emplace_back(describe(contest, result));
      if (&result == &contest.results.front() && !contest.picture.empty()) {
        written["picture"] = contest.picture;
      }
    }
  }
  out << document.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace lockstep::perf
