#pragma once

#include <cstdio>
#include <type_traits>

#include <lockstep/flow/detail/launch/places.hpp>
#include <lockstep/flow/detail/stray_read.hpp>

namespace lockstep::detail {

/// What a kernel gets for a stencil. A branch may guard a read past the halo, so only a live
/// element that leaves the View is at fault.
template <class Number, class AnyStencil, class Place>
class Neighbours {
  static constexpr int rank = AnyStencil::rank;
  using Scalar = typename AnyStencil::Scalar;

 public:
  LOCKSTEP_FLAT Neighbours(const AnyStencil& stencil, const Place& place, StrayRead& stray)
      : stencil_(&stencil), place_(&place), stray_(&stray) {}

  template <class... Offsets>
  LOCKSTEP_FLAT auto operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == rank && (std::is_integral_v<Offsets> && ...),
                  "lockstep::stencil: give one plain integer offset for each dimension");
    const Point<rank> shift{{static_cast<Index>(offsets)...}};
    auto shifted = stencil_->centre;
    bool is_in_halo = true;
    StrayRead own;
    LOCKSTEP_UNROLL
    for (int d = 0; d < rank; ++d) {
      shifted.data += shift[d] * stencil_->strides[d];
      is_in_halo &= shift[d] < 0 ? -shift[d] <= stencil_->before[d]
                                 : shift[d] == 0 || shift[d] <= stencil_->after[d];
      own.set_offset(d, rank, shift[d]);
    }
    if constexpr (LOCKSTEP_GPU_PASS) {
      // A jump would keep a thread's loads from being in flight together.
      const bool can_read = is_inside(*stencil_, place_->point(0), shift);
      if (!can_read && live_bits() != 0) *stray_ = own;
      return as_argument<Scalar>(can_read ? place_->template read<Number>(shifted) : Number(0));
    } else if (is_in_halo) [[likely]] {
      return as_argument<Scalar>(place_->template read<Number>(shifted));
    } else {
      const auto [number, outside] = read_carefully(*stencil_, *place_, shift, shifted);
      if ((outside & live_bits()) != 0) *stray_ = own;
      return as_argument<Scalar>(number);
    }
  }

 private:
  LOCKSTEP_FLAT static unsigned live_bits() {
    if constexpr (is_lanes<Number>) return detail::live_bits<typename Number::Group>();
    if constexpr (!is_lanes<Number>) return 1;
  }

  LOCKSTEP_FLAT static bool is_inside(const AnyStencil& stencil, const Point<rank>& point,
                                      const Point<rank>& shift) {
    bool result = true;
    LOCKSTEP_UNROLL
    for (int d = 0; d < rank; ++d) {
      const Index at = stencil.backwards ? point[rank - 1 - d] : point[d];
      if (shift[d] < 0) result &= -shift[d] <= stencil.before[d] + at;
      if (shift[d] > 0) result &= shift[d] < stencil.extents[d] + stencil.after[d] - at;
    }
    return result;
  }

  struct Careful {
    Number number;
    unsigned outside;  ///< one bit for each lane
  };

  [[gnu::noinline, gnu::pure]] KOKKOS_FUNCTION static Careful read_carefully(
      const AnyStencil& stencil, Place place, Point<rank> shift,
      decltype(stencil.centre) shifted) noexcept {
    unsigned outside = 0;
    const auto read = [&](int lane) -> Scalar {
      if (place.holds(lane) && is_inside(stencil, place.point(lane), shift)) {
        return shifted.data[shifted.strides.offset(place.point(lane))];
      }
      outside |= 1U << lane;
      return 0;
    };
    const auto number = generate<Number>(read);
    return {number, outside};
  }

  const AnyStencil* stencil_;
  const Place* place_;
  StrayRead* stray_;
};

/// Tells the caller, if it has waited and left a place for that. Otherwise it stops the kernel.
template <int Rank>
[[gnu::noinline, gnu::cold]] KOKKOS_FUNCTION void report_stray_read(StrayRead read,
                                                                    StrayRead* to_caller) {
  if (to_caller != nullptr) {
    Kokkos::atomic_exchange(&to_caller->word, read.word);
    return;
  }
  const auto offset = [&](int d) { return static_cast<long long>(read.offset(d, Rank)); };
  if constexpr (Rank == 1) printf("lockstep: the offset is (%lld)\n", offset(0));
  if constexpr (Rank == 2) printf("lockstep: the offset is (%lld, %lld)\n", offset(0), offset(1));
  if constexpr (Rank == 3) {
    printf("lockstep: the offset is (%lld, %lld, %lld)\n", offset(0), offset(1), offset(2));
  }
  Kokkos::abort("lockstep: a stencil's offset leaves its View, whose halo is too narrow for it");
}

}  // namespace lockstep::detail
