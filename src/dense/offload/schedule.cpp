#include "dense/offload/schedule.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace lockstep::detail::offload {
namespace {

constexpr Index most_steps = Index{1} << 20;
constexpr Index most_steps_weighed = 4096;

Index slot_bytes(const Box& matrix, Index rows, Index cols) {
  return round_up(matrix.resized(rows, cols).image_bytes(), WorkspaceLease::alignment);
}

/// One number for each of the three matrices.
struct PerMatrix {
  Index a;
  Index b;
  Index c;

  [[nodiscard]] Index dot(const PerMatrix& other) const {
    return a * other.a + b * other.b + c * other.c;
  }
};

PerMatrix slot_bytes(const Job& job, Shape tile) {
  return {slot_bytes(job.a, tile.m, tile.k), slot_bytes(job.b, tile.k, tile.n),
          slot_bytes(job.c, tile.m, tile.n)};
}

/// A block of C's tiles stays on the device while the tiles of A and B pass by.
struct Blocking {
  Index down;
  Index across;
  PerMatrix slots;
};

/// The slots of one matrix. A new tile takes that of the oldest.
class Ring {
 public:
  struct Place {
    Index tile = -1;
    Slot slot = {};
    Progress ready = {};  ///< when the tile may be used
    Progress free = {};   ///< when it may be overwritten
  };

  Ring(Index slots, Index bytes_each, Index tiles, Index& offset) : places_(slots), homes_(tiles) {
    for (Place& place : places_) place.slot.offset = std::exchange(offset, offset + bytes_each);
  }

  Place* find(Index tile) {
    Place& place = places_[homes_[tile]];
    return place.tile == tile ? &place : nullptr;
  }
  Place& admit(Index tile) {
    homes_[tile] = admitted_++ % places_.size();
    places_[homes_[tile]].tile = tile;
    return places_[homes_[tile]];
  }

 private:
  std::vector<Place> places_;
  std::vector<std::size_t> homes_;
  std::size_t admitted_ = 0;
};

Progress later_of(const Progress& x, const Progress& y) {
  return {std::max(x.loads, y.loads), std::max(x.steps, y.steps), std::max(x.stores, y.stores)};
}

Shape counts_of(Shape shape, Shape tile) {
  return {ceil_div(shape.m, tile.m), ceil_div(shape.n, tile.n), ceil_div(shape.k, tile.k)};
}

class ScheduleWriter {
 public:
  ScheduleWriter(const Job& job, Shape tile, const PerMatrix& slots, const Offload& strategies)
      : job_(job),
        tile_(tile),
        counts_(counts_of(job.shape, tile)),
        strategies_(strategies),
        a_(slots.a, slot_bytes(job, tile).a, counts_.m * counts_.k, schedule_.bytes),
        b_(slots.b, slot_bytes(job, tile).b, counts_.k * counts_.n, schedule_.bytes),
        c_(slots.c, slot_bytes(job, tile).c, counts_.m * counts_.n, schedule_.bytes) {}

  Schedule write(Index down, Index across) && {
    for (Index top = 0; top < counts_.m; top += down) {
      for (Index left = 0; left < counts_.n; left += across) {
        for (Index l = 0; l < counts_.k; ++l) {
          for (Index j = left; j < lesser(left + across, counts_.n); ++j) {
            for (Index i = top; i < lesser(top + down, counts_.m); ++i) add_step(i, j, l);
          }
        }
      }
    }
    return std::move(schedule_);
  }

