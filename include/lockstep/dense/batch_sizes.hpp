#pragma once

#include <type_traits>

#include <lockstep/dense/detail/batched/views.hpp>

namespace lockstep {

/// The last argument of a batched call whose matrices differ in size. Each lies in the first rows
/// and columns of its place, and the rest of the place keeps its values.
///
/// sizes(i) is the order of matrix i. A View of rank 2 gives its m and n for gels_batched, and m, n
/// and k for gemm_batched. The call waits for its execution space, to check the sizes.
class BatchSizes {
 public:
  /// Every matrix fills its place.
  BatchSizes() = default;

  template <detail::ViewLike View>
  BatchSizes(const View& sizes)
      : stored_(detail::batched::each_of<const int>(sizes)),
        is_for_host_(detail::can_access<Kokkos::DefaultHostExecutionSpace, View>),
        is_for_device_(detail::can_access<Kokkos::DefaultExecutionSpace, View>) {
    static_assert(detail::has_rank<View, 1, 2> && std::is_same_v<detail::ScalarOf<View>, int>,
                  "lockstep: the sizes of a batch must be a View of int of rank 1 or 2");
    detail::require_rank<1, 2>(sizes);
  }

  /// For the library. Its count is -1 if there are no sizes.
  template <class Space>
  [[nodiscard]] detail::batched::Stored<const int> on() const {
    if (!(detail::runs_on_host<Space> ? is_for_host_ : is_for_device_)) {
      throw Error("lockstep: the execution space must be able to access the sizes of a batch");
    }
    return stored_;
  }

 private:
  detail::batched::Stored<const int> stored_{nullptr, -1, 0, 0, {}};
  bool is_for_host_ = true;
  bool is_for_device_ = true;
};

}  // namespace lockstep
