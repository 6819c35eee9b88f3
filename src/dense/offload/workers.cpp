#include "dense/offload/workers.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>

#include "core/stopwatch.hpp"
#include "cpu/team.hpp"

namespace lockstep::detail::offload {
namespace {

/// What one thread moves at a time: a buffer's worth of a staged tile, or all of another.
struct Piece {
  Index transfer;
  Index begin;
  Index bytes;
  bool is_staged;
};

/// The loads or the stores. Pieces begin in order, and end in any.
class TransferQueue {
 public:
  TransferQueue(const std::vector<Transfer>& list, const Link& link, const Offload& strategies)
      : list_(list) {
    for (const Transfer& transfer : list) {
      states_.push_back({transfer.host.image_bytes(), is_staged(link, transfer.host, strategies)});
    }
  }

  std::optional<Piece> claim(const Progress& progress) {
    if (next_ == std::ssize(list_) || !progress.covers(list_[next_].needs)) return std::nullopt;
    const bool staged = states_[next_].is_staged;
    if (!staged && under_way_ > 0) return std::nullopt;  // which would only share the link
    const Index left = list_[next_].host.image_bytes() - claimed_;
    const Piece piece{next_, claimed_, staged ? lesser(left, buffer_bytes) : left, staged};
    claimed_ = piece.bytes == left ? 0 : claimed_ + piece.bytes;
    next_ += piece.bytes == left ? 1 : 0;
    ++under_way_;
    return piece;
  }

  /// Moves `done` past the transfers that are now complete.
  void finish(const Piece& piece, Index& done) {
    --under_way_;
    states_[piece.transfer].missing -= piece.bytes;
    while (done < std::ssize(list_) && is_complete(done)) ++done;
  }

  void complete(Index transfer) { states_[transfer].missing = 0; }

  [[nodiscard]] bool is_begun(Index transfer) const {
    return transfer < next_ || (transfer == next_ && claimed_ > 0);
  }
  [[nodiscard]] bool is_complete(Index transfer) const { return states_[transfer].missing == 0; }

 private:
  struct State {
    Index missing;
    bool is_staged;
  };

  const std::vector<Transfer>& list_;
  std::vector<State> states_;
  Index next_ = 0;
  Index claimed_ = 0;  ///< bytes of the next
  int under_way_ = 0;
};

class Workers {
  using Lock = std::unique_lock<std::mutex>;

 public:
  Workers(const Assignment& assignment, const Offload& strategies)
      : link_(assignment.state.link()),
        assignment_(assignment),
        schedule_(assignment.schedule),
        thread_counts_(assignment.thread_counts),
        up_(strategies.streams ? Stream::up : Stream::compute),
        down_(strategies.streams ? Stream::down : Stream::compute),
        buffers_(assignment.state.buffers(thread_counts_.movers)),
        loads_(schedule_.loads, link_, strategies),
        stores_(schedule_.stores, link_, strategies),
        is_patch_done_(assignment.cpu_share.size()) {}

  /// A team may be smaller than was asked for, down to one thread that does everything in turn.
  void work(const cpu::Team& team) {
    const bool drives = team.rank == 0;
    const bool helps = team.rank > thread_counts_.movers;
    const bool moves = team.size == 1 || (!drives && !helps);
    std::byte* const buffer =
        moves && !drives ? buffers_ + (team.rank - 1) * buffer_bytes : buffers_;
    Lock lock(mutex_);
    if (drives) watch_ = {};  // it may have served another group first
    try {
      while (!helps && !failure_ && progress_.stores < std::ssize(schedule_.stores)) {
        const bool has_worked = (drives && step(lock)) || (moves && move(lock, buffer));
        if (!has_worked) changed_.wait(lock);
      }
      if (drives) finish_.device = watch_.seconds();
      while (!failure_ && patches_begun_ < is_patch_done_.size()) help(lock);
    } catch (const std::exception& error) {
      if (!lock) lock.lock();
      if (!failure_) failure_ = error.what();
      changed_.notify_all();
    }
  }

  [[nodiscard]] FinishTimes finish() const { return finish_; }
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

  /// Adds what has become of this group's part of the result.
  void account(FailureState& outcome) {
    if (failure_) wind_down();
    const auto note = [&](bool is_done, bool is_begun, Patch patch) {
      patch.row += assignment_.place.row;
      patch.col += assignment_.place.col;
      outcome.has_written |= is_begun;
      if (!is_done) (is_begun ? outcome.spoilt : outcome.undone).push_back(patch);
    };
    for (Index s = 0; s < std::ssize(schedule_.stores); ++s) {
      note(stores_.is_complete(s), stores_.is_begun(s), schedule_.stores[s].patch);
    }
    // The CPU's engine can only fail before it writes.
    for (std::size_t p = 0; p < is_patch_done_.size(); ++p) {
      note(is_patch_done_[p], is_patch_done_[p], assignment_.cpu_share[p]);
    }
  }

 private:
  bool step(Lock& lock) {
    if (progress_.steps == std::ssize(schedule_.steps)) return false;
    const Step& next = schedule_.steps[progress_.steps];
    if (!progress_.covers(next.needs)) return false;
    lock.unlock();
    assignment_.compute(next);
    link_.wait(Stream::compute);
    lock.lock();
    ++progress_.steps;
    changed_.notify_all();
    return true;
  }

