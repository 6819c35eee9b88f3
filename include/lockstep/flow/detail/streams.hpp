#pragma once

// The Views of a transform, reduced to pointers and strides.

#include <array>
#include <cstddef>
#include <tuple>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/core/detail/overlap.hpp>

namespace lockstep::detail {

template <class Real>
struct Stream {
  Real* data;
  Index size;
  Index stride;
};

enum class Role { input, output };

/// It holds the Views themselves, so that a list that is kept for later calls stays valid.
template <Role, class... Views>
struct ViewList {
  std::tuple<Views...> views;
};

template <class Real, Role Which, class... Views>
Kokkos::Array<Stream<Real>, sizeof...(Views)> streams_of(const ViewList<Which, Views...>& list) {
  const auto reduce = [](const Views&... views) {
    return Kokkos::Array<Stream<Real>, sizeof...(Views)>{
        {Stream<Real>{views.data(), static_cast<Index>(views.extent(0)),
                      static_cast<Index>(views.stride(0))}...}};
  };
  return std::apply(reduce, list.views);
}

template <class Real, std::size_t N>
std::array<Footprint, N> footprints_of(const Kokkos::Array<Stream<Real>, N>& streams) {
  std::array<Footprint, N> result{};
  for (std::size_t i = 0; i < N; ++i) {
    result[i] = {streams[i].data, sizeof(Real), streams[i].size, streams[i].stride};
  }
  return result;
}

}  // namespace lockstep::detail
