#include "files/hpl_dat.hpp"

#include <cmath>

#include "files/text_lines.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr Index title_lines = 2;

/// Each line begins with its values, and goes on with any text.
class HplLines {
 public:
  explicit HplLines(const std::string& path) : lines_(path, open_input(path, "an HPL.dat")) {}

  const std::vector<std::string_view>& next(const std::string& what) {
    do {
      if (!lines_.next()) lines_.fail("the file ends before " + what + "; is it an HPL.dat?");
    } while (lines_.number() <= title_lines);
    return lines_.words();
  }

  Index count(const char* what, Index least) { return at_least(next(what)[0], what, least); }

  std::vector<Index> list(const char* what, Index length, Index least) {
    const std::vector<std::string_view>& words = next(what);
    std::vector<Index> values;
    for (const std::string_view word : words) {
      if (std::ssize(values) == length || word.find_first_of("+-0123456789") != 0) break;
      values.push_back(at_least(word, what, least));
    }
    if (std::ssize(values) < length) {
      lines_.fail(formatted("the file promises {} values of {}, but this line has {}", length, what,
                            values.size()));
    }
    return values;
  }

  double threshold() {
    const double value = lines_.real(without_comma(next("the threshold")[0]));
    if (!std::isfinite(value)) lines_.fail("the threshold must be a finite number");
    return value;
  }

 private:
  /// As HPL's atoi and atof let pass.
  static std::string_view without_comma(std::string_view word) {
    return word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0));
  }

  [[nodiscard]] Index at_least(std::string_view word, const char* what, Index least) const {
    const Index value = lines_.count(without_comma(word), what);
    if (value < least) {
      lines_.fail(formatted("{} must be at least {}", what, least));
    }
    return value;
  }

  TextLines lines_;
};

}  // namespace

HplInput read_hpl_dat(const std::string& path) {
  HplLines lines(path);
  lines.next("the output file's name");
  lines.next("the output device");  // a number, or any word for a file
  HplInput input{lines.list("N", lines.count("the number of sizes", 1), 0)};
  input.blocks = lines.list("NB", lines.count("the number of NBs", 1), 1);
  input.is_column_major = lines.count("PMAP", 0) == 1;
  const Index grids = lines.count("the number of grids", 1);
  const std::vector<Index> heights = lines.list("P", grids, 1);
  const std::vector<Index> widths = lines.list("Q", grids, 1);
  for (Index g = 0; g < grids; ++g) input.grids.push_back({heights[g], widths[g]});
  input.threshold = lines.threshold();
  return input;
}

}  // namespace lockstep::perf
