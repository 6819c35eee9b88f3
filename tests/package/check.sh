#!/usr/bin/env bash
# Uses Lockstep as other projects do.
# Usage: check.sh installed|subproject CMAKE BUILD_FOLDER [CMAKE_ARGUMENT...]
set -euo pipefail
route=$1 cmake=$2 build=$3
shift 3
arguments=("$@")
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/moved

fail() { echo "$*" >&2 && exit 1; }

build_project() {
  "$cmake" -S "$1" -B "$work/$2" "${arguments[@]}" "${@:3}"
  "$cmake" --build "$work/$2" --parallel 2
}

# A Kokkos with a GPU space cannot start without a GPU.
run_consumer() {
  if [[ $LOCKSTEP_KOKKOS_HAS_GPU == 1 && $("$build/bin/lockstep" info) != *"gpu engines"* ]]; then
    echo "There is no GPU, so $1 is only built"
  else
    "$1"
  fi
}

install_and_move() {
  "$cmake" --install "$1" --prefix "$work/prefix" >/dev/null
  mv "$work/prefix" "$prefix"
}

check_consumer() {
  build_project "$prefix/share/doc/Lockstep/examples/consumer" consumer -DCMAKE_PREFIX_PATH="$prefix"
  run_consumer "$work/consumer/consumer"
  # The library holds the kernels, which is what keeps a caller's compile time short.
  nm -C "$(find "$work/consumer" -name main.cpp.o)" >"$work/symbols"
  grep -q ' U .*context_of' "$work/symbols" || fail "the consumer compiles gemm itself"
}

check_components() {
  build_project "$checkout/tests/package/components" components -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0
  (cd "$work" && run_consumer components/own_kernel)
}

check_drop_in() {
  build_project "$prefix/share/doc/Lockstep/examples/blas" blas -DCMAKE_PREFIX_PATH="$prefix"
  for example in "$work"/blas/from_*; do
    [[ $("$example") == "58 64 139 154" ]] || fail "$example is wrong"
  done
  local routines='gemm|tr[sm]m|(sy|he)(mm|rk|r2k)|(ge|po)(tr[fs]|sv)|geqrf|(or|un)[mg]qr|gels'
  if nm -D --defined-only "$prefix"/lib*/liblockstep_blas{,64}.so -A | grep -Ev "$routines"; then
    fail "the drop-in library exports those too"
  fi
}

check_tool() {
  cd "$work"
  printf '%%%%MatrixMarket matrix array real general\n1 1\n3\n' >a.mtx
  "$prefix/bin/lockstep" gemm a.mtx a.mtx -o c.mtx --device cpu
  [[ $(tail -n 1 c.mtx) == 9 ]] || fail "the tool's product is wrong"
}

if [[ $route == installed ]]; then
  install_and_move "$build"
  if { ldd "$prefix"/{bin/lockstep,lib*/*.so} && cat "$prefix"/lib*/cmake/Lockstep/*; } |
    grep -F -e "$build/lib" -e "$checkout/include" -e "$work/prefix"; then
    fail "the installation still needs those"
  fi
  check_consumer
  check_components
  check_drop_in
  check_tool
else
  # Unoptimised and without CUDA's back end, to be quick. It also stands for the shared library.
  build_project "$checkout/tests/package/parent" parent -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG=-O0 -DBUILD_SHARED_LIBS=ON -DLOCKSTEP_CUDA=OFF -DLOCKSTEP_HIP=OFF \
    -DLOCKSTEP_INSTALL=ON
  run_consumer "$work/parent/consumer"
  install_and_move "$work/parent"
  rm -rf "$work/parent"
  check_consumer
fi
