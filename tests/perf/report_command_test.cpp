#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>

#include "files/results_file.hpp"
#include "support/programs.hpp"

namespace lockstep::test {
namespace {

/// With the fields that the first release wrote, and no others.
const nlohmann::json first_format = nlohmann::json::parse(R"({
  "schema": 1,
  "machine": {"lockstep": "0.1.0", "kokkos": "4.7.1",
    "cpu": {"name": "Some CPU", "vendor_library": null, "kokkos_space": "OpenMP", "threads": 16, "kokkos_threads": 16},
    "gpu": {"name": "Some GPU", "vendor_library": "cuBLAS 13.1", "kokkos_space": null}},
  "results": [
    {"workload": "dgemm", "variant": "tiled", "device": "cpu", "input": "random", "size": 1000,
     "seconds": {"median": 1.0, "min": 0.98, "max": 3.0}, "samples": 5, "error": 1e-16, "ok": true,
     "engine": "avx512", "strassen_depth": 0},
    {"workload": "dgemm", "variant": "auto", "device": "gpu", "input": "random", "size": 2000,
     "seconds": {"median": 0.5, "min": 0.5, "max": 0.5}, "samples": 5, "error": null, "ok": true,
     "engine": "residues", "strassen_depth": 0, "moduli": 15, "predicted_seconds": 0.4}]})");

/// As a file's content.
std::string changed(const char* place, const nlohmann::json& value) {
  nlohmann::json document = first_format;
  document[nlohmann::json::json_pointer(place)] = value;
  return document.dump();
}

TEST_SUITE("report_command") {
  TEST_CASE("files of the first format open whole, however they were saved") {
    const Folder folder;
    const perf::Record record = perf::read_results(folder.write("a.json", first_format.dump()));
    CHECK(record.machine.processors.at(1).vendor == "cuBLAS 13.1");
    const perf::Result& result = record.comparisons.at(1).results.at(0);
    CHECK((result.moduli == 15 && result.predicted_seconds == 0.4 && result.seconds.samples == 5));

    folder.write("marked.json", "\xEF\xBB\xBF" + changed("/later_field", 1) + "\r\n");
    const Outcome outcome = run(folder, "lockstep report a.json marked.json --html p.html");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"the GPU wins 1 of 1 case: dgemm (16.0×)"});
    CHECK(folder.read("p.html") == Has{"<h3>marked.json</h3>"});
  }

  TEST_CASE("a baseline fails on a slowdown past the tolerance and the noise, or a wrong result") {
    const Folder folder;
    folder.write("old.json", first_format.dump());
    const auto against = [&](const std::string& content, const std::string& flags = "") {
      folder.write("new.json", content);
      return run(folder, "lockstep report new.json --baseline old.json " + flags);
    };
    const auto taking = [](double seconds) {
      return changed("/results/0/seconds",
                     {{"median", seconds}, {"min", seconds}, {"max", seconds}});
    };
    CHECK(against(taking(0.5)).status == 0);
    CHECK(against(taking(1.11)).status == 0);
    CHECK(against(taking(1.5), "--tolerance 50").status == 0);
    const Outcome slower = against(taking(1.13));
    CHECK(slower.status == 1);
    CHECK(slower.out ==
          Has{"SLOWER  dgemm on cpu, random, size 1000, tiled: 1.13 s, was 1.00 s (+13%)"});
    CHECK(against(changed("/results/1/ok", false)).status == 1);
    CHECK(against(changed("/results/1/device", "cpu")).status == 1);
    CHECK(against(changed("/results/0/seconds/median", 3)).status == 1);
    CHECK(against(changed("/results/1/size", 5)).out == Has{"1 of the baseline not run"});
    check_refusal(against(changed("/results", nlohmann::json::array())), 2,
                  "have no result of the same");
    check_refusal(against(taking(1), "--tolerance nan"), 2, "--tolerance");
  }

  TEST_CASE("a bad file is refused with its place, and nothing is overwritten") {
    const Folder folder;
    folder.write("p.html", "precious");
    const auto refuses = [&](const std::string& content, const char* cause) {
      folder.write("a.json", content);
      check_refusal(run(folder, "lockstep report a.json --html p.html"), 2, cause);
    };
    refuses("{\n\"schema\": 1,,", "a.json: this is not JSON: parse error at line 2");
    refuses(std::string(100'000, '[') + std::string(100'000, ']'), "a.json must be a JSON object");
    refuses(in_utf_16(first_format.dump()), "UTF-16");
    refuses(changed("/schema", 2), "needs a later Lockstep");
    refuses(changed("/results/1/seconds/median", 0), R"(result 2, seconds: "median" must be from)");
    refuses(changed("/results/0/device", "tpu"), R"(result 1: "device" must be cpu or gpu)");
    refuses(changed("/results/0/variant", nullptr), R"("variant" is missing)");
    refuses(changed("/results/1", first_format["results"][0]), R"("tiled" is there twice)");
    CHECK(folder.read("p.html") == "precious");

    folder.write("a.json", first_format.dump());
    check_refusal(run(folder, "lockstep report a.json --html ./a.json"), 2, "would replace a.json");
    check_refusal(run(folder, "lockstep compare --json b --html b"), 2, "would replace b");
    CHECK(folder.read("a.json") == first_format.dump());
  }

#if !defined(LOCKSTEP_SANITIZED)  // ASan needs more address space
  TEST_CASE("a large file makes a page or is refused, under a cap on memory") {
    const Folder folder;
    const auto report = [&](const std::string& results) {
      folder.write("a.json", R"({"schema": 1, "machine": {}, "results": [)" + results + "]}");
      return run(folder, "lockstep report a.json --html p.html", "ulimit -d 400000;");
    };
    const auto repeated = [](std::size_t bytes, const auto& entry) {
      std::string text = entry(1);
      for (int i = 2; text.size() < bytes; ++i) text.append(",").append(entry(i));
      return text;
    };
    const auto result_of_size = [result = first_format["results"][0]](int size) {
      nlohmann::json own = result;
      own["size"] = size;
      return own.dump();
    };
    CHECK(report(repeated(300'000, result_of_size)).status == 0);
    check_refusal(report(repeated(63'000'000, result_of_size)), 2, "limit of 50000 results");
    check_refusal(report("[" + repeated(63'000'000, [](int) { return "[]"; }) + "]"), 2,
                  "the limit is 10000 values");
    check_refusal(report(std::string(70'000'000, ' ')), 2, "limit of 64 MiB");
  }
#endif

  TEST_CASE("a sweep makes the same page at once as from its JSON") {
    const Folder folder;
    REQUIRE(run(folder,
                "lockstep compare dgemm mandelbrot saxpy like-arms-divergence ode-robertson --size "
                "100 --sweep "
                "--variant tiled,strassen,plain,auto,branching,wide,copy --json r.json --html "
                "direct.html" +
                    on_device())
                .status == 0);
    REQUIRE(run(folder, "lockstep report r.json --html later.html").status == 0);
    const std::string page = folder.read("direct.html");
    CHECK(page == folder.read("later.html"));

    std::set<perf::Index> sizes;
    for (const perf::Comparison& comparison : perf::read_results(folder / "r.json").comparisons) {
      if (comparison.workload != "dgemm") continue;
      sizes.insert(comparison.size);
      CHECK((comparison.transfer_seconds > 0) == on_gpu());
    }
    CHECK(sizes == std::set<perf::Index>{32, 64, 100});
    if (device().info().kokkos_space.empty()) return;
    CHECK(page.find("This needs") == std::string::npos);
    CHECK(page == Has{"data:image/png;base64,iVBORw0KGgo"});
  }
}

}  // namespace
}  // namespace lockstep::test
