#include "files/results_file.hpp"

#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <tuple>

#include "files/json_file.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using nlohmann::json;

constexpr int most_results = 50'000;

/// An object of the file, whose errors say where it is.
class Fields {
 public:
  Fields(const json& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.is_object()) throw InputError(place_ + " must be a JSON object");
  }

  [[nodiscard]] bool has(const char* key) const {
    return object_.contains(key) && !object_.at(key).is_null();
  }

  [[nodiscard]] const json& get(const char* key, bool (json::*is)() const noexcept,
                                const char* kind) const {
    if (!has(key) || !(object_.at(key).*is)()) refuse(key, kind);
    return object_.at(key);
  }

  [[nodiscard]] Fields object(const char* key) const {
    return {get(key, &json::is_object, "an object"), place_ + ", " + key};
  }

  [[nodiscard]] std::string text(const char* key) const {
    return get(key, &json::is_string, "text").get<std::string>();
  }
  [[nodiscard]] std::string any_text(const char* key) const { return has(key) ? text(key) : ""; }

  [[nodiscard]] bool flag(const char* key) const {
    return get(key, &json::is_boolean, "true or false").get<bool>();
  }

  /// The range keeps every ratio of two numbers finite.
  [[nodiscard]] double number(const char* key, double least = 0, double most = 1e30) const {
    const auto value = get(key, &json::is_number, "a number").get<double>();
    if (value < least || value > most) {
      refuse(key, "from " + scientific(least) + " to " + scientific(most));
    }
    return value;
  }
  [[nodiscard]] double any_number(const char* key) const { return has(key) ? number(key) : 0; }
  [[nodiscard]] int any_count(const char* key) const {
    return has(key) ? static_cast<int>(number(key, 0, 1e9)) : 0;
  }

  [[noreturn]] void refuse(const char* key, const std::string& needed) const {
    throw InputError(formatted("{}: \"{}\" {}{}", place_, key,
                               has(key) ? "must be " : "is missing; it must be ", needed));
  }

 private:
  const json& object_;
  std::string place_;
};

MachineFacts machine_of(const Fields& fields) {
  MachineFacts machine{fields.any_text("lockstep"), fields.any_text("kokkos"), 0, "", {}};
  for (const bool is_gpu : {false, true}) {
    if (!fields.has(is_gpu ? "gpu" : "cpu")) continue;
    const Fields own = fields.object(is_gpu ? "gpu" : "cpu");
    machine.processors.push_back({{is_gpu, own.any_text("name"), own.any_text("kokkos_space"),
                                   own.any_count("kokkos_threads")},
                                  own.any_text("vendor_library")});
    if (!is_gpu) machine.cpu_threads = own.any_count("threads");
  }
  return machine;
}

Result result_of(const Fields& fields) {
  const Fields times = fields.object("seconds");
  Seconds seconds{times.number("median", 1e-12), times.number("min"), times.number("max"),
                  fields.any_count("samples")};
  seconds.noise = fields.has("noise") ? fields.number("noise")
                                      : std::max(0.0, 1 - seconds.min / seconds.median);
  const double error =
      fields.has("error") ? fields.number("error", 0, std::numeric_limits<double>::max()) : NAN;
  return {fields.text("variant"),
          fields.any_text("engine"),
          fields.any_count("strassen_depth"),
          seconds,
          {error, fields.flag("ok")},
          fields.any_count("moduli"),
          fields.any_number("predicted_seconds")};
}

/// For a file from before results stated it. It is 0 where the size does not tell.
double work_by_name(const Comparison& comparison) {
  const auto n = static_cast<double>(comparison.size);
  for (const char type : std::string("sdcz")) {
    const double flops = (type == 'c' || type == 'z' ? 8 : 2) * n * n * n;
    if (comparison.workload == type + std::string("gemm")) return flops;
    if (comparison.workload == type + std::string("getrf")) return flops / 3;
  }
  const std::string& input = comparison.input;
  return input == "sorted" || input == "shuffled" || input == "physical" ||
                 comparison.workload == "batched"
             ? n
             : 0;
}

Comparison comparison_of(const Fields& fields) {
  Comparison comparison{};
  comparison.workload = fields.text("workload");
  comparison.input = fields.text("input");
  comparison.device = fields.text("device");
  if (comparison.device != "cpu" && comparison.device != "gpu") {
    fields.refuse("device", "cpu or gpu");
  }
  comparison.size = static_cast<Index>(fields.number("size", 1, 1e18));
  comparison.work = fields.has("work") ? fields.number("work") : work_by_name(comparison);
  comparison.cost = {fields.any_number("flops"), fields.any_number("input_bytes"),
                     fields.any_number("output_bytes")};
  comparison.transfer_seconds = fields.any_number("transfer_seconds");
  comparison.live_lanes = fields.any_number("live_lanes");
  comparison.picture = fields.any_text("picture");
  return comparison;
}

/// Gathers the results into comparisons.
class Comparisons {
 public:
  void add(const Fields& fields) {
    const Comparison own = comparison_of(fields);
    const auto [place, is_new] =
        places_.try_emplace({own.workload, own.input, own.device, own.size}, all.size());
    Comparison& comparison = is_new ? all.emplace_back(own) : all[place->second];
    const Result result = result_of(fields);
    if (std::ranges::count(comparison.results, result.variant, &Result::variant) > 0) {
      fields.refuse("variant", "new for its workload, input, device and size, but " +
                                   excerpt(result.variant) + " is there twice");
    }
    if (comparison.results.size() == 100) {
      fields.refuse("variant", "one of at most 100 for its workload");
    }
    if (!own.picture.empty()) comparison.picture = own.picture;
    comparison.results.push_back(result);
  }

  std::vector<Comparison> all;

 private:
  std::map<std::tuple<std::string, std::string, std::string, Index>, std::size_t> places_;
};

}  // namespace

Record read_results(const std::string& path) {
  Comparisons comparisons;
  int number = 0;
  std::exception_ptr fault;  // a later schema would explain it, and that may stand last
  const json document = read_json(path, [&](const json& result) {
    if (++number > most_results) {
      throw InputError(
          formatted("{}: the file has more than the limit of {} results", path, most_results));
    }
    try {
      if (!fault) comparisons.add(Fields(result, formatted("{}: result {}", path, number)));
    } catch (const InputError&) {
      fault = std::current_exception();
    }
  });
  const Fields file(document, path);
  if (const int schema = static_cast<int>(file.number("schema", 1, 1e9)); schema > 1) {
    throw InputError(formatted("{}: its schema is {}, which needs a later Lockstep", path, schema));
  }
  MachineFacts machine = machine_of(file.object("machine"));
  static_cast<void>(file.get("results", &json::is_array, "a list"));
  if (fault) std::rethrow_exception(fault);
  return {path, std::move(machine), std::move(comparisons.all),
          file.has("partial") && file.flag("partial")};
}

}  // namespace lockstep::perf
