#pragma once

// Products whose target is a triangle of C.

#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/dense/detail/level3/gemm_call.hpp>

namespace lockstep::detail {

enum class Uplo : char { lower, upper };

/// Computes one triangle of a square product, with its diagonal, and neither reads nor writes the
/// rest of C. The call has no Epilogue, and the work is queued. It is many products, most of them
/// too small for Offload::always, which a SolverContext relaxes.
template <class T>
void gemmt(const Context<T>& context, Uplo uplo, const GemmCall<T>& call,
           const CheckedGemm& checked);

}  // namespace lockstep::detail
