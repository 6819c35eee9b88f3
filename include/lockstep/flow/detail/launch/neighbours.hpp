#pragma once

#include <type_traits>

#include <lockstep/flow/detail/launch/places.hpp>

namespace lockstep::detail {

/// What a kernel gets for a stencil.
template <class Number, class AnyStencil, class Place>
class Neighbours {
  static constexpr int rank = AnyStencil::rank;

 public:
  LOCKSTEP_FLAT Neighbours(const AnyStencil& stencil, const Place& place)
      : stencil_(&stencil), place_(&place) {}

  template <class... Offsets>
  LOCKSTEP_FLAT auto operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == rank && (std::is_integral_v<Offsets> && ...),
                  "lockstep::stencil: give one plain integer offset for each dimension");
    const Point<rank> given{{static_cast<Index>(offsets)...}};
    Point<rank> shift;
    bool is_in_halo = true;
    LOCKSTEP_UNROLL
    for (int d = 0; d < rank; ++d) {
      shift[d] = stencil_->backwards ? given[rank - 1 - d] : given[d];
      is_in_halo &= -shift[d] <= stencil_->before[d] && shift[d] <= stencil_->after[d];
    }
    if (!is_in_halo) [[unlikely]] {
      return as_argument<typename AnyStencil::Scalar>(read_carefully(*stencil_, *place_, shift));
    }
    auto shifted = stencil_->centre;
    shifted.data += shifted.strides.offset(shift);
    return as_argument<typename AnyStencil::Scalar>(place_->template read<Number>(shifted));
  }

 private:
  /// A kernel may guard a far read with a branch, but the other lanes make it too. They get zero.
  [[gnu::noinline]] KOKKOS_FUNCTION static Number read_carefully(AnyStencil stencil, Place place,
                                                                 Point<rank> shift) {
    return generate<Number>([&](int lane) -> typename AnyStencil::Scalar {
      Point<rank> point = place.point(lane);
      for (int d = 0; d < rank; ++d) {
        point[d] += shift[d];
        if (-point[d] > stencil.before[d] || point[d] >= stencil.extents[d] + stencil.after[d]) {
          return 0;
        }
      }
      return stencil.centre.data[stencil.centre.strides.offset(point)];
    });
  }

  const AnyStencil* stencil_;
  const Place* place_;
};

}  // namespace lockstep::detail
