#pragma once

#include <cstddef>

#include <lockstep/core/workspace.hpp>

namespace lockstep {

enum class Algorithm {
  automatic,  ///< the fastest method that keeps the requested accuracy
  tiled,      ///< the standard product, on the tuned engine where there is one
  strassen,   ///< Strassen's recursion above that engine; its error bound is normwise
  portable,   ///< the standard product, as a plain Kokkos kernel
  residues,   ///< exact integer products, if the entries allow it; otherwise as `tiled`
};

enum class Accuracy {
  entrywise,  ///< each entry's error is small against the same entry of |A||B|
  normwise,   ///< each entry's error is small against max|A| max|B|
};

/// Lets a call on host Views use a GPU. The strategies can be switched off, to see what each gains.
struct Offload {
  enum When { never, if_faster, always };

  When when = never;
  std::size_t memory = 0;  ///< the most bytes on the card; 0 lets the library choose
  bool reuse = true;       ///< keeps tiles on the card for later steps
  bool prefetch = true;    ///< loads the next tiles during a step
  bool streams = true;     ///< lets copies and steps overlap at all
  bool staging = true;     ///< moves pageable memory through pinned buffers, on several threads
  bool cpu_share = true;   ///< gives part of C to the threads that move nothing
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
};

}  // namespace lockstep
