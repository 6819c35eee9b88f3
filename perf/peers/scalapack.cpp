#include "peers/scalapack.hpp"

#include <array>

#include "ranks/world.hpp"

namespace lockstep::perf {
namespace {

#if defined(OPEN_MPI)
constexpr const char* debians_scalapack = "libscalapack-openmpi.so.2.2";
#else
constexpr const char* debians_scalapack = "libscalapack-mpich.so.2.2";
#endif

constexpr int first_index = 1;

std::array<int, 9> descriptor_of(const Scalapack::Matrix& matrix, int context) {
  const auto narrow = [](Index number) { return static_cast<int>(number); };
  const auto& [rows, cols, row_block, col_block, row_source, col_source] = matrix.layout;
  return {1,
          context,
          narrow(rows),
          narrow(cols),
          narrow(row_block),
          narrow(col_block),
          row_source,
          col_source,
          narrow(matrix.local.rows)};
}

}  // namespace

std::unique_ptr<Scalapack> Scalapack::load(const std::optional<Peer>& blas, const mpi::Grid& grid) {
  // Names that are global before ScaLAPACK is loaded come before those of its own dependencies.
  const bool has_blas = blas && SharedLibrary(blas->file, RTLD_GLOBAL).loaded();
  if (!holds_on_all(has_blas) || !blas) return nullptr;
  for (const char* file : {"libscalapack.so", debians_scalapack}) {
    const SharedLibrary library(file);
    if (holds_on_all(library.find<void()>("pdgetrf_") != nullptr)) {
      return std::make_unique<Scalapack>(library, blas->name, grid);
    }
  }
  return nullptr;
}

Scalapack::Scalapack(SharedLibrary library, const std::string& blas, const mpi::Grid& grid)
    : library_(std::move(library)),
      name_("ScaLAPACK on " + blas),
      context_(library_.find<int(MPI_Comm)>("Csys2blacs_handle")(MPI_COMM_WORLD)) {
  call("Cblacs_gridinit", &context_, "Row", grid.rows(), grid.cols());
}

Scalapack::~Scalapack() { call("Cblacs_gridexit", context_); }

void Scalapack::multiply(const Matrix& a, const Matrix& b, const Matrix& c) const {
  const auto descriptor = descriptor_of(c, context_);
  const int* const n = &descriptor[2];
  const int* const first = &first_index;
  const double one = 1;
  const double zero = 0;
  call("pdgemm_", "N", "N", n, n, n, &one, a.local.data, first, first, descriptor.data(),
       b.local.data, first, first, descriptor.data(), &zero, c.local.data, first, first,
       descriptor.data());
}

void Scalapack::factor(const Matrix& a) {
  const auto descriptor = descriptor_of(a, context_);
  pivots_.resize(a.local.rows + a.layout.row_block);
  int info = 0;
  call("pdgetrf_", &descriptor[2], &descriptor[3], a.local.data, &first_index, &first_index,
       descriptor.data(), pivots_.data(), &info);
}

void Scalapack::solve_factored(const Matrix& a, const Matrix& b) const {
  const auto of_a = descriptor_of(a, context_);
  const auto of_b = descriptor_of(b, context_);
  const int* const first = &first_index;
  int info = 0;
  call("pdgetrs_", "N", &of_a[2], &of_b[3], a.local.data, first, first, of_a.data(), pivots_.data(),
       b.local.data, first, first, of_b.data(), &info, std::size_t{1});
}

}  // namespace lockstep::perf