  bool move(Lock& lock, std::byte* buffer) {
    // Loads go first, as the device waits for them. They run out when the slots are full.
    const std::optional<Piece> inward = loads_.claim(progress_);
    const std::optional<Piece> piece = inward ? inward : stores_.claim(progress_);
    if (!piece) return false;
    lock.unlock();
    inward ? load(*piece, buffer) : store(*piece, buffer);
    lock.lock();
    Index& done = inward ? progress_.loads : progress_.stores;
    const Index before = done;
    (inward ? loads_ : stores_).finish(*piece, done);
    if (done > before) changed_.notify_all();
    return true;
  }

  void load(const Piece& piece, std::byte* buffer) const {
    const auto& [host, offset, needs, patch] = schedule_.loads[piece.transfer];
    std::byte* const image = assignment_.device_memory + offset + piece.begin;
    if (piece.is_staged) {
      host.pack(buffer, piece.begin, piece.bytes);
      link_.copy(up_, image, buffer, lines(piece.bytes));
    } else {
      link_.copy(up_, image, host.first(), lines(host, host.image_pitch(), host.pitch()));
    }
    link_.wait(up_);
  }

  void store(const Piece& piece, std::byte* buffer) const {
    const auto& [host, offset, needs, patch] = schedule_.stores[piece.transfer];
    const std::byte* const image = assignment_.device_memory + offset + piece.begin;
    if (piece.is_staged) {
      link_.copy(down_, buffer, image, lines(piece.bytes));
    } else {
      link_.copy(down_, host.first(), image, lines(host, host.pitch(), host.image_pitch()));
    }
    link_.wait(down_);
    if (piece.is_staged) host.unpack(buffer, piece.begin, piece.bytes);
  }

  static gpu::Lines lines(std::size_t bytes) { return {bytes}; }
  static gpu::Lines lines(const Box& box, std::size_t to_pitch, std::size_t from_pitch) {
    return {static_cast<std::size_t>(box.line_bytes()), static_cast<std::size_t>(box.lines()),
            to_pitch, from_pitch};
  }

  void help(Lock& lock) {
    const std::size_t patch = patches_begun_++;
    lock.unlock();
    assignment_.compute_on_cpu(assignment_.cpu_share[patch]);
    lock.lock();
    is_patch_done_[patch] = true;
    finish_.cpu = watch_.seconds();
  }

  /// A thread that failed may have left work behind, on memory that the caller is about to free.
  /// And a tile that is half stored is lost, unless the rest of it can still be had.
  void wind_down() {
    const auto attempt = [](const auto& action) {
      try {
        action();
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first failure is the cause
      }
    };
    const auto wait_for_all = [&] {
      for (const Stream stream : {Stream::compute, Stream::up, Stream::down}) {
        attempt([&] { link_.wait(stream); });
      }
    };
    wait_for_all();
    for (Index s = 0; s < std::ssize(schedule_.stores); ++s) {
      if (!stores_.is_begun(s) || stores_.is_complete(s)) continue;
      attempt([&] {
        const Index bytes = schedule_.stores[s].host.image_bytes();
        for (Index begin = 0; begin < bytes; begin += buffer_bytes) {
          store({s, begin, lesser(bytes - begin, buffer_bytes), true}, buffers_);
        }
        stores_.complete(s);
      });
    }
    wait_for_all();
  }

  const Link& link_;
  const Assignment& assignment_;
  const Schedule& schedule_;
  ThreadCounts thread_counts_;
  Stream up_;
  Stream down_;
  std::byte* buffers_;

  std::mutex mutex_;  ///< for all below
  Stopwatch watch_;
  std::condition_variable changed_;
  Progress progress_;
  TransferQueue loads_;
  TransferQueue stores_;
  std::size_t patches_begun_ = 0;
  std::vector<bool> is_patch_done_;
  std::optional<std::string> failure_;
  FinishTimes finish_;
};

}  // namespace

ThreadCounts ThreadCounts::of(int threads, bool stages) {
  const int team = std::max(threads, 3);
  return {team, stages ? std::min(team - 1, most_movers) : 2};
}

bool is_staged(const Link& link, const Box& matrix, const Offload& strategies) {
  constexpr Index shortest_fast_line = 512;
  if (!matrix.has_solid_lines()) return true;
  if (!strategies.staging) return false;
  const bool is_one_run = matrix.lines() == 1 || matrix.pitch() == matrix.line_bytes();
  const bool is_slow = matrix.line_bytes() < shortest_fast_line &&
                       (!is_one_run || matrix.line_bytes() != matrix.image_pitch());
  return is_slow || !link.is_pinned(matrix.first()) || !link.is_pinned(matrix.last());
}

std::vector<FinishTimes> run(std::span<const Assignment> assignments, const Offload& strategies) {
  std::deque<Workers> groups;
  std::vector<int> ranks{0};  // at which each group begins
  for (const Assignment& assignment : assignments) {
    groups.emplace_back(assignment, strategies);
    ranks.push_back(ranks.back() + assignment.thread_counts.threads);
  }
  cpu::run_team(ranks.back(), [&](const cpu::Team& team) {
    for (std::size_t c = 0; c < groups.size(); ++c) {
      // In a team that is too small, one thread serves several groups in turn.
      const Index begin = ranks[c] * team.size / ranks.back();
      const Index end = std::max(ranks[c + 1] * team.size / ranks.back(), begin + 1);
      if (team.rank >= begin && team.rank < end) groups[c].work({team.rank - begin, end - begin});
    }
  });

  std::vector<FinishTimes> finishes;
  for (const Workers& workers : groups) {
    if (const std::optional<std::string>& failure = workers.failure()) {
      const std::string cause = *failure;
      FailureState outcome;
      for (Workers& each : groups) each.account(outcome);
      throw Interruption(cause, std::move(outcome));
    }
    finishes.push_back(workers.finish());
  }
  return finishes;
}

}  // namespace lockstep::detail::offload
