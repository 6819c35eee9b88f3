#include "mpi/messenger.hpp"

#include "mpi/agreement.hpp"

namespace lockstep::detail::mpi {
namespace {

int count_of(const std::vector<MPI_Request>& requests) { return static_cast<int>(requests.size()); }

MPI_Status wait_for_one(MPI_Request& request) {
  int which = 0;
  MPI_Status status;
  require(MPI_Waitany(1, &request, &which, &status));
  return status;
}

}  // namespace

void Messenger::prepare() {
  int ranks = 0;
  require(MPI_Comm_size(communicator_, &ranks));
  sent_.resize(ranks);
}

MPI_Datatype Messenger::type_of(int kind) const { return kind == entries ? entry_type_ : MPI_INT; }

void Messenger::send(const Buffer& buffer, int rank) {
  require(MPI_Isend(buffer.data, buffer.count, type_of(buffer.kind), rank, buffer.kind,
                    communicator_, &sends_.emplace_back(MPI_REQUEST_NULL)));
  ++sent_[rank];
}

void Messenger::receive(const Buffer& buffer, int rank) {
  require(MPI_Irecv(buffer.data, buffer.count, type_of(buffer.kind), rank, buffer.kind,
                    communicator_, &receives_.emplace_back(MPI_REQUEST_NULL)));
  ++received_;
}

void Messenger::listen_for_alarm() const {
  int is_raised = 0;
  require(MPI_Iprobe(MPI_ANY_SOURCE, alarm, communicator_, &is_raised, MPI_STATUS_IGNORE));
  if (is_raised != 0) {
    throw Abandoned{};  // NOLINT(*-exception-baseclass): attempt() must not take it
  }
}

std::optional<int> Messenger::next_arrival(bool waits) {
  while (true) {
    int which = MPI_UNDEFINED;
    int has_come = 0;
    require(
        MPI_Testany(count_of(receives_), receives_.data(), &which, &has_come, MPI_STATUS_IGNORE));
    if (has_come != 0 && which != MPI_UNDEFINED) return which;
    if (has_come != 0 || !waits) return std::nullopt;
    listen_for_alarm();
  }
}

void Messenger::push_sends() {
  int have_gone = 0;
  require(MPI_Testall(count_of(sends_), sends_.data(), &have_gone, MPI_STATUSES_IGNORE));
  if (have_gone != 0) sends_.clear();
}

void Messenger::wait_for_sends() {
  for (push_sends(); !sends_.empty(); push_sends()) listen_for_alarm();
  receives_.clear();
}

void Messenger::raise_alarm() {
  if (spare_ == nullptr) return;
  for (int rank = 0; rank < std::ssize(sent_); ++rank) {
    MPI_Request request = MPI_REQUEST_NULL;
    require(MPI_Isend(nullptr, 0, MPI_INT, rank, alarm, communicator_, &request));
    require(MPI_Request_free(&request));  // drain() sees it arrive
    ++sent_[rank];
  }
}

void Messenger::drain() {
  if (spare_ == nullptr) return;
  for (MPI_Request& request : receives_) {
    if (request == MPI_REQUEST_NULL) continue;
    require(MPI_Cancel(&request));
    const MPI_Status status = wait_for_one(request);
    int is_cancelled = 0;
    require(MPI_Test_cancelled(&status, &is_cancelled));
    if (is_cancelled != 0) --received_;
  }
  // After this, nobody wants what is still being sent, so its memory may be written over.
  std::int64_t sent_here = 0;
  require(
      MPI_Reduce_scatter_block(sent_.data(), &sent_here, 1, MPI_INT64_T, MPI_SUM, communicator_));
  for (; received_ < sent_here; ++received_) {
    MPI_Status status;
    require(MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_, &status));
    int count = 0;
    require(MPI_Get_count(&status, type_of(status.MPI_TAG), &count));
    MPI_Request request = MPI_REQUEST_NULL;
    require(MPI_Irecv(spare_, count, type_of(status.MPI_TAG), status.MPI_SOURCE, status.MPI_TAG,
                      communicator_, &request));
    wait_for_one(request);
  }
  require(MPI_Waitall(count_of(sends_), sends_.data(), MPI_STATUSES_IGNORE));
  close();
}

}  // namespace lockstep::detail::mpi
