#pragma once

#include <initializer_list>
#include <string>

namespace lockstep::detail {

/// Throws Error for a DynRankView whose rank is none of `ranks`.
[[noreturn]] void refuse_rank(const std::string& label, int rank, std::initializer_list<int> ranks);

}  // namespace lockstep::detail
