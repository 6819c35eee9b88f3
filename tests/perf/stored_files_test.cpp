// Files that release 0.1.0 wrote must open whole in every later one.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "files/results_file.hpp"
#include "registry/machine_profile.hpp"
#include "report/json.hpp"
#include "support/programs.hpp"

namespace lockstep::test {
namespace {

const std::string stored = LOCKSTEP_SOURCE "/tests/stored/0.1.0/";

TEST_SUITE("stored_files") {
  TEST_CASE("every field of a result file is read") {
    std::ostringstream again;
    perf::write_json(again, perf::read_results(stored + "results.json"));
    const auto before = nlohmann::json::parse(contents_of(stored + "results.json"));
    CHECK(before["results"].size() > 20);
    for (const auto& change : nlohmann::json::diff(before, nlohmann::json::parse(again.str()))) {
      INFO(change.dump());
      CHECK(change["op"] == "add");
    }
  }

  TEST_CASE("a result file makes a page, and serves as a baseline") {
    const Folder folder;
    const std::string file = " '" + stored + "results.json'";
    CHECK(run(folder, "lockstep report --html p.html" + file).status == 0);
    CHECK(folder.read("p.html") == Has{"data:image/bmp;base64,Qk"});
    CHECK(run(folder, "lockstep report" + file + " --baseline" + file).out ==
          Has{" 0 slower or wrong"});
  }

  TEST_CASE("every cost of a machine profile is read") {
    for (const char* name : {"cpu.profile", "gpu.profile"}) {
      std::ifstream in(stored + name);
      const detail::MachineProfile profile = detail::parse_profile(in);
      CHECK(profile.costs.size() > 10);
      std::ostringstream again;
      detail::write_profile(again, profile);
      CHECK(again.str() == contents_of(stored + name));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