 private:
  void add_step(Index i, Index j, Index l) {
    const Shape at{i * tile_.m, j * tile_.n, l * tile_.k};
    const Shape shape{lesser(tile_.m, job_.shape.m - at.m), lesser(tile_.n, job_.shape.n - at.n),
                      lesser(tile_.k, job_.shape.k - at.k)};
    const Patch of_c{at.m, at.n, shape.m, shape.n};
    const bool reuses = strategies_.reuse;
    Ring::Place& a =
        bring(a_, i + l * counts_.m, job_.a, {at.m, at.k, shape.m, shape.k}, reuses, true);
    Ring::Place& b =
        bring(b_, l + j * counts_.k, job_.b, {at.k, at.n, shape.k, shape.n}, reuses, true);
    Ring::Place& c = bring(c_, i + j * counts_.m, job_.c, of_c, true, job_.reads_c);

    const Progress needs = later_of(later_of(a.ready, b.ready), later_of(c.ready, hold()));
    schedule_.steps.push_back({shape, a.slot, b.slot, c.slot, l == 0, needs});
    a.free = b.free = {.steps = std::ssize(schedule_.steps)};
    if (l + 1 < counts_.k) return;
    schedule_.stores.push_back({job_.c.part(of_c), c.slot.offset, a.free, of_c});
    c.free = {.stores = std::ssize(schedule_.stores)};
  }

  Ring::Place& bring(Ring& ring, Index tile, const Box& matrix, const Patch& patch, bool reuses,
                     bool loads) {
    if (Ring::Place* const found = ring.find(tile); found != nullptr && reuses) return *found;
    Ring::Place& place = ring.admit(tile);
    const Box part = matrix.part(patch);
    place.slot.strides = part.image_strides();
    place.ready = place.free;
    if (!loads) return place;
    schedule_.loads.push_back({part, place.slot.offset, later_of(place.free, hold()), patch});
    place.ready = {.loads = std::ssize(schedule_.loads)};
    return place;
  }

  /// What the next step, and its loads, wait for only because a strategy is switched off.
  [[nodiscard]] Progress hold() const {
    const bool looks_ahead = strategies_.prefetch && strategies_.streams;
    return {.steps = looks_ahead ? 0 : std::ssize(schedule_.steps),
            .stores = strategies_.streams ? 0 : std::ssize(schedule_.stores)};
  }

  const Job& job_;
  Shape tile_;
  Shape counts_;
  const Offload& strategies_;
  Schedule schedule_;
  Ring a_;
  Ring b_;
  Ring c_;
};

/// The slots that a block needs, and then more of them, in the order of their worth. No slots if
/// the first do not fit.
PerMatrix slots_for(Index down, Index across, Shape counts, const PerMatrix& bytes, Index memory) {
  const PerMatrix all{counts.m * counts.k, counts.k * counts.n, counts.m * counts.n};
  PerMatrix slots{lesser(2 * down, all.a), lesser(3, all.b), lesser(down * across + 1, all.c)};
  if (slots.dot(bytes) > memory) return {};
  const auto grow = [&](Index PerMatrix::* which, Index wanted, bool takes_fewer) {
    const Index room = slots.*which + (memory - slots.dot(bytes)) / bytes.*which;
    wanted = lesser(wanted, all.*which);
    if (wanted <= room || takes_fewer) slots.*which = std::max(slots.*which, lesser(wanted, room));
  };
  if (across < counts.n) {
    grow(&PerMatrix::a, down * (counts.k + 1), false);  // for the next block too
  }
  if (down < counts.m) grow(&PerMatrix::b, all.b, false);
  grow(&PerMatrix::c, 2 * down * across, true);
  grow(&PerMatrix::b, 2 * across, true);
  grow(&PerMatrix::a, 3 * down, true);
  return slots;
}

}  // namespace

