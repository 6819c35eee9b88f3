// No output of the tool is lost: not to a redirection, and not to a signal.

#include <doctest/doctest.h>

#include <csignal>

#include "files/results_file.hpp"
#include "support/programs.hpp"

namespace lockstep::test {
namespace {

/// In the script, $lockstep is the tool. Returns what it has printed.
std::string shell(const Folder& folder, const std::string& script) {
  const Folder own;
  const std::string path = own.write("script", "lockstep=$1\n" + script + "\n");
  return run(folder, "lockstep", "bash '" + path + "'").out;
}

const std::string compare = "\"$lockstep\" compare dgemm --size 20 --variant auto --device cpu ";

TEST_SUITE("output_command") {
  TEST_CASE("an output that is a descriptor is written through, and the log keeps its lines") {
    for (const char* output : {"/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log",
                               "link >> log", "log >> log"}) {
      CAPTURE(output);
      const Folder folder;
      folder.write("log", "earlier\n");
      std::filesystem::create_symlink("/dev/stdout", folder / "link");
      shell(folder, compare + "--json " + output + " && echo later >> log");
      const std::string log = folder.read("log");
      CHECK(log.starts_with("earlier\n"));
      CHECK(log == Has{R"("schema": 1)"});
      CHECK(log.ends_with("later\n"));
      CHECK(folder.file_count() == 2);
    }
  }

  TEST_CASE("a pipe stays a pipe, and a link to a new file stays a link") {
    const Folder folder;
    shell(folder, "mkfifo pipe; ln -s page.html link; cat pipe > copy &\n" + compare +
                      "--json pipe --html link; wait");
    CHECK(std::filesystem::is_fifo(folder / "pipe"));
    CHECK(std::filesystem::is_symlink(folder / "link"));
    CHECK(perf::read_results(folder / "copy").comparisons.size() == 1);
    CHECK(folder.read("page.html") == Has{"</html>"});
  }

  TEST_CASE("a matrix goes down a pipe, and the tool's own lines do not") {
    const Folder folder;
    folder.write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n3\n");
    CHECK(parse(shell(folder,
                      "\"$lockstep\" gemm a.mtx a.mtx -o /dev/stdout | \"$lockstep\" solve a.mtx "
                      "/dev/stdin -o /dev/stdout")) == Rows{{3}});
  }

  TEST_CASE("an output that cannot take its text fails the run") {
    CHECK(shell(Folder(), compare + "--json /dev/full 2>&1 > /dev/null; echo $?") ==
          Has{"No space left on device\n1"});
    CHECK(shell(Folder(), compare + "2>&1 > /dev/full; echo $?") == Has{"standard output\n1"});
  }

  TEST_CASE("a signal leaves the finished results, marked as partial, and no other file") {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      const Folder folder;
      // With job control, a background job does not ignore SIGINT.
      const std::string status =
          shell(folder,
                "set -m; \"$lockstep\" compare --device cpu --size 64 --json r.json --html p.html "
                "> log &\n"
                "until grep -q flop/s log || ! kill -0 $!; do sleep 0.02; done\n"
                "kill -" +
                    std::to_string(signal) + " $!; wait $!; echo $?");
      CHECK(status == std::to_string(128 + signal) + "\n");
      const perf::Record record = perf::read_results(folder / "r.json");
      CHECK(record.is_partial);
      CHECK(!record.comparisons.empty());
      CHECK(folder.read("p.html") == Has{"results are partial"});
      CHECK(folder.file_count() == 3);
      CHECK(run(folder, "lockstep report r.json --baseline r.json").status == 1);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
