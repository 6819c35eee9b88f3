#!/usr/bin/env python3
"""Fits the polynomials of the branch-free maths functions. Needs mpmath.

scripts/fit_polynomials.py | clang-format-19 > include/lockstep/flow/detail/math/fits.hpp
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import mpmath as mp  # type: ignore[import-untyped]

Number: TypeAlias = Any  # mpmath has no annotations

SAMPLES = 300
REWEIGHTINGS = 25
DOUBLE_BITS = 53
FLOAT_BITS = 24


@dataclass(frozen=True)
class Shape:
    terms: int
    low: float
    high: float


@dataclass(frozen=True)
class Fit:
    name: str
    identity: str
    variable: str
    target: Callable[[Number], Number]
    # The relative error of the whole function for each unit of error in the polynomial.
    weight: Callable[[Number], Number]
    double: Shape
    single: Shape


def atanh_tail(z: Number) -> Number:
    return (2 * mp.atanh(mp.sqrt(z) / 2) / mp.sqrt(z) - 1) / z


def scaled_normal_tail(t: Number) -> Number:
    a = 4 * (1 + t) / (1 - t)
    return (a + 4) * mp.ncdf(-a) * mp.exp(a**2 / 2)


FITS = [
    Fit(
        "exp_tail",
        "exp(r) = 1 + r + r^2 P(r)",
        "r",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
        Shape(10, -0.3467, 0.3467),
        Shape(5, -0.347, 0.347),
    ),
    Fit(
        "log_tail",
        "2 atanh(u / 2) = u + u^3 P(z), where z = u^2",
        "z",
        atanh_tail,
        lambda z: z,
        Shape(7, 0, 0.1178),
        Shape(3, 0, 0.1178),
    ),
    Fit(
        "long_log_tail",
        "2 atanh(u / 2) = u + u^3 / 12 + u^5 P(z), where z = u^2",
        "z",
        lambda z: (atanh_tail(z) - mp.mpf(1) / 12) / z,
        lambda z: z**2,
        Shape(7, 0, 0.1178),
        Shape(3, 0, 0.1178),
    ),
    Fit(
        "sin_tail",
        "sin(r) = r + r^3 P(z), where z = r^2",
        "z",
        lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.sinc(mp.sqrt(z)),
        Shape(6, 0, 0.618),
        Shape(3, 0, 0.66),
    ),
    Fit(
        "cos_tail",
        "cos(r) = 1 + z P(z), where z = r^2",
        "z",
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.cos(mp.sqrt(z)),
        Shape(7, 0, 0.618),
        Shape(4, 0, 0.66),
    ),
    Fit(
        "atan_tail",
        "atan(t) = t + t^3 P(z), where z = t^2",
        "z",
        lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / mp.atan(mp.sqrt(z)),
        Shape(11, 0, 0.1716),
        Shape(5, 0, 0.1716),
    ),
    Fit(
        "erf_exponent",
        "erf(a) = 1 - exp(-a - a P(a))",
        "a",
        lambda a: -mp.log(mp.erfc(a)) / a - 1,
        # The floor keeps P close where erf has all but reached one.
        lambda a: a * max(mp.erfc(a), 1e-15) / mp.erf(a),
        Shape(24, 0, 6),
        Shape(9, 0, 4),
    ),
    Fit(
        "normal_tail",
        "Prob(X > a) = exp(-a^2 / 2) P(t) / (a + 4) for a normal X, where t = (a - 4) / (a + 4)",
        "t",
        scaled_normal_tail,
        lambda t: 1 / scaled_normal_tail(t),
        Shape(23, -1, 0.82),
        Shape(10, -1, 0.58),
    ),
]


def minimax(fit: Fit, shape: Shape, bits: int) -> tuple[list[Number], Number]:
    """Lawson's reweighted least squares. Returns the rounded coefficients and their error."""
    middle, radius = (shape.high + shape.low) / 2, (shape.high - shape.low) / 2
    xs = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * SAMPLES)) for i in range(SAMPLES)]
    targets = [fit.target(x) for x in xs]
    weights = [fit.weight(x) for x in xs]
    powers = [[x**k for x in xs] for k in range(2 * shape.terms - 1)]

    def solve(emphasis: list[Number], fixed: list[Number]) -> list[Number]:
        moments = [mp.fdot(emphasis, power) for power in powers]
        pulls = [e * t for e, t in zip(emphasis, targets, strict=True)]
        free = range(len(fixed), shape.terms)
        matrix = [[moments[i + j] for j in free] for i in free]
        right = [mp.fdot(pulls, powers[i]) - mp.fdot(fixed, moments[i:]) for i in free]
        return [*fixed, *mp.lu_solve(matrix, right)]

    def errors(coefficients: list[Number]) -> list[Number]:
        values = (mp.fdot(coefficients, row) for row in zip(*powers, strict=True))
        return [abs(w * (v - t)) for w, v, t in zip(weights, values, targets, strict=True)]

    emphasis = [w**2 for w in weights]
    for _ in range(REWEIGHTINGS):
        misses = errors(solve(emphasis, []))
        worst = max(misses)
        emphasis = [e * miss / worst for e, miss in zip(emphasis, misses, strict=True)]

    # One at a time, so that the later coefficients make up for the rounding of the earlier.
    rounded: list[Number] = []
    for k in range(shape.terms):
        rounded.append(mp.mpf(solve(emphasis, rounded)[k], prec=bits))
    return rounded, max(errors(rounded))


def function(fit: Fit) -> str:
    comments, bodies = [f"/// {fit.identity}."], []
    for kind, shape, bits in ("double", fit.double, DOUBLE_BITS), ("float", fit.single, FLOAT_BITS):
        coefficients, error = minimax(fit, shape, bits)
        literals = (
            repr(float(c)) if kind == "double" else f"{float(c):.8e}F" for c in coefficients
        )
        comments.append(
            f"/// In {kind}, to 2^{float(mp.log(error, 2)):.1f} on [{shape.low}, {shape.high}]."
        )
        storage = "LOCKSTEP_COEFFICIENTS" if kind == "double" else "constexpr"
        table = f"{storage} {kind} c[] = {{{', '.join(literals)}}};"
        bodies.append(f"{table} return polynomial({fit.variable}, c);")
    return "\n".join(
        [
            *comments,
            "template <class Real>",
            f"LOCKSTEP_INLINE Real {fit.name}(Real {fit.variable}) {{",
            f"if constexpr (is_double<Real>) {{ {bodies[0]} }} else {{ {bodies[1]} }}",
            "}\n",
        ]
    )


def main() -> None:
    mp.mp.prec = 400
    print("#pragma once\n")
    print("// Minimax polynomials P, written by scripts/fit_polynomials.py. Errors are relative.\n")
    print("#include <lockstep/flow/detail/math/polynomial.hpp>\n")
    print("namespace lockstep::detail::math {\n")
    for fit in FITS:
        print(function(fit))
    print("}  // namespace lockstep::detail::math")


if __name__ == "__main__":
    main()
