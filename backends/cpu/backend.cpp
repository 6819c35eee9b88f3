#include "backend.hpp"

#include "batched/multiply.hpp"
#include "cpu_engine.hpp"
#include "isa.hpp"
#include "leaves/engine.hpp"
#include "residues.hpp"

namespace lockstep::cpu {
namespace {

template <class T, const IsaTable& Table>
detail::Backend<T> make_backend() {
  return {.engine = new CpuEngine<T>(kernels_for<T, Table.isa>()),
          .leaves = leaves::make_engine(leaves::kernels_for<T, Table.isa>()).release(),
          .residue_engine = make_residue_engine<T>().release(),
          .batch = {Table.name, batched::multiply<T, Table.vector_bytes>, Table.vector_bytes}};
}

}  // namespace

template <class T>
std::vector<detail::Backend<T>> make_backends() {
#if defined(__aarch64__)
  return {make_backend<T, neon>()};  // NEON is this architecture's baseline
#else
  std::vector<detail::Backend<T>> found;
#if defined(__x86_64__)
  if (may_use(Isa::avx512)) found.push_back(make_backend<T, avx512>());
  if (may_use(Isa::avx2)) found.push_back(make_backend<T, avx2>());
#endif
  found.push_back(make_backend<T, baseline>());
  return found;
#endif
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<detail::Backend<T>> make_backends<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::cpu