Shape tile_for(const Job& job, Index memory) {
  constexpr Index least_bytes = Index{4} << 20;   // on which a transfer's start-up is lost
  constexpr Index most_bytes = Index{128} << 20;  // at which products reach full speed
  constexpr Index tiles_in_all = 40;     // so that the first load and the last store are short
  constexpr Index tiles_in_memory = 32;  // for a block of 4 x 4
  const Index all_bytes = slot_bytes(job, job.shape).dot({1, 1, 1});
  const Index limit = lesser(std::clamp(all_bytes / tiles_in_all, least_bytes, most_bytes),
                             memory / tiles_in_memory);

  Shape tile = job.shape;
  Shape parts{1, 1, 1};
  for (PerMatrix bytes = slot_bytes(job, tile); std::max({bytes.a, bytes.b, bytes.c}) > limit;
       bytes = slot_bytes(job, tile)) {
    const auto longest = std::max({&Shape::m, &Shape::n, &Shape::k},
                                  [&](auto x, auto y) { return tile.*x < tile.*y; });
    parts.*longest += 1 + parts.*longest / 8;
    const Index extent = ceil_div(job.shape.*longest, parts.*longest);
    const Index granule = extent > 1024 ? 128 : extent > 64 ? 8 : 1;
    tile.*longest = lesser(tile.*longest, round_up(extent, granule));
  }
  return tile;
}

Schedule best_schedule(const Job& job, Shape tile, Index memory, const Offload& strategies,
                       const UnitCosts& costs) {
  const Shape counts = counts_of(job.shape, tile);
  if (counts.m * counts.n > most_steps / counts.k) {
    throw Error("so little of the GPU's memory would cut it into more than 2^20 steps");
  }
  std::vector<Blocking> fitting;
  const auto consider = [&](Index down, Index across) {
    const PerMatrix slots = slots_for(down, across, counts, slot_bytes(job, tile), memory);
    if (slots.c > 0) fitting.push_back({down, across, slots});
  };
  consider(1, 1);
  const Index longest = strategies.reuse ? std::max(counts.m, counts.n) : 1;
  for (Index side = 2; side <= longest; side += 1 + side / 4) {
    consider(lesser(side - 1, counts.m), lesser(side, counts.n));
    consider(lesser(side, counts.m), lesser(side, counts.n));
  }
  if (fitting.empty()) {
    throw Error("its tiles and the engine's workspace do not fit in the GPU's memory");
  }
  // Over many steps the ends count for nothing, and the largest block wins by loading least.
  if (counts.m * counts.n * counts.k > most_steps_weighed) {
    fitting.erase(fitting.begin(), fitting.end() - 1);
  }

  Schedule best;
  double least_seconds = std::numeric_limits<double>::infinity();
  for (const auto& [down, across, slots] : fitting) {
    Schedule table = ScheduleWriter(job, tile, slots, strategies).write(down, across);
    const double seconds = seconds_for(table, costs);
    if (seconds <= 1.002 * least_seconds) best = std::move(table);  // and it wins ties
    least_seconds = std::min(seconds, least_seconds);
  }
  return best;
}

double seconds_for(const Schedule& schedule, const UnitCosts& costs) {
  // When the first so many items of each list are done.
  std::vector<double> loads{0};
  std::vector<double> steps{0};
  std::vector<double> stores{0};
  const auto append = [&](std::vector<double>& ends, const Progress& needs, double seconds) {
    const double start =
        std::max({ends.back(), loads[needs.loads], steps[needs.steps], stores[needs.stores]});
    ends.push_back(start + seconds + costs.per_item);
  };
  const auto transfer = [&](std::vector<double>& ends, const std::vector<Transfer>& list) {
    const Transfer& next = list[ends.size() - 1];
    append(ends, next.needs, static_cast<double>(next.host.image_bytes()) * costs.per_byte);
  };
  for (const Step& step : schedule.steps) {
    while (std::ssize(loads) <= step.needs.loads) transfer(loads, schedule.loads);
    const auto products = static_cast<double>(step.shape.m * step.shape.n * step.shape.k);
    append(steps, step.needs, products * costs.per_product);
    if (schedule.stores[stores.size() - 1].needs.steps < std::ssize(steps)) {
      transfer(stores, schedule.stores);
    }
  }
  return stores.back();
}

}  // namespace lockstep::detail::offload
