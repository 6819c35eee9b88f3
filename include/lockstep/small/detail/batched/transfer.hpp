#pragma once

// How a GPU's team copies one argument of several systems to its packed place, or back.
// Neighbouring threads take entries that are neighbours in the caller's memory, in any layout.

#include <algorithm>
#include <array>
#include <limits>

#include <lockstep/small/detail/batched/job.hpp>

namespace lockstep::detail::small {

template <class T>
class Transfer {
 public:
  Transfer() = default;

  /// `packed` has the distances in the copy, for `matrices` systems at a time.
  Transfer(const Argument<T>& argument, batched::Steps packed, int matrices)
      : data_(argument.stored.data),
        next_matrix_(argument.stored.steps.matrix),
        is_read_(argument.is_read),
        is_written_(argument.is_written) {
    const auto& [data, count, rows, cols, steps] = argument.stored;
    const int slope = argument.is_lower ? 1 : 0;
    std::array<Axis, 3> axes{
        {{matrices, steps.matrix, static_cast<int>(packed.matrix), 0, true},
         {static_cast<int>(rows), steps.row, static_cast<int>(packed.row), slope},
         {static_cast<int>(cols), steps.col, static_cast<int>(packed.col), -slope}}};
    std::ranges::sort(axes, {}, [](const Axis& axis) {
      return axis.extent == 1 ? std::numeric_limits<Index>::max() : axis.step;
    });
    std::ranges::copy(axes, axes_);
  }

  /// This thread's share of the systems from `first` on, of which there are `matrices`.
  template <bool Packs>
  LOCKSTEP_INLINE void move(T* packed, Index first, int matrices, int thread, int threads) const {
    if (!(Packs ? is_read_ : is_written_)) return;
    int extents[3];
    LOCKSTEP_UNROLL
    for (int a = 0; a < 3; ++a) extents[a] = axes_[a].counts_matrices ? matrices : axes_[a].extent;
    if (extents[0] == 0 || extents[1] == 0) return;
    T* const given = data_ + first * next_matrix_;
    Digits at = digits_of(thread, extents);
    const Digits stride = digits_of(threads, extents);

    // Several loads start before the first store, which the compiler must assume to alias.
    constexpr int together = 4;
    while (at.z < extents[2]) {
      T values[together];
      T* targets[together];
      LOCKSTEP_UNROLL
      for (int e = 0; e < together; ++e) {
        T* const outer = given + weigh(at, &Axis::step);
        T* const inner = packed + weigh(at, &Axis::packed_step);
        const bool is_wanted = at.z < extents[2] && weigh(at, &Axis::slope) >= 0;
        values[e] = is_wanted ? *(Packs ? outer : inner) : T(0);
        targets[e] = !is_wanted ? nullptr : Packs ? inner : outer;
        at = sum_of(at, stride, extents);
      }
      LOCKSTEP_UNROLL
      for (int e = 0; e < together; ++e) {
        if (targets[e] != nullptr) *targets[e] = values[e];
      }
    }
  }

 private:
  struct Axis {
    int extent;
    Index step;
    int packed_step;
    int slope;  ///< of row minus column, where only a triangle is moved
    bool counts_matrices = false;
  };

  /// An entry's number, with a digit for each axis. Adding such numbers needs no division.
  struct Digits {
    int x, y, z;
  };

  LOCKSTEP_INLINE static Digits digits_of(int number, const int (&extents)[3]) {
    const int line = number / extents[0];
    return {number % extents[0], line % extents[1], line / extents[1]};
  }
  LOCKSTEP_INLINE static Digits sum_of(Digits a, Digits b, const int (&extents)[3]) {
    const bool carries_x = a.x + b.x >= extents[0];
    const int y = a.y + b.y + (carries_x ? 1 : 0);
    const bool carries_y = y >= extents[1];
    return {a.x + b.x - (carries_x ? extents[0] : 0), y - (carries_y ? extents[1] : 0),
            a.z + b.z + (carries_y ? 1 : 0)};
  }
  template <class Weight>
  [[nodiscard]] LOCKSTEP_INLINE Weight weigh(Digits at, Weight Axis::* weight) const {
    return at.x * axes_[0].*weight + at.y * axes_[1].*weight + at.z * axes_[2].*weight;
  }

  T* data_ = nullptr;
  Index next_matrix_ = 0;
  bool is_read_ = false;
  bool is_written_ = false;
  Axis axes_[3] = {};
};

}  // namespace lockstep::detail::small
