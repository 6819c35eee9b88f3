// What the page makes of invented results, whose verdicts are known.

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <sstream>

#include "page/page.hpp"
#include "page/plots.hpp"
#include "page/scale.hpp"
#include "page/verdicts.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using test::Has;

Result taking(const std::string& variant, double seconds, double noise = 0) {
  return {variant, "engine", 0, {seconds, seconds, seconds, 5, noise}};
}

Comparison invented(const std::string& workload, const char* device, Index size,
                    std::vector<Result> results, double transfer_seconds = 0) {
  const auto n = static_cast<double>(size);
  return {workload,           "random",          device,          size, n, "el", "",
          std::move(results), {n, 4 * n, 4 * n}, transfer_seconds};
}

std::string all_verdicts(const std::vector<Comparison>& comparisons) {
  std::string text;
  for (const std::string& verdict : verdicts_on({"", {}, comparisons})) text += verdict + "\n";
  for (const auto& row : advice_on({"", {}, comparisons})) text += listed(row) + "\n";
  return text;
}

TEST_SUITE("page") {
  TEST_CASE("workloads share a map only if they are akin, and it stays narrow enough to see") {
    // A letter for each variant.
    const auto maps = [](const std::vector<std::string>& workloads) {
      Record record;
      for (const std::string& letters : workloads) {
        Comparison& comparison = record.comparisons.emplace_back(invented(letters, "cpu", 1, {}));
        for (const char letter : letters) comparison.results.push_back(taking({letter}, 1));
      }
      std::ostringstream out;
      write_page(out, {&record, 1});
      return test::occurrences(out.str(), "class='map'");
    };
    CHECK(maps({"abcdef", "abcdefgh"}) == 1);
    CHECK(maps({"abcdef", "abcdefghi", "ihgfedcba"}) == 2);
    CHECK(maps({"abc", "xbc"}) == 2);
  }

  TEST_CASE("the page opens with the gains on physical input, and says where lanes are idle") {
    Record record;
    for (const auto& [input, device, seconds] :
         {std::tuple("physical", "cpu", 0.5), std::tuple("physical", "gpu", 0.25),
          std::tuple("shuffled", "gpu", 0.1)}) {
      Comparison& comparison = record.comparisons.emplace_back(
          invented("flame", device, 1, {taking("plain", 1), taking("auto", seconds)}));
      comparison.input = input;
      comparison.live_lanes = input == std::string("physical") ? 0.2 : 0;
    }
    record.comparisons.push_back(
        invented("slow", "gpu", 1, {taking("vendor", 1), taking("auto", 2)}));
    std::ostringstream out;
    write_page(out, {&record, 1});
    const std::string opening = out.str().substr(0, out.str().find(">Verdicts</h2>"));
    CHECK(opening.find("2.00×") < opening.find("4.00×"));
    CHECK(opening.find("4.00×") < opening.find("class='loss'"));
    CHECK(opening == Has{"0.50×"});
    CHECK(opening.find("10.0×") == std::string::npos);
    CHECK(opening == Has{"<td>20%</td><td>5.00×</td>"});
  }

  TEST_CASE("differences within the noise, or within 3%, are ties") {
    const auto leaders = [](double seconds, double noise) {
      return invented("w", "cpu", 1,
                      {taking("b", seconds, noise), taking("a", 1, noise), taking("copy", 0.5)})
          .leaders()
          .size();
    };
    CHECK(leaders(1.02, 0) == 2);
    CHECK(leaders(1.04, 0) == 1);
    CHECK(leaders(1.15, 0.1) == 2);
    CHECK(leaders(1.25, 0.1) == 1);
    CHECK(summarise({100, 9, 10, 11, 1}).noise == doctest::Approx(0.1));
    CHECK(all_verdicts({invented("w", "cpu", 9, {taking("a", 1), taking("b", 1.01)}),
                        invented("w", "gpu", 9, {taking("a", 0.99)})}) ==
          Has{"w, random, tie, not known, tie: a and b and a"});
  }

  TEST_CASE("the GPU wins from the size after which it never loses") {
    std::vector<Comparison> comparisons;
    for (const auto& [size, gpu, sent] :
         {std::tuple(10, 0.5, 9.0), std::tuple(100, 2.0, 9.0), std::tuple(1000, 0.5, 9.0),
          std::tuple(10'000, 0.1, 0.4)}) {
      comparisons.push_back(invented("w", "cpu", size, {taking("a", 1)}));
      comparisons.push_back(invented("w", "gpu", size, {taking("a", gpu)}, sent));
    }
    CHECK(all_verdicts(comparisons) ==
          Has{"In w, the GPU wins from size 1000. With transfers it wins from size 10000."});
    CHECK(all_verdicts(comparisons) == Has{"GPU, 10.0×, GPU, 2.00×"});
    comparisons.back().transfer_seconds = 3.9;
    CHECK(all_verdicts(comparisons) == Has{"With transfers it does not win at size 10000"});
    CHECK(all_verdicts(comparisons) == Has{"It loses w (4.00× slower)"});
  }

  TEST_CASE("devices that ran different sizes are compared by their rates") {
    CHECK(all_verdicts({invented("w", "cpu", 10, {taking("a", 1)}),
                        invented("w", "gpu", 1000, {taking("a", 2)})}) ==
          Has{"wins 1 of 1 case: w (50.0×)"});
  }

  TEST_CASE("a kernel's noise does not blur its transfers, nor a CPU's last input the GPU's win") {
    std::vector comparisons{invented("w", "cpu", 9, {taking("a", 100)}),
                            invented("w", "gpu", 9, {taking("a", 1, 0.4)}, 135),
                            invented("w", "cpu", 9, {taking("a", 100)})};
    comparisons.back().input = "later";
    CHECK(all_verdicts(comparisons) == Has{"w, random, GPU, 100×, CPU, 1.36×"});
    CHECK_FALSE(is_tie({1, 1, 1, 5, 2}, {3, 3, 3, 5, 2}));
  }

  TEST_CASE("a wrong result is named first, and never wins") {
    Comparison comparison = invented(
        "w", "cpu", 9, {taking("branching", 4), taking("flattened", 1), taking("skipping", 2)});
    comparison.results[1].verdict.ok = false;
    CHECK(all_verdicts({comparison})
              .starts_with("These results are WRONG, and count for nothing below: w flattened"));
    CHECK(all_verdicts({comparison}) == Has{"wins 1 of 1 case: w skipping (2.00×)"});
  }

  TEST_CASE("the roofline's ceilings are the copy and the standard product") {
    const Record record{
        "",
        {},
        {invented("saxpy", "cpu", 1000, {taking("plain", 4), taking("copy", 2)}),
         invented("dgemm", "cpu", 8000, {taking("tiled", 1), taking("strassen", 0.5)})}};
    const std::vector<Chart> charts = roofline_charts(topics_of(record));
    REQUIRE(charts.size() == 1);
    const Series::Point ridge = charts[0].series.at(0).points.at(1);
    CHECK((ridge.x == 2 && ridge.y == 8000));
    CHECK(charts[0].series.at(1).points.at(1).y == 16'000);
  }

  TEST_CASE("an axis holds its values, and has a few marks, over any range") {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> power(-12, 12);
    for (int trial = 0; trial < 300; ++trial) {
      const double low = std::pow(10, power(random));
      const double high = low * (1 + std::pow(10, power(random)));
      CAPTURE(low);
      CAPTURE(high);
      const Scale scale({"", trial % 2 == 0}, {high, low, NAN});
      CHECK((scale.share(low) > 0 && scale.share(high) < 1));
      CHECK((scale.marks().size() >= 2 && scale.marks().size() <= 8));
    }
  }

  TEST_CASE("every label stays text") {
    const std::string label = "<script>'\"&";
    Record record{label, {label, label, 2, "", {{{false, label, label, 1}, label}}}, {}};
    for (const Index size : {1, 2}) {
      Comparison& comparison = record.comparisons.emplace_back(
          invented("dgemm" + label, "cpu", size,
                   {taking(label, 1), taking("tiled", 2), taking("strassen", 3)}));
      comparison.results.push_back(taking("auto", 1));
      comparison.results.push_back(taking("plain", 1));
      comparison.live_lanes = 0.5;
      comparison.input = comparison.picture = comparison.results[0].engine = label;
    }
    std::ostringstream page;
    write_page(page, std::vector{record, record});
    CHECK(page.str().find("<script") == std::string::npos);
    CHECK(page.str().find("'\"&") == std::string::npos);
    CHECK(page.str() == Has{"<th>&#60;script&#62;&#39;&#34;&#38;</th>"});
    CHECK(page.str().find("nan") == std::string::npos);
  }

  TEST_CASE("base 64 is that of RFC 4648") {
    CHECK(in_base_64("foob") + in_base_64("fooba") + in_base_64("foobar") ==
          "Zm9vYg==Zm9vYmE=Zm9vYmFy");
    CHECK(in_base_64("\xFB\xFF") == "+/8=");
  }
}

}  // namespace
}  // namespace lockstep::perf
