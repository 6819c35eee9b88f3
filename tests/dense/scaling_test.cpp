// The model of many GPUs, and `lockstep explain --card`.

#include <doctest/doctest.h>

#include "scaling/cards.hpp"
#include "scaling/forecast.hpp"
#include "support/programs.hpp"

namespace lockstep::test {
namespace {

namespace scaling = inspect::scaling;

scaling::Cluster cluster_of(const char* card) {
  perf::ClusterRequest request;
  request.card = card;
  return perf::cluster_of(request, {});
}

scaling::Task square_task(detail::Index n) { return {{n, n, n}}; }

TEST_SUITE("scaling") {
  TEST_CASE("the model has the limits that can be worked out by hand") {
    constexpr double vast = 1e30;
    const scaling::Cluster free{1e12, vast, 1e10, true, vast, 1, 8, vast, vast};
    constexpr double arithmetic = 2.0 * 16384 * 16384 * 16384 / 1e12;
    const auto about = [](double value) { return doctest::Approx(value).epsilon(0.02).scale(0); };
    scaling::Task task = square_task(16384);
    CHECK(scaling::seconds_in_one_process(free, task, 4) == about(arithmetic / 4));
    CHECK(scaling::seconds_over_ranks(free, task, {4, 4, 256}) == about(arithmetic / 16));
    task.depth = 2;
    CHECK(scaling::seconds_over_ranks(free, task, {2, 2, 256}) == about(arithmetic / 4 * 49 / 64));

    // Each of 16 ranks gets 3/4 of a quarter of A and of B, through an eighth of its node's
    // network.
    scaling::Cluster starved = free;
    starved.network_bandwidth = 1e6;
    CHECK(scaling::seconds_over_ranks(starved, task, {4, 4, 256}) ==
          about(2 * 0.75 * 16384 * 16384 / 4 * 8 / (1e6 / 8)));
    starved.link_bandwidth = 1e6;
    const double on_own_links = scaling::seconds_in_one_process(starved, task, 2);
    starved.per_link = 2;
    CHECK(scaling::seconds_in_one_process(starved, task, 2) == about(2 * on_own_links));
  }

  TEST_CASE("on Kepler cards, Strassen leads on few GPUs with large matrices, and then loses it") {
    for (const char* card : {"k20x", "k40", "k80"}) {
      const auto gain = [&](detail::Index n, int gpus) {
        return perf::forecast(cluster_of(card), square_task(n), perf::Arrangement::one_process,
                              gpus)
            .value_or(perf::Forecast{})
            .gain();
      };
      INFO(std::string(card));
      CHECK(gain(1024, 1) < 1);
      CHECK(gain(8192, 1) > 1);
      CHECK(gain(8192, 8) < 1);
      for (const int gpus : {1, 2, 4}) CHECK(gain(16384, gpus) > gain(16384, 2 * gpus));
    }
  }

  TEST_CASE("explain calls its figures predictions, also in the plot, and refuses nonsense") {
    const Folder folder;
    const Outcome outcome = run(
        folder, "lockstep explain dgemm 40000 --card K40 --gpus 1,4096 --link-gbs 3 --plot p.svg");
    CHECK(outcome.status == 0);
    for (const char* part : {"PREDICTED", "link of 3.00 GB/s", "\n   4096 ", "too large"}) {
      CHECK(outcome.out == Has{part});
    }
    for (const char* part : {"<svg", "PREDICTED", "<polyline"})
      CHECK(folder.read("p.svg") == Has{part});

    const auto explain = [&](const std::string& rest) {
      return run(folder, "lockstep explain dgemm 99 " + rest);
    };
    check_refusal(explain("--card gtx"), 2, "choose from: k20x k40 k80 h100");
    check_refusal(explain("--card k40 --tflops nan"), 2, "--tflops: must be from");
    check_refusal(explain("--plot p.svg"), 2, "requires --card");
  }
}

}  // namespace
}  // namespace lockstep::test
