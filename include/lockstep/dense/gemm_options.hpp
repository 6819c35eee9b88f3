#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>

#include <lockstep/core/workspace.hpp>

namespace lockstep {

enum class Algorithm {
  automatic,  ///< the fastest method that keeps the requested accuracy
  tiled,      ///< the standard product, on the tuned engine where there is one
  strassen,   ///< Strassen's recursion above that engine; its error bound is normwise
  portable,   ///< the standard product, as a plain Kokkos kernel
  residues,   ///< exact integer products where the entries allow it, and elsewhere as `tiled`
};

enum class Accuracy {
  entrywise,  ///< each entry's error is small against the same entry of |A||B|
  normwise,   ///< each entry's error is small against max|A| max|B|
};

/// GPUs by their numbers. It holds its own copy of them, and allocates nothing.
class GpuList {
 public:
  static constexpr std::size_t most = 32;

  constexpr GpuList() = default;
  constexpr GpuList(std::initializer_list<int> numbers) : GpuList(std::span(numbers)) {}
  constexpr explicit GpuList(std::span<const int> numbers) : size_(numbers.size()) {
    for (std::size_t i = 0; i < size_ && i < most; ++i) numbers_[i] = numbers[i];
  }

  /// As it was given. A call refuses a list that is longer than `most`.
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr std::span<const int> numbers() const {
    return {numbers_.data(), size_ < most ? size_ : most};
  }

 private:
  std::array<int, most> numbers_ = {};
  std::size_t size_ = 0;
};

/// Lets a call on host Views use GPUs. The strategies can be switched off, to see what each gains.
struct Offload {
  enum When { never, if_faster, always };

  When when = never;
  std::size_t memory = 0;  ///< the most bytes for each device; 0 lets the library choose
  bool reuse = true;       ///< keeps tiles on the card for later steps
  bool prefetch = true;    ///< loads the next tiles during a step
  bool streams = true;     ///< lets copies and steps overlap at all
  bool staging = true;     ///< moves pageable memory through pinned buffers, on several threads
  bool cpu_share = true;   ///< gives part of C to the threads that move nothing

  /// The GPUs that share the work; one may recur. An empty list means the current one.
  GpuList devices = {};
};

struct GemmOptions {
  Algorithm algorithm = Algorithm::automatic;
  Accuracy accuracy = Accuracy::entrywise;  ///< what Algorithm::automatic must keep
  int strassen_depth = 0;                   ///< 1 to 6 levels for Algorithm::strassen; 0 chooses
  int threads = 0;                    ///< of the tuned CPU engine; 0 is the space's concurrency
  Workspace* workspace = nullptr;     ///< null borrows one from the library
  bool allow_residues = true;         ///< whether Algorithm::automatic may choose them
  std::size_t residue_workspace = 0;  ///< the most bytes for them; 0 lets the library choose
  Offload offload = {};
};

/// How a product was computed.
struct GemmInfo {
  const char* engine = "";  ///< such as "cpu-avx2", "cuda-tensor", "cuda-residues" or "portable"
  int strassen_depth = 0;   ///< 0 unless Strassen has made the error bound normwise

  /// Why no tuned engine has taken the product; empty if one has. It lasts as long as the process.
  const char* why_portable = "";
};

}  // namespace lockstep
