#include "files/output_file.hpp"

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/input_error.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

TEST_SUITE("files") {
  TEST_CASE("a write that fails leaves the old file, and nothing else") {
    const Folder folder;
    const std::string path = folder.write("out", "old");
    const auto fail = [](std::ostream& out) { (out << "new").setstate(std::ios::badbit); };
    CHECK(error_of<std::runtime_error>([&] { perf::write_output(path, fail); }) ==
          Has{"cannot write"});
    CHECK(folder.read("out") == "old");
    CHECK(folder.file_count() == 1);
  }

  TEST_CASE("a file keeps its permissions and its links") {
    const Folder folder;
    const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(folder.write("out", "old"), permissions);
    fs::create_symlink("out", folder / "link");
    perf::write_output(folder / "link", [](std::ostream& out) { out << "new"; });
    CHECK(folder.read("out") == "new");
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(fs::status(folder / "out").permissions() == permissions);
  }

  TEST_CASE("an impossible output is refused beforehand") {
    const Folder folder;
    const auto error = [&](const std::string& name) {
      return error_of<perf::InputError>([&] { perf::check_output(folder / name); });
    };
    CHECK(error("missing/out") == Has{"No such file or directory"});
    CHECK(error(".") == Has{"it is a folder"});
    CHECK(error("fine") == "(no error)");
    CHECK(folder.file_count() == 0);
  }
}

}  // namespace
}  // namespace lockstep::test
