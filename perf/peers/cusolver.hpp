#pragma once

#include "peers/peer.hpp"

namespace lockstep::perf {

/// Gives the peer cuSOLVER's getrf, if the toolkit has it.
void add_cusolver(Peer& peer);

}  // namespace lockstep::perf
