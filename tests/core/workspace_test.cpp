#include <doctest/doctest.h>

#include <cstdint>
#include <new>

#include <lockstep/core/detail/workspace_lease.hpp>

#include "support/errors.hpp"

namespace lockstep::detail {
namespace {

int allocations = 0;
int live = 0;
std::size_t live_bytes = 0;

std::shared_ptr<void> counted(const void* /*instance*/, std::size_t bytes) {
  if (bytes > 100'000'000) throw std::bad_alloc();
  ++allocations;
  ++live;
  live_bytes += bytes;
  return {new char[bytes], [bytes](const char* memory) {
            --live;
            live_bytes -= bytes;
            delete[] memory;
          }};
}

constexpr Allocator counting{"Counted", nullptr, counted};

Queue stream(std::uint64_t id) { return {.kind = Queue::Kind::other, .id = id}; }

TEST_SUITE("workspace") {
  TEST_CASE("a repeated call allocates nothing, and two at once get different memory") {
    const int before = allocations;
    for (int repeat = 0; repeat < 3; ++repeat) {
      const WorkspaceLease first(nullptr, stream(1), counting, 1000);
      const WorkspaceLease second(nullptr, stream(1), counting, 1000);
      CHECK(first.data() != second.data());
      CHECK(reinterpret_cast<std::uintptr_t>(first.data()) % WorkspaceLease::alignment == 0);
    }
    CHECK(allocations == before + 2);
  }

  TEST_CASE("memory never passes from one queue to another, and little stays idle") {
    const int before = allocations;
    for (int id = 100; id < 400; ++id) {
      const WorkspaceLease lease(nullptr, stream(id), counting, 10);
    }
    CHECK(allocations == before + 300);
    CHECK(live == 256);

    for (int id = 400; id < 420; ++id) {
      const WorkspaceLease lease(nullptr, stream(id), counting, 64 << 20);
    }
    CHECK(live <= 256);
    CHECK(live_bytes <= 512 << 20);
  }

  TEST_CASE("a failed allocation is an error, and the next one works") {
    Workspace workspace;
    const auto lease = [&](std::size_t bytes) {
      WorkspaceLease(&workspace, stream(1), counting, bytes);
    };
    CHECK(test::error_of([&] { lease(200'000'000); }) == test::Has{"workspace in Counted memory"});
    lease(100);
    CHECK(workspace.bytes() >= 100);
  }

  TEST_CASE("idle workspaces make room for one that is needed") {
    {
      const WorkspaceLease earlier(nullptr, stream(500), counting, 100);
    }
    Allocator only_one = counting;
    only_one.allocate = [](const void* instance, std::size_t bytes) {
      if (live > 0) throw std::bad_alloc();
      return counted(instance, bytes);
    };
    REQUIRE(live > 0);
    const WorkspaceLease lease(nullptr, stream(501), only_one, 100);
    CHECK(lease.capacity() >= 100);
    CHECK(live == 1);
  }
}

}  // namespace
}  // namespace lockstep::detail
