// The tool and the example under mpiexec, whose command CTest gives in LOCKSTEP_MPIEXEC.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/programs.hpp"

namespace lockstep::test {
namespace {

Outcome launch(const Folder& folder, int ranks, const std::string& command) {
  return run(folder, command, "${LOCKSTEP_MPIEXEC:-mpiexec -n} " + std::to_string(ranks));
}

const char* const three_grids =
    "HPLinpack benchmark input file\n\nHPL.out\n6\n2\n1 131 Ns\n2\n7 200 NBs\n1 PMAP\n3\n"
    "2 3 1 Ps\n2 1 1 Qs\n16.0\n";

TEST_SUITE("mpi_commands") {
  TEST_CASE("hpl runs each grid, size and block of an HPL.dat, and prints once") {
    const Folder folder;
    folder.write("HPL.dat", three_grids);
    const Outcome outcome = launch(folder, 4, "lockstep hpl HPL.dat" + on_device());
    CHECK(outcome.status == 0);
    for (const char* line : {"\nWC10R2R", "  131     7     2     2 ", "  131   200     3     1 ",
                             "    1     7     1     1 ", "12 tests completed and passed"}) {
      CHECK(outcome.out == Has{line});
    }
    CHECK(outcome.out.find("Finished") == outcome.out.rfind("Finished"));

    const Outcome few = launch(folder, 2, "lockstep hpl HPL.dat" + on_device());
    CHECK(few.status == 2);
    CHECK(few.err == Has{"the grid of 2 x 2 needs more than the 2 ranks"});
    CHECK(few.err.find("the grid") == few.err.rfind("the grid"));
  }

  TEST_CASE("compare checks the distributed routines, and the first rank writes the JSON") {
    const Folder folder;
    const Outcome outcome = launch(
        folder, 2,
        "lockstep compare pdgemm pdgetrf --size 270 --input tall --json r.json" + on_device());
    CHECK(outcome.status == 0);
    const auto results = nlohmann::json::parse(folder.read("r.json"))["results"];
    CHECK(results.size() >= 5);
    CHECK(results[0]["input"] == "tall 2 x 1");
    CHECK(results[0]["predicted_seconds"] > 0);
    check_refusal(run(folder, "lockstep compare pdgemm dgemm"), 2, "separately");
  }

  TEST_CASE("binding its threads costs a rank none of them") {
    const Folder folder;
    const auto threads = [&](const std::string& binding) {
      const Outcome outcome = run(
          folder, "lockstep compare pdgemm --size 8 --variant tiled --device cpu --json r.json",
          "env -u OMP_NUM_THREADS OMP_PROC_BIND=" + binding + " ${LOCKSTEP_MPIEXEC:-mpiexec -n} 1");
      REQUIRE(outcome.status == 0);
      return nlohmann::json::parse(folder.read("r.json"))["machine"]["cpu"].at("threads");
    };
    CHECK(threads("spread") == threads("false"));
  }

  TEST_CASE("the example finds its solution") {
    if (LOCKSTEP_KOKKOS_HAS_GPU && !on_gpu()) return;  // it could not start
    CHECK(launch(Folder(), 3, "lockstep_distributed").out == "x(0) = 1.000000000\n");
  }
}

}  // namespace
}  // namespace lockstep::test
