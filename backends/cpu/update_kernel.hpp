#pragma once

#include "vector_operands.hpp"

namespace lockstep::cpu {

/// Does what Update::operator() does, for a patch. It goes a few cache lines at a time, so that
/// all terms and targets stream from memory together.
template <const IsaTable& Table, class T>
class UpdateKernel {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Vector = typename S::Vector;
  using Sum = detail::Sum<T>;
  static constexpr Index vectors = 6;
  static constexpr Index run = vectors * S::width;

 public:
  static void apply(const detail::Update<T>& update, const Patch& patch) {
    const auto streams = [](const Sum& sum) { return sum.strides.row == 1 || is_uniform(sum); };
    const bool adjacent =
        update.c.strides.row == 1 && streams(update.source) && streams(update.factor);
    const detail::Diagonals& wanted = update.c.diagonals;
    for (Index j = patch.col; j < patch.col + patch.cols; ++j) {
      const Index begin = j + wanted.least > patch.row ? j + wanted.least : patch.row;
      const Index end = lesser(patch.row + patch.rows, j + wanted.most + 1);
      const Index end_of_runs = begin + (adjacent && end > begin ? (end - begin) / run * run : 0);
      for (Index i = begin; i < end_of_runs; i += run) apply_run(update, i, j);
      for (Index i = end_of_runs; i < end; i += S::width) {
        apply_vector(update, i, j, lesser(S::width, end - i));
      }
    }
  }

 private:
  /// Whether all entries of a column are the same.
  LOCKSTEP_INLINE static bool is_uniform(const Sum& sum) {
    return sum.count == 0 || sum.strides.row == 0;
  }

  LOCKSTEP_INLINE static Vector repeated(const T& entry) {
    const auto re = Operands::real_part(entry);
    return S::alternate(re, detail::is_complex<T> ? Operands::imaginary_part(entry) : re);
  }

  LOCKSTEP_INLINE static void read_run(Vector (&values)[vectors], const Sum& sum, Index i,
                                       Index j) {
    if (is_uniform(sum)) {
      const Vector same = repeated(sum(i, j));
      LOCKSTEP_UNROLL
      for (Vector& value : values) value = same;
      return;
    }
    Operands::read(values, sum, i + j * sum.strides.col, S::width);
    LOCKSTEP_UNROLL
    for (Vector& value : values) value = Operands::conjugate_if(sum.conjugated, value);
  }

  LOCKSTEP_INLINE static void apply_run(const detail::Update<T>& update, Index i, Index j) {
    Vector values[vectors];
    read_run(values, update.source, i, j);
    if (update.factor.count > 0) {
      Vector factors[vectors];
      read_run(factors, update.factor, i, j);
      LOCKSTEP_UNROLL
      for (Index v = 0; v < vectors; ++v) values[v] = Operands::times(values[v], factors[v]);
    }
    const Index offset = i + j * update.c.strides.col;
#pragma GCC unroll 1
    for (int t = 0; t < update.c.count; ++t) {
      const typename Operands::Writer target(update.c.blocks[t]);
      LOCKSTEP_UNROLL
      for (Index v = 0; v < vectors; ++v) {
        target.write(offset + v * S::width, 1, S::width, values[v]);
      }
    }
  }

  LOCKSTEP_INLINE static Vector read_vector(const Sum& sum, Index i, Index j, Index count) {
    if (is_uniform(sum)) return repeated(sum(i, j));
    return Operands::conjugate_if(
        sum.conjugated, Operands::read(sum, sum.strides.offset(i, j), sum.strides.row, count));
  }

  LOCKSTEP_INLINE static void apply_vector(const detail::Update<T>& update, Index i, Index j,
                                           Index count) {
    Vector value = read_vector(update.source, i, j, count);
    if (update.factor.count > 0) {
      value = Operands::times(value, read_vector(update.factor, i, j, count));
    }
    const detail::Strides strides = update.c.strides;
#pragma GCC unroll 1
    for (int t = 0; t < update.c.count; ++t) {
      typename Operands::Writer(update.c.blocks[t])
          .write(strides.offset(i, j), strides.row, count, value);
    }
  }
};

}  // namespace lockstep::cpu
