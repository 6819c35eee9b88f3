#include "mpi/ranks.hpp"

#include "ranks/world.hpp"

namespace lockstep::test {
namespace {

int ask_the_world(int (*question)(MPI_Comm, int*)) {
  int answer = 0;
  question(world(), &answer);
  return answer;
}

}  // namespace

MPI_Comm world() {
  static const perf::World started;
  return MPI_COMM_WORLD;
}

int own_rank() { return ask_the_world(MPI_Comm_rank); }
int rank_count() { return ask_the_world(MPI_Comm_size); }

const std::vector<mpi::Grid>& all_grids() {
  static const std::vector<mpi::Grid> grids = [] {
    std::vector<mpi::Grid> made;
    for (int rows = 1; rows <= rank_count(); ++rows) {
      if (rank_count() % rows != 0) continue;
      made.emplace_back(MPI_COMM_WORLD, rows, rank_count() / rows,
                        rows % 2 == 1 ? mpi::Grid::column_major : mpi::Grid::row_major);
    }
    return made;
  }();
  return grids;
}

mpi::Layout random_layout(Random& random, const mpi::Grid& grid, const Placement& matrix,
                          Index most) {
  return {matrix.rows,
          matrix.cols,
          between(random, 1, most),
          between(random, 1, most),
          static_cast<int>(between(random, 0, grid.rows() - 1)),
          static_cast<int>(between(random, 0, grid.cols() - 1))};
}

std::vector<Index> dealt_to(int part, int parts, Index extent, Index block, int source) {
  std::vector<Index> indices;
  for (Index index = 0; index < extent; source = (source + 1) % parts) {
    for (Index admitted = 0; admitted < block && index < extent; ++admitted, ++index) {
      if (source == part) indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace lockstep::test
