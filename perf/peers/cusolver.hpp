#pragma once

#include "peers/peer.hpp"

namespace lockstep::perf {

/// Gives the peer cuSOLVER's factorisations, if the toolkit has them.
void add_cusolver(Peer& peer, const std::function<void(const inspect::DenseCall&)>& syrk);

}  // namespace lockstep::perf
