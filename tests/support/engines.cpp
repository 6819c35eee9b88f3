#include "support/engines.hpp"

#include <algorithm>
#include <memory>

#include <lockstep/dense/detail/level3/routines.hpp>
#include <lockstep/dense/gemm.hpp>

#include "support/spaces.hpp"

namespace lockstep::test {

namespace {

/// Calls work(address, allocator) on a copy of the buffer in the device's memory, and returns that.
template <class T, class Work>
std::vector<T> on_copy_of(const std::vector<T>& buffer, const Work& work) {
  std::vector<T> result(buffer.size());
  on_test_space([&](auto space) {
    const auto* bytes = reinterpret_cast<const char*>(buffer.data());
    const auto copy = to_view(space, std::vector<char>(bytes, bytes + result.size() * sizeof(T)));
    work(copy.data(), detail::allocator_of(space));
    std::ranges::copy(to_vector(space, copy), reinterpret_cast<char*>(result.data()));
  });
  return result;
}

detail::Queue with_threads(detail::Queue queue, int threads) {
  queue.threads = threads;
  return queue;
}

}  // namespace

template <class T>
void EngineUnderTest<T>::run(const detail::GemmCall<Scalar>& call,
                             const GemmOptions& options) const {
  on_test_space([&](auto space) {
    const detail::Backend<Scalar> backend{engine.get()};
    detail::run_gemm<Scalar>({backend, queue, detail::allocator_of(space), options}, call);
    space.fence();
  });
}

template <class T>
std::vector<T> EngineUnderTest<T>::solve(const Problem<T>& problem,
                                         const GemmOptions& options) const {
  return on_copy_of(problem.buffer, [&](void* copy, const detail::Allocator& /*allocator*/) {
    run(problem.call_at(copy), options);
  });
}

template <class T>
std::vector<T> EngineUnderTest<T>::solve_triangle(const Problem<T>& problem, bool is_lower,
                                                  const GemmOptions& options) const {
  const detail::Backend<Scalar> backend{engine.get()};
  return on_copy_of(problem.buffer, [&](void* copy, const detail::Allocator& allocator) {
    detail::run_gemmt<Scalar>({backend, queue, allocator, options}, is_lower ? "L" : "U",
                              problem.call_at(copy));
  });
}

template <class T>
std::vector<T> EngineUnderTest<T>::solve_by(const Problem<T>& problem, const detail::Plan& plan,
                                            int threads) const {
  // A workspace of its own has exactly the size that the plan asks for, so sanitizers can guard it.
  Workspace workspace;
  const detail::Backend<Scalar> backend{engine.get()};
  return on_copy_of(problem.buffer, [&](void* copy, const detail::Allocator& allocator) {
    detail::run_plan<Scalar>(
        {backend, with_threads(queue, threads), allocator, {.workspace = &workspace}},
        detail::product_of(problem.call_at(copy), {}), plan);
  });
}

template <class T>
std::vector<detail::Plan> EngineUnderTest<T>::routes(const Problem<T>& problem, int threads) const {
  std::vector<T> buffer = problem.buffer;
  std::vector<detail::Plan> plans;
  const detail::Backend<Scalar> backend{engine.get()};
  detail::Planner<Scalar>(backend, with_threads(queue, threads))
      .list_routes(detail::product_of(problem.call_at(buffer.data()), {}),
                   [&](const detail::Route& route) { plans.push_back({.route = route}); });
  return plans;
}

template <class T>
std::vector<EngineUnderTest<T>> engines() {
  using Scalar = detail::EngineScalarOf<T>;
  std::vector<EngineUnderTest<T>> all;
  on_test_space([&](auto space) {
    const detail::Queue queue = detail::queue_of(space);
    for (const auto& tuned : detail::backends<Scalar>(queue)) {
      all.push_back({tuned.traits.name, {std::shared_ptr<void>(), tuned.engine}, queue});
    }
    using Portable = detail::PortableEngine<decltype(space), Scalar>;
    all.push_back({"portable", std::make_shared<Portable>(space), queue});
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
