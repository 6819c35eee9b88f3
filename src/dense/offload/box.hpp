#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::detail::offload {

/// A host matrix of any scalar type. Its image on a device runs the same way, by rows or by
/// columns, and has no gaps but those that start each line on 16 bytes.
class Box {
 public:
  /// Entries outside of `part` stay untouched, and mean nothing in the image.
  template <class T>
  explicit Box(const Matrix<T>& matrix, const Diagonals& part = {})
      : data_(static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(matrix.data)))),
        entry_(sizeof(T)),
        rows_(matrix.rows),
        cols_(matrix.cols),
        strides_(ranked_strides(matrix)),
        by_rows_(strides_.col < strides_.row),
        part_(by_rows_ ? part.transposed() : part) {}

  /// Of a whole matrix.
  [[nodiscard]] Box part(const Patch& patch) const {
    Box result = resized(patch.rows, patch.cols);
    result.data_ += strides_.offset(patch.row, patch.col) * entry_;
    return result;
  }
  [[nodiscard]] Box resized(Index rows, Index cols) const {
    Box result = *this;
    result.rows_ = rows;
    result.cols_ = cols;
    return result;
  }

  [[nodiscard]] std::byte* first() const { return data_; }
  [[nodiscard]] std::byte* last() const {
    return data_ + strides_.offset(rows_ - 1, cols_ - 1) * entry_;
  }

  [[nodiscard]] Index lines() const { return by_rows_ ? rows_ : cols_; }
  [[nodiscard]] Index line_bytes() const { return (by_rows_ ? cols_ : rows_) * entry_; }
  [[nodiscard]] Index pitch() const {
    return lines() == 1 ? line_bytes() : (by_rows_ ? strides_.row : strides_.col) * entry_;
  }

  /// Whether a copy engine can take it as it lies.
  [[nodiscard]] bool has_solid_lines() const {
    return step() == entry_ && pitch() >= line_bytes() && part_.is_whole();
  }

  [[nodiscard]] Index image_pitch() const { return round_up(line_bytes(), 16); }
  [[nodiscard]] Index image_bytes() const { return image_pitch() * lines(); }
  [[nodiscard]] Strides image_strides() const {
    const Strides by_columns{1, image_pitch() / entry_};
    return by_rows_ ? by_columns.transposed() : by_columns;
  }

  /// Between the matrix and `bytes` of its image from `begin` on, which are at `buffer`.
  void pack(std::byte* buffer, Index begin, Index bytes) const {
    for_each_run(begin, bytes, [&](const std::byte* run, Index at, Index length) {
      std::memcpy(buffer + at, run, length);
    });
  }
  void unpack(const std::byte* buffer, Index begin, Index bytes) const {
    for_each_run(begin, bytes, [&](std::byte* run, Index at, Index length) {
      std::memcpy(run, buffer + at, length);
    });
  }

 private:
  [[nodiscard]] Index step() const { return (by_rows_ ? strides_.col : strides_.row) * entry_; }

  template <class Visit>
  void for_each_run(Index begin, Index bytes, const Visit& visit) const {
    for (Index line = begin / image_pitch(); line * image_pitch() < begin + bytes; ++line) {
      const Index origin = line * image_pitch() - begin;
      const auto byte_of = [&](Index entry) {
        return std::clamp<Index>(entry, 0, line_bytes() / entry_) * entry_;
      };
      const Index from = std::max(-origin, byte_of(line + part_.least));
      const Index to = std::min(byte_of(line + part_.most + 1), bytes - origin);
      const Index run = step() == entry_ ? to - from : entry_;
      std::byte* host = data_ + line * pitch() + from / entry_ * step();
      for (Index at = from; at < to; at += run, host += step()) visit(host, origin + at, run);
    }
  }

  std::byte* data_;
  Index entry_;
  Index rows_;
  Index cols_;
  Strides strides_;
  bool by_rows_;
  Diagonals part_;  ///< with lines for columns
};

}  // namespace lockstep::detail::offload
