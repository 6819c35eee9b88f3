#pragma once

#include "support/environment.hpp"
#include "support/systems.hpp"

namespace lockstep::test {

/// Any number of random matrices in one buffer, whose gaps hold NaN.
template <class T>
struct Operands : System<T> {
  explicit Operands(Random& source) : System<T>(source, 0, 0, 0), random(&source) {}

  Random* random;

  Placement add(Index rows, Index cols, Layouts layouts = Layouts::any) {
    Index size = std::ssize(this->buffer);
    const Placement matrix = place(*random, layouts, rows, cols, size);
    this->buffer.resize(size, not_a_number<T>());
    this->set(matrix, [&](Index, Index) { return random_scalar<T>(*random); });
    return matrix;
  }

  Placement add(const Exact& entries, Layouts layouts = Layouts::any) {
    const Placement matrix = add(entries.rows, entries.cols, layouts);
    this->assign(matrix, entries);
    return matrix;
  }

  /// A copy, after work(at) in the device's memory. at(placement) gives a matrix there.
  template <class Work>
  [[nodiscard]] Operands after(const Work& work) const {
    Operands copy = *this;
    in_device_memory(copy.buffer, [&](void* base) {
      work([base](const Placement& matrix) { return System<T>::at(base, matrix); });
    });
    return copy;
  }
};

/// One of these letters, as a string.
inline std::string any_of(Random& random, const std::string& letters) {
  return {letters[between(random, 0, std::ssize(letters) - 1)]};
}

/// Mostly up to `most`, and at times tiny or zero.
inline Index any_extent(Random& random, Index most) {
  return between(random, 0, between(random, 0, 4) == 0 ? 2 : most);
}

}  // namespace lockstep::test
