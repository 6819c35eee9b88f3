#pragma once

// The body of a Kokkos loop, called by position.

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/loops/index_box.hpp>
#include <lockstep/flow/detail/uneven/on_threads.hpp>

namespace lockstep::detail {

template <bool OnHost>
struct Invoke {
  template <class Body, class... Indices>
  LOCKSTEP_FLAT static auto with(const Body& body, Indices... indices) {
    return body(indices...);
  }
};

/// As for Kokkos, a body for the host need not be fit for a GPU.
template <>
struct Invoke<true> {
#if defined(__NVCC__)
#pragma nv_exec_check_disable
#endif
  template <class Body, class... Indices>
  LOCKSTEP_FLAT static auto with(const Body& body, Indices... indices) {
    return body(indices...);
  }
};

template <class Policy, class Body>
struct PolicyBody {
  static constexpr int rank = PolicyTraits<Policy>::rank;
  static constexpr bool first_is_fastest = PolicyTraits<Policy>::first_is_fastest;

  Body body;
  IndexBox<rank> box;

  PolicyBody(const Policy& policy, Body of_policy)
      : body(std::move(of_policy)), box(index_box<first_is_fastest>(policy)) {}

  LOCKSTEP_FLAT auto operator()(const Point<rank>& point) const {
    return call(point, std::make_index_sequence<rank>{});
  }

 private:
  template <std::size_t... D>
  // NOLINTNEXTLINE(modernize-use-nodiscard): a body may return nothing
  LOCKSTEP_FLAT auto call(const Point<rank>& point,
                          std::index_sequence<D...> /*dimensions*/) const {
    const auto index = [&](std::size_t d) {
      const std::size_t own = first_is_fastest ? d : rank - 1 - d;
      return static_cast<typename Policy::index_type>(box.begin[own] + point[own]);
    };
    using Caller = Invoke<runs_on_host<typename Policy::execution_space>>;
    using Tag = typename Policy::work_tag;
    if constexpr (std::is_void_v<Tag>) return Caller::with(body, index(D)...);
    if constexpr (!std::is_void_v<Tag>) return Caller::with(body, Tag{}, index(D)...);
  }
};

/// Stores Note{}(what the body returns) at each position, unless `notes` is null. Every order runs
/// this one kernel, so none can change a bit.
template <class AnyBody, class Note, class T>
struct PolicyLoop {
  AnyBody body;
  const Index* order;  ///< null for the positions as they lie
  T* notes;

  LOCKSTEP_FLAT void run(Index position, const Point<AnyBody::rank>& point) const {
    if constexpr (std::is_void_v<Note>) {
      body(point);
    } else {
      using Result = decltype(body(point));
      static_assert(std::is_arithmetic_v<Result> || std::is_enum_v<Result>,
                    "lockstep: the body must return a count of its work, such as its iterations; "
                    "a key must return a number");
      const Result result = body(point);
      if (notes != nullptr) notes[position] = Note{}(result);
    }
  }

  KOKKOS_FUNCTION void operator()(Index at) const {
    const Index position = order != nullptr ? order[at] : at;
    run(position, body.box.grid.point(position));
  }
};

/// For a CPU, which divides slowly.
template <class Loop>
[[gnu::noinline, gnu::flatten]] void run_span(const Loop& __restrict loop, Span span) {
  const auto& grid = loop.body.box.grid;
  decltype(grid.point(0)) point{};
  Index follower = -1;  // the position after the last one, if it is in the same row
  for (Index at = span.first; at < span.last; ++at) {
    const Index position = loop.order != nullptr ? loop.order[at] : at;
    if (position != follower) point = grid.point(position);
    loop.run(position, point);
    follower = ++point[0] < grid.extents[0] ? position + 1 : -1;
  }
}

template <class Note, class Space, class AnyBody, class T>
void run_policy_loop(const std::string& name, const Space& space, const AnyBody& body,
                     const Index* order, T* notes) {
  const PolicyLoop<AnyBody, Note, T> loop{body, order, notes};
  const Index size = body.box.grid.size;
  if constexpr (runs_on_host<Space>) {
    const WorkDistribution distribution =
        order != nullptr ? WorkDistribution::in_order : WorkDistribution::by_share;
    on_each_thread(name, space, size, distribution, [&](WorkShares::Worker& worker) {
      for (Span span = worker.next(); !span.is_empty(); span = worker.next()) run_span(loop, span);
    });
  } else {
    launch_kernel(name, range(space, size), loop);
  }
}

}  // namespace lockstep::detail
