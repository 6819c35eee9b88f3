// An engine with a self-test is checked against the portable one, which takes its work if it fails.

#include <doctest/doctest.h>

#include <memory>
#include <string>

#include <lockstep/dense/gemm.hpp>

#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

enum class Defect { none, one_wrong_entry, cannot_launch };

/// The device's real engine, with a self-test and a defect.
class Suspect final : public detail::Engine<double> {
  using Product = detail::Product<double>;
  using Update = detail::Update<double>;
  using Queue = detail::Queue;

 public:
  Suspect(const Engine& real, Defect defect) : real_(real), defect_(defect) {}

  [[nodiscard]] int products() const { return products_; }

  [[nodiscard]] detail::EngineTraits traits() const override {
    detail::EngineTraits traits = real_.traits();
    traits.name = "suspect";
    traits.self_test = self_test_.get();
    return traits;
  }
  void list_routes(const Queue& queue, const Product& product,
                   const detail::Offer& offer) const override {
    real_.list_routes(queue, product, offer);
  }
  [[nodiscard]] detail::Route route_of(const Queue& queue, const Update& update) const override {
    return real_.route_of(queue, update);
  }
  [[nodiscard]] std::size_t scratch_bytes(const Queue& queue, detail::Shape shape) const override {
    return real_.scratch_bytes(queue, shape);
  }
  void update(const Queue& queue, const Update& update) const override {
    real_.update(queue, update);
  }

  void multiply(const Queue& queue, const Product& product, const detail::Route& route,
                std::byte* scratch) const override {
    ++products_;
    if (defect_ == Defect::cannot_launch) throw Error("no such kernel");
    real_.multiply(queue, product, route, scratch);
    if (defect_ == Defect::one_wrong_entry && route.path == 1) {
      const auto last = product.c.from(product.shape.m - 1, product.shape.n - 1);
      real_.update(queue, {1, 1, detail::Targets<double>::of(last.blocks[0].data, last.strides)});
    }
  }

 private:
  const Engine& real_;
  Defect defect_;
  mutable int products_ = 0;
  std::unique_ptr<detail::SelfTest> self_test_ = std::make_unique<detail::SelfTest>();
};

TEST_SUITE("self_test") {
  TEST_CASE("an engine is tried once, and gets the work only if it has passed") {
    Random random(6);
    const auto problem = varied_problem<double>(random, {50, 40, 30}, Layouts::any);
    const Reference<double> reference(problem);
    on_test_space([&](auto space) {
      const detail::Queue queue = detail::queue_of(space);
      for (const Defect defect : {Defect::none, Defect::one_wrong_entry, Defect::cannot_launch}) {
        const Suspect suspect(*detail::best_backend<double>(queue).engine, defect);
        const detail::Backend<double> tuned[] = {{&suspect}};
        for (const bool is_first : {true, false}) {
          const int before = suspect.products();
          const auto buffer = to_view(space, problem.buffer);
          const auto result =
              detail::run_gemm(detail::choose_context<double>(tuned, space, queue, {}),
                               problem.call_at(buffer.data()));
          CHECK(reference.fault(to_vector(space, buffer)) == "");
          CHECK(result.info.engine == std::string(defect == Defect::none ? "suspect" : "portable"));
          const int for_the_test = suspect.products() - before - (defect == Defect::none ? 1 : 0);
          CHECK((for_the_test > 0) == is_first);
        }
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
