#pragma once

// Where the elements of a group of lanes are. What spare lanes read is unspecified.

#include <type_traits>

#include <lockstep/flow/detail/launch/grid.hpp>
#include <lockstep/flow/detail/views/addresses.hpp>

namespace lockstep::detail {

/// `count` neighbours along the fastest dimension.
template <int Rank, int Width>
struct Row {
  Point<Rank> first;
  int count = Width;

  [[nodiscard]] LOCKSTEP_FLAT bool holds(int lane) const { return lane < count; }

  /// That of a spare lane may lie past the end.
  [[nodiscard]] LOCKSTEP_FLAT Point<Rank> point(int lane) const {
    Point<Rank> result = first;
    result[0] += lane;
    return result;
  }

  template <class Number, class T, bool Dense>
  [[nodiscard]] LOCKSTEP_FLAT Number read(const Field<T, Rank, Dense>& field) const {
    const T* from = field.data + field.strides.offset(first);
    if constexpr (Width == 1 || LOCKSTEP_GPU_PASS) {
      return Number(*from);
    } else {
      using Machine = Register<typename Number::Scalar, Width>;
      const Index stride = field.strides.along_row();
      if constexpr (std::is_same_v<const T, const typename Number::Scalar>) {
        if (stride == 1 && count == Width) return Number::of(Machine::load(from));
      }
      if (stride == 0) return Number(*from);
      if (count == Width) return generate<Number>([&](int lane) { return from[lane * stride]; });
      return Number::of(load_some<Machine>(from, stride * Index{sizeof(T)}, first_lanes(count)));
    }
  }

  template <class Number, class T, bool Dense>
  LOCKSTEP_FLAT void write(const Field<T, Rank, Dense>& field, Number number) const {
    T* to = field.data + field.strides.offset(first);
    if constexpr (Width == 1 || LOCKSTEP_GPU_PASS) {
      *to = static_cast<T>(lane_of(number, 0));
    } else {
      using Machine = Register<typename Number::Scalar, Width>;
      const Index stride = field.strides.along_row();
      if constexpr (std::is_same_v<T, typename Number::Scalar>) {
        if (stride == 1 && count == Width) return Machine::store(to, number.values);
      }
      store_some<Machine>(to, stride * Index{sizeof(T)}, first_lanes(count), number.values);
    }
  }
};

/// Any element in each lane.
template <int Rank, int Width>
struct Scatter {
  Point<Rank> points[Width];
  unsigned written;  ///< one bit for each lane whose results count

  [[nodiscard]] LOCKSTEP_FLAT static bool holds(int /*lane*/) { return true; }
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
