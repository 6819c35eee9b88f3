// The ends of memory: an inaccessible page after an operand, and offsets past 2^31.

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <utility>

#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

/// Zeros that take up memory only where they are written.
std::shared_ptr<char> map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return {static_cast<char*>(pages), [=](char*) { munmap(pages, bytes); }};
}

/// A copy of a dense matrix that ends where an inaccessible page begins.
template <class T>
std::shared_ptr<T> copy_before_guard(const T* data, Index entries) {
  const Index page = sysconf(_SC_PAGESIZE);
  const auto bytes = static_cast<Index>(entries * sizeof(T));
  const auto pages = map_pages(detail::round_up(bytes, page) + page);
  char* guard = pages.get() + detail::round_up(bytes, page);
  REQUIRE(mprotect(guard, page, PROT_NONE) == 0);
  std::memcpy(guard - bytes, data, bytes);
  return {pages, reinterpret_cast<T*>(guard - bytes)};
}

template <class Space>
std::shared_ptr<float> sparse_zeros(const Space& /*space*/, Index entries) {
  if constexpr (perf::runs_on_host<Space>) {
    return std::reinterpret_pointer_cast<float>(map_pages(entries * sizeof(float)));
  } else {
    const auto view = std::make_shared<Kokkos::View<float*, Space>>("zeros", entries);
    return {view, view->data()};
  }
}

template <class Space>
void copy_entry(const Space& space, float* to, const float* from, bool to_space) {
  using There = Kokkos::View<float*, typename Space::memory_space, Kokkos::MemoryUnmanaged>;
  if (to_space) {
    Kokkos::deep_copy(space, There(to, 1), HostSpan<const float>(from, 1));
  } else {
    Kokkos::deep_copy(space, HostSpan<float>(to, 1), typename There::const_type(from, 1));
  }
  space.fence();
}

// On a GPU, compute-sanitizer does this job for the other suites, whose B ends its allocation.
TEST_SUITE("guard_pages") {
  TEST_CASE_TEMPLATE("nothing past the end of an operand is touched", T, LOCKSTEP_TEST_SCALARS) {
    Random random(17);
    for (int trial = 0; trial < 12; ++trial) {
      const detail::Shape shape{between(random, 0, 40) * 2 + 1, between(random, 0, 20) * 2 + 1,
                                between(random, 0, 20) * 2 + 1};
      const auto problem = varied_problem<T>(random, shape, Layouts::dense);
      const Reference<T> reference(problem);
      const int depth = trial % 2;
      for (const auto& engine : engines<T>()) {
        CAPTURE(engine.name);
        std::vector<T> result = problem.buffer;
        auto call = problem.call_at(result.data());
        const auto a = copy_before_guard(call.a.data, shape.m * shape.k);
        const auto b = copy_before_guard(call.b.data, shape.k * shape.n);
        const auto c = copy_before_guard(call.c.data, shape.m * shape.n);
        call.a.data = a.get();
        call.b.data = b.get();
        auto* const home = std::exchange(call.c.data, c.get());
        engine.run(call, depth > 0 ? strassen(depth) : GemmOptions{});
        std::copy_n(c.get(), shape.m * shape.n, home);
        CHECK(reference.fault(result, depth) == "");
      }
    }
  }
}

TEST_SUITE("huge") {
  TEST_CASE("an operand of more than 2^31 elements") {
    static constexpr Index m = (Index{1} << 16) + 3;
    static constexpr Index k = (Index{1} << 15) + 5;
    on_test_space([](auto space) {
      // A is zero but for two entries of its last column, which lies wholly past 2^31.
      const auto a = sparse_zeros(space, m * k);
      const std::array<float, 2> ends{3, 5};
      copy_entry(space, a.get() + m * (k - 1), ends.data(), true);
      copy_entry(space, a.get() + m * k - 1, &ends[1], true);
      std::vector<float> expected(m);
      expected.front() = 2 * ends[0];
      expected.back() = 2 * ends[1];

      const auto b = to_view(space, std::vector<float>(k, 2));
      const auto all = engines<float>();
      std::vector chosen{all.front()};
#if !defined(LOCKSTEP_SANITIZED)  // which slows the portable engine to several minutes here
      chosen.push_back(all.back());
#endif
      for (const auto& engine : chosen) {
        CAPTURE(engine.name);
        const auto c = to_view(space, std::vector<float>(m, -1));
        engine.run({"N",
                    "N",
                    1,
                    {a.get(), m, k, {1, m}},
                    {b.data(), k, 1, {1, k}},
                    0,
                    {c.data(), m, 1, {1, m}}},
                   {});
        CHECK(same_bits(to_vector(space, c), expected));
      }
    });
  }

  TEST_CASE("strides past 2^31, in every operand") {
    static constexpr Index pitch = (Index{1} << 31) + 8;
    on_test_space([](auto space) {
      const auto memory = sparse_zeros(space, pitch + 6);
      const auto entry = [&](Index matrix, Index at) {
        return memory.get() + 2 * matrix + at % 2 + at / 2 * pitch;
      };
      const std::array<float, 8> operands{1, 2, 3, 4, 5, 6, 7, 8};
      const std::array<float, 4> product{23, 34, 31, 46};
      for (Index at = 0; at < 8; ++at) {
        copy_entry(space, entry(at / 4, at % 4), &operands[at], true);
      }

      const auto run = [&](const auto& engine, float alpha, const GemmOptions& options) {
        engine.run({"N",
                    "N",
                    alpha,
                    {entry(0, 0), 2, 2, {1, pitch}},
                    {entry(1, 0), 2, 2, {1, pitch}},
                    0,
                    {entry(2, 0), 2, 2, {1, pitch}}},
                   options);
        for (Index at = 0; at < 4; ++at) {
          float value = 0;
          copy_entry(space, &value, entry(2, at), false);
          CHECK(value == alpha * product[at]);
        }
      };
      for (const auto& engine : engines<float>()) {
        run(engine, 1, {});
        run(engine, 2, strassen(1));
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
