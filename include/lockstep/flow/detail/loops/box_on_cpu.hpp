#pragma once

// for_each on a CPU: threads take stretches of the box, and go through them row by row.

#include <cstddef>
#include <string>
#include <utility>

#include <lockstep/flow/detail/loops/body.hpp>
#include <lockstep/flow/detail/loops/index_box.hpp>
#include <lockstep/flow/detail/loops/reductions.hpp>
#include <lockstep/flow/detail/loops/rows.hpp>

namespace lockstep::detail {

/// Runs one row of lanes, which begins `offset` into its row of the box.
template <class Number, class Call, std::size_t... R, class... Partials>
LOCKSTEP_FLAT_LINK void run_lanes(const Call& call, [[maybe_unused]] Index offset,
                                  std::index_sequence<R...> /*results*/, Partials&... partials) {
  [[maybe_unused]] const auto present = ControlBase<Number>::active();
  [[maybe_unused]] auto results = tuple_of(partials.load(offset)...);
  call(item<R>(results)...);
  (partials.store(offset, present, item<R>(results)), ...);
}

template <class Number, class Int, std::size_t InLanes, class Body, std::size_t... D,
          class... Results>
LOCKSTEP_FLAT_LINK void call_body(const Body& body, std::index_sequence<D...> /*dimensions*/,
                                  const Int* indices, Results&... results) {
  body(body_index < Number, D == InLanes > (indices[D])..., results...);
}

template <class Number, class Int, bool FirstIsFastest, class Body, int Rank, class... Partials>
[[gnu::noinline, gnu::flatten]] void run_box(const Body& __restrict body, const IndexBox<Rank> box,
                                             Index first, Index last, Partials... partials) {
  constexpr std::size_t in_lanes = FirstIsFastest ? 0 : Rank - 1;
  for (Point<Rank> point = box.grid.point(first); first < last;) {
    Int indices[Rank];
    for (int d = 0; d < Rank; ++d) {
      indices[FirstIsFastest ? d : Rank - 1 - d] = static_cast<Int>(box.begin[d] + point[d]);
    }
    const auto call = [&](auto&... results) LOCKSTEP_FLAT_LINK {
      call_body<Number, Int, in_lanes>(body, std::make_index_sequence<Rank>{}, indices, results...);
    };
    const Index count = lesser(last - first, box.grid.extents[0] - point[0]);
    const Int begin = indices[in_lanes];
    for_each_row_of<Number>(begin, static_cast<Int>(begin + count), [&](Int i) LOCKSTEP_FLAT_LINK {
      indices[in_lanes] = i;
      run_lanes<Number>(call, i - begin, std::index_sequence_for<Partials...>{}, partials...);
    });

    first += count;
    point[0] = 0;
    for (int d = 1; d < Rank && ++point[d] == box.grid.extents[d]; ++d) point[d] = 0;
  }
  (partials.finish(), ...);
}

template <class Number, class Int, bool FirstIsFastest, class Schedule, class Space, int Rank,
          class Body, class... Results>
void run_box_on_cpu(const std::string& name, const Space& space, const IndexBox<Rank>& box,
                    const Body& body, Results... results) {
  const Index size = box.grid.size;
  const Index row = box.grid.extents[0];
  const Index usual = stretch_length(size, space.concurrency());
  // A stretch that ends inside a row would leave more lanes spare.
  const Index length = size > 0 && row <= usual ? usual / row * row : usual;
  const Index stretches = ceil_div(size, length);

  (results.of_stretches.resize(stretches), ...);
  for_each_index<Schedule>(name, space, stretches, [&](Index own) {
    [[maybe_unused]] const ScopeFor<Number> scope;
    run_box<Number, Int, FirstIsFastest>(body, box, own * length, lesser(size, (own + 1) * length),
                                         results.template share_of<Number>(own)...);
  });
  wait_for(space);
  (results.finish(), ...);
}

}  // namespace lockstep::detail
