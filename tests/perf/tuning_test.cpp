// The fit, and the commands `tune` and `explain`.

#include <doctest/doctest.h>
#include <sys/stat.h>

#include <array>
#include <random>
#include <thread>

#include <lockstep/dense/detail/contract/registry.hpp>

#include "registry/machine_profile.hpp"
#include "support/programs.hpp"
#include "support/residues.hpp"
#include "tuning/fit.hpp"

namespace lockstep::test {
namespace {

const std::string profiles_here = "LOCKSTEP_PROFILES=.";

std::string own_processor() {
  return detail::processor_key(detail::processor_of(device().processor().queue()));
}

/// The line of `explain` that is marked as the choice.
std::string choice_in(const Outcome& outcome) {
  const std::size_t mark = outcome.out.find("<- chosen");
  REQUIRE(mark != std::string::npos);
  const std::size_t start = outcome.out.rfind('\n', mark) + 1;
  return outcome.out.substr(start, mark - start);
}

TEST_SUITE("fit") {
  TEST_CASE("finds the costs behind exact timings, and none below zero behind noisy ones") {
    const detail::Costs truth{.calls = 3e-6, .products = 2e-11, .far_bytes = 1e-10};
    const detail::Costs usual{.calls = 1e-6, .steps = 1e-9, .products = 4e-11, .far_bytes = 1e-10};
    std::mt19937 random(28);
    std::uniform_real_distribution<double> uniform(0, 1);
    std::vector<perf::Timing> timings;
    for (int i = 0; i < 200; ++i) {
      const detail::Demand demand{.calls = 1,
                                  .products = std::pow(1e9, uniform(random)),
                                  .reads = std::pow(1e4, uniform(random)),
                                  .far_bytes = std::pow(1e8, uniform(random))};
      timings.push_back({demand, detail::seconds_for(demand, truth)});
    }
    const detail::Costs found = perf::fit_costs(timings, usual);
    CHECK(found.calls / truth.calls == doctest::Approx(1).epsilon(0.01));
    CHECK(found.products / truth.products == doctest::Approx(1).epsilon(0.01));
    CHECK(found.far_bytes / truth.far_bytes == doctest::Approx(1).epsilon(0.01));
    CHECK(found.steps > 0);  // which no timing says anything about

    for (perf::Timing& timing : timings) timing.seconds *= timing.demand.reads > 100 ? 0.8 : 1.2;
    CHECK(perf::fit_costs(timings, usual).reads == 0);
  }
}

TEST_SUITE("tuning") {
  TEST_CASE("explain shows the choice and its rivals, within the accuracy contract") {
    const Folder folder;
    const auto explain = [&](const std::string& rest) {
      return run(folder, "lockstep explain " + rest + on_device(), profiles_here);
    };
    const Outcome strict = explain("dgemm 32768");
    CHECK(strict.status == 0);
    CHECK(strict.out == Has{"rates: built in"});
    CHECK(strict.out == Has{"(needs normwise accuracy)"});
    CHECK_FALSE(choice_in(strict) == Has{"Strassen of depth"});
    const bool residues_win = on_gpu() && has_residues();
    CHECK(strict.out == Has{residues_win ? "Residues take 14 moduli" : "Residues are not used"});
    CHECK(choice_in(explain("dgemm 32768 --accuracy normwise")) ==
          Has{residues_win ? "cuda-residues" : "Strassen of depth"});
    CHECK(choice_in(explain("sgemm 8 8 1000000 --ops tn")) == Has{" parts"});

    check_refusal(explain("qgemm 8"), 2, "unknown product");
    check_refusal(explain("dgemm 8 8"), 2, "M N K");
    check_refusal(explain("dgemm 8 --ops NX"), 2, "two of N, T and C");
    check_refusal(explain("dgemm 1000000000"), 2, "64 TiB");
  }

  TEST_CASE("explain and gemm say why residues take a file, or do not") {
    if (!has_residues()) return;
    const Folder folder;
    const std::string header = "%%MatrixMarket matrix array real general\n2 2\n";
    folder.write("even.mtx", header + "1\n-2\n3\n4\n");
    folder.write("graded.mtx", header + "1\n1e-30\n1e-30\n1\n");
    folder.write("huge.mtx", header + "1e300\n1e300\n1\n1\n");
    const auto tool = [&](const std::string& rest) {
      return run(folder, "lockstep " + rest + " --algorithm residues" + on_device(), profiles_here);
    };
    CHECK(choice_in(tool("explain --files even.mtx even.mtx")) == Has{" moduli, blocks of"});
    CHECK(tool("explain --files graded.mtx graded.mtx").out == Has{"small beside the norms"});
    CHECK(tool("explain --files huge.mtx huge.mtx").out == Has{"near overflow"});
    CHECK(tool("gemm even.mtx even.mtx -o c.mtx").out == Has{"-residues on the"});
    CHECK(tool("gemm graded.mtx graded.mtx -o c.mtx").out == Has{"small beside the norms"});

    check_refusal(tool("explain"), 2, "--files");
    check_refusal(tool("explain dgemm"), 2, "M N K");
    check_refusal(tool("explain --files even.mtx absent.mtx"), 2, "absent.mtx");
  }

  TEST_CASE("a profile steers the planner, and products are right even if it is absurd") {
    const Folder folder;
    const auto traits = detail::backends<double>(device().processor().queue()).front().traits;
    for (const detail::Path& favourite : traits.paths.subspan(1, 2)) {
      detail::MachineProfile profile{own_processor()};
      for (const detail::Path& path : traits.paths) {
        profile.costs[{traits.name, 'd', path.name}].calls = &path == &favourite ? 1e-12 : 1;
      }
      std::ostringstream text;
      detail::write_profile(text, profile);
      folder.write(own_processor() + ".profile", text.str());

      const Outcome outcome = run(folder, "lockstep explain dgemm 90" + on_device(), profiles_here);
      CHECK(outcome.out == Has{"rates: from"});
      CHECK(choice_in(outcome) == Has{favourite.name});
      CHECK(run(folder, "lockstep compare dgemm --size 90 --variant auto" + on_device(),
                profiles_here)
                .status == 0);
    }
  }

  TEST_CASE("a damaged or foreign profile is passed over, and the tool says why") {
    const Folder folder;
    const std::string name = own_processor() + ".profile";
    const auto check_passed_over = [&](const std::string& cause) {
      const Outcome outcome = run(folder, "lockstep explain dgemm 90" + on_device(), profiles_here);
      CHECK(outcome.status == 0);
      CHECK(outcome.out == Has{"rates: built in"});
      CHECK(outcome.out == Has{cause});
      std::filesystem::remove(folder / name);
    };
    folder.write(name, std::string("\0\xFF\x7F", 3));
    check_passed_over("not a Lockstep profile");
    folder.write(name, "lockstep-profile 1\nprocessor abacus\nend\n");
    check_passed_over("for another processor");
    folder.write(name, std::string(2 << 20, '#'));
    check_passed_over("larger than 1 MiB");
    REQUIRE(mkfifo((folder / name).c_str(), 0600) == 0);
    check_passed_over("not a plain file");
  }

  TEST_CASE("ranks that tune at once leave one whole profile, with the paths that they skipped") {
    const Folder folder;
    const std::string name = own_processor() + ".profile";
    folder.write(name, "lockstep-profile 1\nprocessor " + own_processor() +
                           "\nlater-engine d path calls 0.5\nend\n");
    std::array<int, 2> statuses{};
    {
      std::vector<std::jthread> ranks;
      ranks.reserve(statuses.size());
      for (int& status : statuses) {
        ranks.emplace_back([&] {
          const std::string setup = profiles_here + " OMP_NUM_THREADS=1";
          status = run(folder, "lockstep tune --seconds 1" + on_device(), setup).status;
        });
      }
    }
    CHECK(statuses == std::array{0, 0});
    CHECK(folder.file_count() == 1);
    std::istringstream text(folder.read(name));
    CHECK(detail::parse_profile(text).costs.at({"later-engine", 'd', "path"}).calls == 0.5);
    CHECK(folder.read(name) == Has{"# engine, type, path"});
  }

  TEST_CASE("tune refuses at once what it could not save") {
    const Folder folder;
    folder.write("file", "");
    const std::string tune = "lockstep tune" + on_device();
    check_refusal(run(folder, tune, "LOCKSTEP_PROFILES=file/below"), 2, "cannot make this folder");
    check_refusal(run(folder, tune, "LOCKSTEP_PROFILES="), 2, "set LOCKSTEP_PROFILES");
    check_refusal(run(folder, tune + " --seconds nan", profiles_here), 2, "from 1 to 3600");
  }

  TEST_CASE("the shape suite checks every case, and sums them up") {
    const Outcome outcome =
        run(Folder(), "lockstep compare cgemm-shapes --size 12" + on_device(), "OMP_NUM_THREADS=1");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"rank-k 24x24x16 NT"});
    CHECK(outcome.out == Has{"auto vs best-route"});
  }
}

}  // namespace
}  // namespace lockstep::test
