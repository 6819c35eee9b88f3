// The manual's examples are the programs that are built, and its links lead somewhere.

#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/programs.hpp"

namespace lockstep::test {
namespace {

using PagePath = std::filesystem::path;

struct ManualPage {
  struct Block {
    std::string language;
    std::string text;
  };

  std::vector<Block> blocks;
  std::vector<std::string> links;
  std::set<std::string> anchors;

  explicit ManualPage(const PagePath& path) {
    std::istringstream lines(contents_of(path));
    bool is_code = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) {
        is_code = !is_code;
        if (is_code) blocks.push_back({line.substr(3), ""});
      } else if (is_code) {
        blocks.back().text += line + '\n';
      } else {
        read_prose(line);
      }
    }
  }

  void read_prose(const std::string& line) {
    for (auto at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
      links.push_back(line.substr(at + 2, line.find(')', at) - at - 2));
    }
    if (!line.starts_with('#')) return;
    std::string anchor;  // as GitHub spells it
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '_') {
        anchor += static_cast<char>(std::tolower(letter));
      }
    }
    anchors.insert(anchor);
  }

  /// The first file of examples/ that it links to.
  [[nodiscard]] PagePath example() const {
    for (const std::string& link : links) {
      if (link.starts_with("../../examples/")) return PagePath(LOCKSTEP_SOURCE) / link.substr(6);
    }
    return {};
  }
};

std::vector<PagePath> pages_in(const std::string& folder) {
  std::vector<PagePath> pages;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(LOCKSTEP_SOURCE "/" + folder)) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  REQUIRE(!pages.empty());
  return pages;
}

TEST_SUITE("manual") {
  TEST_CASE("each guide opens with a whole example") {
    for (const PagePath& path : pages_in("docs/guides")) {
      CAPTURE(path.string());
      const ManualPage page(path);
      CHECK(page.blocks.at(0).text == contents_of(page.example()));
    }
  }

  TEST_CASE("every link leads to a file and a heading") {
    std::vector<PagePath> pages = pages_in("docs");
    for (const char* name : {"README.md", "CONTRIBUTING.md", "CHANGELOG.md"}) {
      pages.push_back(PagePath(LOCKSTEP_SOURCE) / name);
    }
    for (const PagePath& path : pages) {
      for (const std::string& link : ManualPage(path).links) {
        if (link.starts_with("http")) continue;
        INFO(path.string(), ": ", link);
        const std::size_t mark = link.find('#');
        const PagePath target = mark == 0 ? path : path.parent_path() / link.substr(0, mark);
        CHECK(std::filesystem::exists(target));
        if (mark != std::string::npos)
          CHECK(ManualPage(target).anchors.contains(link.substr(mark + 1)));
      }
    }
  }
}

TEST_SUITE("examples") {
  TEST_CASE("a guide's example prints what the guide shows") {
    int shown = 0;
    for (const PagePath& path : pages_in("docs/guides")) {
      const ManualPage page(path);
      if (page.blocks.at(1).language != "text") continue;  // it varies, or needs a launcher
      CAPTURE(path.string());
      const Outcome outcome = run(Folder(), "lockstep_" + page.example().stem().string());
      CHECK(outcome.status == 0);
      CHECK(outcome.out == page.blocks[1].text);
      ++shown;
    }
    CHECK(shown >= 9);
  }
}

}  // namespace
}  // namespace lockstep::test
