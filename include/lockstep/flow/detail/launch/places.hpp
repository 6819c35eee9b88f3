#pragma once

// Where the elements of a cohort are. Spare lanes repeat a real element, so they can be read.

#include <type_traits>

#include <lockstep/flow/detail/launch/grid.hpp>
#include <lockstep/flow/detail/memory.hpp>

namespace lockstep::detail {

/// `count` neighbours along the fastest dimension.
template <int Rank, int Width>
struct Row {
  Point<Rank> first;
  int count = Width;

  /// That of a spare lane may lie past the end.
  [[nodiscard]] LOCKSTEP_FLAT Point<Rank> point(int lane) const {
    Point<Rank> result = first;
    result[0] += lane;
    return result;
  }

  template <class Number, class T, bool Dense>
  [[nodiscard]] LOCKSTEP_FLAT Number read(const Field<T, Rank, Dense>& field) const {
    const T* from = field.data + field.strides.offset(first);
    if constexpr (Width == 1) {
      return Number(*from);
    } else {
      using Machine = Register<typename Number::Scalar, Width>;
      const Index stride = field.strides.along_row();
      if constexpr (std::is_same_v<const T, const typename Number::Scalar>) {
        if (stride == 1 && count == Width) return Number::of(Machine::load(from));
      }
      if (stride == 0) return Number(static_cast<typename Number::Scalar>(*from));
      typename Number::Scalar lanes[Width];
      for (int lane = 0; lane < Width; ++lane) {
        lanes[lane] = +from[lesser(lane, count - 1) * stride];
      }
      return Number::of(Machine::load(lanes));
    }
  }

  template <class Number, class T, bool Dense>
  LOCKSTEP_FLAT void write(const Field<T, Rank, Dense>& field, Number number) const {
    T* to = field.data + field.strides.offset(first);
    if constexpr (Width == 1) {
      *to = static_cast<T>(lane_of(number, 0));
    } else {
      using Machine = Register<typename Number::Scalar, Width>;
      const Index stride = field.strides.along_row();
      if constexpr (std::is_same_v<T, typename Number::Scalar>) {
        if (stride == 1 && count == Width) return Machine::store(to, number.values);
      }
      typename Number::Scalar lanes[Width];
      Machine::store(lanes, number.values);
      for (int lane = 0; lane < count; ++lane) to[lane * stride] = static_cast<T>(lanes[lane]);
    }
  }
};

/// Any element in each lane.
template <int Rank, int Width>
struct Scatter {
  Point<Rank> points[Width];
  unsigned written;  ///< one bit for each lane whose results count

  [[nodiscard]] LOCKSTEP_FLAT Point<Rank> point(int lane) const { return points[lane]; }

  template <class Number, class T, bool Dense>
  [[nodiscard]] LOCKSTEP_FLAT Number read(const Field<T, Rank, Dense>& field) const {
    return generate<Number>(
        [&](int lane) { return field.data[field.strides.offset(points[lane])]; });
  }

  template <class Number, class T, bool Dense>
  LOCKSTEP_FLAT void write(const Field<T, Rank, Dense>& field, Number number) const {
    for (int lane = 0; lane < Width; ++lane) {
      if ((written >> lane & 1) == 0) continue;
      field.data[field.strides.offset(points[lane])] = static_cast<T>(lane_of(number, lane));
    }
  }
};

}  // namespace lockstep::detail
