#include "inspect/ranks.hpp"

#include <algorithm>
#include <utility>

#include <lockstep/mpi/detail/routines.hpp>

#include "inspect/typed.hpp"
#include "mpi/message_batch.hpp"

namespace lockstep::inspect {
namespace {

namespace distributed = detail::mpi;

distributed::GridContext<double> context_on(const Processor& processor, const mpi::Grid& grid,
                                            const GemmOptions& options = {}) {
  return {grid, [&processor, options] {
            return detail::tuned_context<double>(processor.queue(), processor.allocator(), options);
          }};
}

template <class T = double>
detail::Matrix<T> typed(const LocalMatrix& matrix) {
  return distributed::packed_at<T>(matrix.data, matrix.rows, matrix.cols);
}

template <class T = double>
distributed::Spread<T> typed(const GridMatrix& matrix) {
  return {matrix.layout, typed<T>(matrix.local)};
}

template <class Int>
detail::lu::Pivots<Int> typed(std::span<Int> pivots) {
  return column_major<Int>(pivots.data(), std::ssize(pivots), 1);
}

}  // namespace

GemmInfo gemm(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
              const GridMatrix& b, const GridMatrix& c, const GemmOptions& options) {
  return distributed::gemm<double>(context_on(processor, grid, options), "N", "N", 1,
                                   typed<const double>(a), typed<const double>(b), 0, typed(c));
}

void getrf(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
           std::span<int> pivots, const GemmOptions& options) {
  distributed::getrf(context_on(processor, grid, options), typed(a), typed(pivots));
}

void getrs(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
           std::span<const int> pivots, const GridMatrix& b) {
  distributed::getrs(context_on(processor, grid), "N", typed<const double>(a), typed(pivots),
                     typed(b));
}

void gesv(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
          std::span<int> pivots, const GridMatrix& b) {
  distributed::gesv(context_on(processor, grid), typed(a), typed(pivots), typed(b));
}

struct ProductSteps::State {
  State(const Processor& processor, mpi::Grid ranks, Index most_entries)
      : grid(std::move(ranks)),
        node(agreement, prepared(messenger),
             context_on(processor, grid, {.algorithm = Algorithm::tiled}).local(), nullptr, {}),
        batch(node, 2 * most_entries) {}

  static distributed::Messenger& prepared(distributed::Messenger& own) {
    own.prepare();
    return own;
  }

  mpi::Grid grid;
  distributed::Agreement agreement{communicator_of(grid), detail::Checks("compare")};
  distributed::Messenger messenger{communicator_of(grid), MPI_DOUBLE};
  distributed::Node<double> node;
  distributed::MessageBatch<double> batch;
};

ProductSteps::ProductSteps(const Processor& processor, const mpi::Grid& grid, Index most_entries)
    : state_(std::make_unique<State>(processor, grid, most_entries)) {}

ProductSteps::~ProductSteps() = default;

void ProductSteps::subtract(const LocalMatrix& c, const LocalMatrix& a, const LocalMatrix& b) {
  state_->node.subtract(typed(c), typed<const double>(a), typed<const double>(b));
}

void ProductSteps::copy(const LocalMatrix& to, const LocalMatrix& from) {
  state_->node.copy(typed(to), typed<const double>(from));
}

void ProductSteps::exchange(const LocalMatrix& to, const LocalMatrix& from) {
  const mpi::Grid& grid = state_->grid;
  const int count = grid.rows() * grid.cols();
  const int rank = grid.row() * grid.cols() + grid.col();
  const int messages = std::max(grid.rows() + grid.cols() - 2, 1);
  for (int each = 0; each < messages; ++each) {
    const Index first = from.cols * each / messages;
    const Index cols = from.cols * (each + 1) / messages - first;
    state_->batch.send({typed<const double>(from).columns(first, cols)},
                       {(rank + each + 1) % count});
    state_->batch.receive({typed(to).columns(first, cols)}, (rank + count - each - 1) % count);
  }
  state_->batch.deliver();
}

void ProductSteps::wait() { state_->node.wait(); }

void ProductSteps::finish() { state_->agreement.settle(); }

}  // namespace lockstep::inspect
