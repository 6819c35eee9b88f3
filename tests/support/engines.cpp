#include "support/engines.hpp"

#include <algorithm>
#include <memory>

#include <lockstep/dense/gemm.hpp>

#include "support/spaces.hpp"

namespace lockstep::test {

template <class T>
std::vector<T> EngineUnderTest<T>::solve(const Problem<T>& problem,
                                         const GemmOptions& options) const {
  std::vector<T> result(problem.buffer.size());
  on_test_space([&](auto space) {
    const auto* bytes = reinterpret_cast<const char*>(problem.buffer.data());
    const auto copy = to_view(space, std::vector<char>(bytes, bytes + result.size() * sizeof(T)));
    run(problem.call_at(copy.data()), options);
    std::ranges::copy(to_vector(space, copy), reinterpret_cast<char*>(result.data()));
  });
  return result;
}

template <class T>
std::vector<EngineUnderTest<T>> engines() {
  using Scalar = detail::EngineScalarOf<T>;
  std::vector<EngineUnderTest<T>> all;
  on_test_space([&](auto space) {
    const auto add = [&](const std::shared_ptr<const detail::Engine<Scalar>>& engine) {
      const auto run = [=](const detail::GemmCall<Scalar>& call, const GemmOptions& options) {
        const GemmInfo info = detail::run_gemm(*engine, detail::queue_of(space),
                                               detail::allocator_of(space), call, options);
        space.fence();
        return info;
      };
      all.push_back({engine->traits().name, run});
    };
    for (const auto* tuned : detail::tuned_engines<Scalar>(detail::queue_of(space))) {
      add({std::shared_ptr<void>(), tuned});
    }
    add(std::make_shared<detail::PortableEngine<decltype(space), Scalar>>(space));
  });
  return all;
}

#define LOCKSTEP_INSTANTIATE(T)       \
  template struct EngineUnderTest<T>; \
  template std::vector<EngineUnderTest<T>> engines<T>();
LOCKSTEP_INSTANTIATE(float)
LOCKSTEP_INSTANTIATE(double)
LOCKSTEP_INSTANTIATE(std::complex<float>)
LOCKSTEP_INSTANTIATE(std::complex<double>)

}  // namespace lockstep::test
