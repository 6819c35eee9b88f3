from pathlib import Path

from spack.package import (
    cache_extra_test_sources,
    conflicts,
    depends_on,
    get_cmake_prefix_path,
    join_path,
    license,
    run_after,
    variant,
    version,
    which,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Lockstep(CMakePackage, CudaPackage, ROCmPackage):
    """Branchy kernels and dense linear algebra for Kokkos simulation codes, with tuned CPU, CUDA
    and HIP engines and a drop-in BLAS with gemm, trsm and LU."""

    # The checkout that holds this file. Spack builds its latest commit.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0")
    test_requires_compiler = True

    version("develop")

    variant("openmp", default=True, description="Give the CPU engine and Kokkos threads")
    variant("mpi", default=False, description="Build the distributed routines, Lockstep::mpi")
    variant("shared", default=True, description="Build Lockstep::lockstep as a shared library")
    variant("vendor_blas", default=False, description="Give the tool a BLAS to compare with")

    depends_on("c", type="build")  # for the stand-alone test
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("fmt@9:", type="build")
    depends_on("libpng@1.6:")
    depends_on("yaml-cpp@0.7:")
    depends_on("cli11@2.1:", type="build")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("doctest", type="test")
    depends_on("mpi@3:", when="+mpi")
    depends_on("blas", when="+vendor_blas")
    depends_on("cuda@12:", when="+cuda")

    depends_on("kokkos@4:5 cxxstd=20")
    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos~cuda", when="~cuda")
    depends_on("kokkos~rocm", when="~rocm")
    depends_on("kokkos+cuda~cmake_lang", when="+cuda")
    depends_on("kokkos+wrapper", when="+cuda %cxx=gcc")
    depends_on("kokkos+rocm~cmake_lang", when="+rocm")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for target in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={target}", when=f"+rocm amdgpu_target={target}")

    conflicts("%gcc@:11", msg="Lockstep needs the C++20 of GCC 12 or later")
    conflicts("+cuda", when="+rocm", msg="A build has one GPU back end")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPU, as in cuda_arch=90")
    for platform in ("darwin", "windows"):
        conflicts(f"platform={platform}", msg="Lockstep runs on Linux only")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        args = [
            self.define("Kokkos_ROOT", spec["kokkos"].prefix),
            self.define("LOCKSTEP_MARCH", ""),  # Spack adds the flags of its target
            self.define("LOCKSTEP_TESTS", self.run_tests),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("LOCKSTEP_CUDA", "cuda"),
            self.define_from_variant("LOCKSTEP_HIP", "rocm"),
            self.define_from_variant("LOCKSTEP_MPI", "mpi"),
            self.define_from_variant("LOCKSTEP_OPENMP", "openmp"),
        ]
        if spec.satisfies("+cuda"):
            args.append(self.define("CUDAToolkit_ROOT", spec["cuda"].prefix))
            args.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if spec.satisfies("+rocm"):  # Kokkos switches the compiler by itself only for CUDA
            args.append(self.define("CMAKE_CXX_COMPILER", spec["hip"].hipcc))
            args.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
        if spec.satisfies("+vendor_blas"):
            args.append(self.define("LOCKSTEP_VENDOR_BLAS", spec["blas"].libs[0]))
        return args

    @run_after("install")
    def keep_examples(self) -> None:
        cache_extra_test_sources(self, ["examples/blas", "examples/consumer"])

    def build_example(self, name: str, language: str, compiler: str) -> str:
        """Returns the folder of its programs. Spack sets up no build environment for a test."""
        source = join_path(self.test_suite.current_test_cache_dir, "examples", name)
        build = join_path(source, "build")
        cmake = self.spec["cmake"].command
        if self.spec.satisfies("+cuda"):
            cmake.add_default_env("CUDA_ROOT", self.spec["cuda"].prefix)  # for Kokkos's wrapper
        settings = [
            self.define("CMAKE_PREFIX_PATH", [self.prefix, *get_cmake_prefix_path(self)]),
            self.define(f"CMAKE_{language}_COMPILER", compiler),
        ]
        cmake("-S", source, "-B", build, *settings)
        cmake("--build", build)
        return str(build)

    def test_consumer(self) -> None:
        """build and run a Kokkos program against the CMake package"""
        compiler = self.spec["hip"].hipcc if self.spec.satisfies("+rocm") else self["cxx"].cxx
        build = self.build_example("consumer", "CXX", compiler)
        which(join_path(build, "consumer"), required=True)()

    def test_drop_in(self) -> None:
        """build and run a C program against the drop-in BLAS"""
        build = self.build_example("blas", "C", self["c"].cc)
        program = which(join_path(build, "from_c"), required=True)
        assert program(output=str).split() == ["58", "64", "139", "154"]

    def test_tool(self) -> None:
        """run and check a small product in every variant"""
        which(self.prefix.bin.lockstep, required=True)("compare", "dgemm", "--size", "64")
