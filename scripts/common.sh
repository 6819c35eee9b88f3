# shellcheck shell=bash
# Shared by scripts/run, scripts/test and .ci/run. Everything here talks on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { echo "lockstep: $*" >&2; }

can_install() {
  command -v apt-get >/dev/null && { ((EUID == 0)) || command -v sudo >/dev/null; }
}

# Installs Debian packages, as root or through sudo.
install_packages() {
  (($# > 0)) || return 0
  if ! can_install; then
    say "cannot install packages here. Install these, or their equivalents, and run again: $*"
    return 1
  fi
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  say "installing $*"
  "${as_root[@]}" apt-get update -qq >&2 || say "could not refresh the package lists"
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@" >&2
}

# Prints the Debian packages for the libraries that CMake cannot find. It looks where build/ did.
missing_packages() {
  local probe hints=()
  if [[ -f $root/build/CMakeCache.txt ]]; then
    mapfile -t hints < <(sed -En 's/^((Kokkos|fmt|CLI11|nlohmann_json|doctest)_DIR:.*)/-D\1/p' \
      "$root/build/CMakeCache.txt")
  fi
  probe=$(mktemp -d)
  cmake -S "$root/cmake/probe" -B "$probe" "${hints[@]}" >"$probe/log" 2>&1 || cat "$probe/log" >&2
  cat "$probe/missing" 2>/dev/null || true
  rm -rf "$probe"
}

install_dependencies() {
  local tools=() libraries
  command -v cmake >/dev/null || tools+=(cmake)
  command -v "${CXX:-c++}" >/dev/null || tools+=(g++)
  command -v ninja >/dev/null || command -v make >/dev/null || [[ -n ${CMAKE_GENERATOR:-} ]] ||
    tools+=(ninja-build)
  install_packages "${tools[@]}"
  # Make leaves cores idle while it waits for a library that the next target only links to.
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  mapfile -t libraries < <(missing_packages)
  install_packages "${libraries[@]}"
}

# These are optional, so they never ask for a password and never fail.
install_vendor_blas() {
  PATH=$PATH:/sbin ldconfig -p 2>/dev/null | grep -E 'lib(openblas|mkl_rt|blis)\.so' >/dev/null && return
  if ((EUID == 0)) && can_install; then
    install_packages libopenblas0 || say "going on without a vendor BLAS"
  fi
}

install_cvode() {
  PATH=$PATH:/sbin ldconfig -p 2>/dev/null | grep -E 'libsundials_cvode\.so\.[67]' >/dev/null && return
  if ((EUID == 0)) && can_install; then
    install_packages libsundials-cvode6 || say "going on without CVODE"
  fi
}

# The chemistry takes a minute to compile, so only the tests and its own workloads ask for it.
install_yaml() {
  [[ -d /usr/include/yaml-cpp ]] && return
  if ((EUID == 0)) && can_install; then
    install_packages libyaml-cpp-dev || say "going on without yaml-cpp"
    touch -c "$root/build/CMakeCache.txt" # so that CMake looks again
  fi
}

# Installs packages from PyPI in the folder $1, of which the package $2 shows that it is complete.
install_wheels() {
  local folder=$1 sign=$2
  shift 2
  [[ -d $root/$folder/$sign ]] && return
  if ! python3 -m pip --version &>/dev/null && ((EUID == 0)) && can_install; then
    install_packages python3-pip || true
  fi
  say "installing $sign in $folder/"
  python3 -m pip install --quiet --retries 1 --only-binary :all: --target "$root/$folder" "$@" >&2 ||
    say "going on without $sign"
}

install_cantera() { install_wheels build-cantera cantera 'cantera==3.2.*'; }

install_scipy() {
  install_wheels build-scipy scipy 'scipy==1.17.*' 'numpy==2.4.*' 'threadpoolctl==3.*' pytest hypothesis
}

install_mpi() {
  command -v mpicxx >/dev/null && mpicxx -E -x c++ -include mpi.h /dev/null &>/dev/null && return
  if ((EUID == 0)) && can_install; then
    install_packages libopenmpi-dev openmpi-bin libscalapack-openmpi2.2 || say "going on without MPI"
  fi
}

# Configures build/ if that has not been done, and builds the target $1.
build() {
  if [[ ! -f $root/build/Makefile && ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" --preset default >&2
  elif [[ -n ${Kokkos_ROOT:-} ]] &&
    ! grep -qF "Kokkos_DIR:PATH=$(realpath -s "$Kokkos_ROOT")" "$root/build/CMakeCache.txt"; then
    say "Kokkos_ROOT names another Kokkos than build/ has; configuring again"
    cmake -S "$root" --preset default -UKokkos_DIR >&2
  fi
  cmake --build "$root/build" --target "$1" --parallel "$jobs" >&2
}
