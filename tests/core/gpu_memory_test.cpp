// The card's memory belongs to the program, whatever the library has done before.

#include <doctest/doctest.h>

#include <chrono>
#include <thread>

#include <lockstep/dense/gemm.hpp>
#include <lockstep/dense/lu.hpp>

#include "gpu/runtime.hpp"
#include "support/graph.hpp"
#include "support/problems.hpp"
#include "support/programs.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

namespace gpu = detail::gpu;
using Device = Kokkos::DefaultExecutionSpace;

/// Operands on the card, and what was free beside them before the library had run.
class Card {
  using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft, Device>;
  static constexpr std::size_t allowance = std::size_t{512} << 20;

 public:
  Card() {
    Random random(1);
    for (double& entry : on_host_) entry = random_scalar<double>(random);
    Kokkos::deep_copy(a_, perf::HostSpan<double>(on_host_.data(), on_host_.size()));
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard)
  GemmInfo multiply(const Device& space, const GemmOptions& options = {}) const {
    return gemm(space, "N", "T", 1.0, square(a_), square(a_), 0.0, square(c_), options);
  }
  [[nodiscard]] std::vector<double> product(const Device& space) const {
    return to_vector(space, c_);
  }

  void solve(const Device& space) const {
    const Kokkos::View<double*, Device> b(a_.data(), n_);
    const Kokkos::View<double*, Device> x(c_.data(), n_);
    gesv_mixed(space, square(a_), b, x);
  }

  void offload() {
    using OnHost = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace>;
    const OnHost a(on_host_.data(), n_, n_);
    const OnHost c("c", n_, n_);
    const Kokkos::View<int*, Kokkos::HostSpace> pivots("pivots", n_);
    gemm("N", "N", 1.0, a, a, 0.0, c, {.offload = {Offload::always}});
    getrf(c, pivots, {.offload = {Offload::always}});
  }

  [[nodiscard]] std::string refusal_to_allocate() const {
    return error_of([&] { gpu::allocate(device().processor().queue().device, free_ - allowance); });
  }

  [[nodiscard]] bool frees_memory_for_others() const {
    const Kokkos::Timer timer;
    for (int tries = 0; tries < 30; ++tries) {
      if (free_for_others() + allowance >= free_for_others_) {
        MESSAGE("another process had the memory after ", timer.seconds(), " s");
        return true;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
    return false;
  }

 private:
  static std::size_t free_now() { return gpu::memory_of(device().processor().queue().device).free; }
  static std::size_t free_for_others() {
    return std::stoull(run(Folder(), "lockstep_free_memory").out);
  }
  [[nodiscard]] Matrix square(const Kokkos::View<double*, Device>& all) const {
    return Matrix(all.data(), n_, n_);
  }

  Index n_ = free_now() >> 30 >= 60 ? 16'001 : 4'001;
  std::vector<double> on_host_ = std::vector<double>(n_ * n_);
  Kokkos::View<double*, Device> a_{"a", on_host_.size()};
  Kokkos::View<double*, Device> c_{"c", on_host_.size()};
  std::size_t free_for_others_ = free_for_others();
  std::size_t free_ = free_now();
};

TEST_SUITE("gpu_memory") {
  TEST_CASE("the program can allocate what it could before, and soon another process can") {
    Card card;
    const std::string engine = card.multiply(Device()).engine;
    const std::vector<double> first = card.product(Device());
    CHECK(card.refusal_to_allocate() == "(no error)");

    for (int stream = 0; stream < 8; ++stream) {
      const Device space = new_instance(Device());
      CHECK(card.multiply(space).engine == engine);
      space.fence();
    }
    CHECK(same_bits(card.product(Device()), first));
    CHECK(card.refusal_to_allocate() == "(no error)");

    card.multiply(new_instance(Device()));
    Kokkos::fence();
    CHECK(card.frees_memory_for_others());

    card.solve(new_instance(Device()));
    Kokkos::fence();
    CHECK(card.refusal_to_allocate() == "(no error)");
    card.offload();
    CHECK(card.refusal_to_allocate() == "(no error)");

    {
      const Device space = new_instance(Device());
      const Graph graph(space, [&] { card.multiply(space, strassen(3)); });
      graph.launch(space);
      space.fence();
    }
    CHECK(card.frees_memory_for_others());

    CHECK(card.multiply(Device()).engine == engine);
    CHECK(same_bits(card.product(Device()), first));
  }
}

}  // namespace
}  // namespace lockstep::test
