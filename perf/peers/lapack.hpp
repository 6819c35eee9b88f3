#pragma once

#include "peers/peer.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {

/// Gives the peer the library's factorisations, if it has them.
void add_lapack(Peer& peer, const SharedLibrary& library);

}  // namespace lockstep::perf
