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

Json describe(const Comparison& comparison, const Result& result) {
  const Seconds& seconds = result.seconds;
  Json json{{"workload", comparison.workload},
            {"variant", result.variant},
            {"device", comparison.device},
            {"input", comparison.input},
            {"size", comparison.size},
            {"seconds", {{"median", seconds.median}, {"min", seconds.min}, {"max", seconds.max}}},
            {"samples", seconds.samples},
            {"error", result.verdict.error},
            {"ok", result.verdict.ok},
            {"engine", result.engine},
            {"strassen_depth", result.strassen_depth},
            {"noise", seconds.noise},
            {"work", comparison.work}};
  const auto add_if_known = [&](const char* key, double value) {
    if (value > 0) json[key] = value;
  };
  add_if_known("flops", comparison.cost.flops);
  add_if_known("input_bytes", comparison.cost.input_bytes);
  add_if_known("output_bytes", comparison.cost.output_bytes);
  add_if_known("transfer_seconds", comparison.transfer_seconds);
  add_if_known("live_lanes", comparison.live_lanes);
  add_if_known("predicted_seconds", result.predicted_seconds);
  if (result.moduli > 0) json["moduli"] = result.moduli;
  return json;
}

}  // namespace

void write_json(std::ostream& out, const Record& record) {
  Json document{{"schema", 1}, {"machine", describe(record.machine)}};
  if (record.is_partial) document["partial"] = true;
  document["results"] = Json::array();
  for (const Comparison& comparison : record.comparisons) {
    for (const Result& result : comparison.results) {
      Json& written = document["results"].emplace_back(describe(comparison, result));
      if (&result == &comparison.results.front() && !comparison.picture.empty()) {
        written["picture"] = comparison.picture;
      }
    }
  }
  out << document.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace lockstep::perf
