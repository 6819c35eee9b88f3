"""Runs the chemistry example, and compares what it prints with Cantera's own reactor."""

import re
import subprocess
import sys
from pathlib import Path

try:
    import cantera
except ImportError:
    print("Cantera is not installed")
    sys.exit(77)

# The example asks for 1e-8 in each step. Ignition amplifies errors, so delays get ten times that.
TOLERANCE = 1e-7


def reactor_of(gas):
    reactor = cantera.IdealGasConstPressureReactor(gas, clone=True)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol, network.max_steps = 1e-12, 1e-22, 1_000_000
    return reactor, network


def ignition(gas, mixture, temperature):
    gas.TPX = temperature, cantera.one_atm, mixture
    reactor, network = reactor_of(gas)
    time, delay = 0, 0
    while time < 1:
        interval, before = 1e-8 + time / 100, reactor.T
        network.advance(time + interval)
        if delay == 0 and temperature + 400 <= reactor.T:
            delay = time + interval * (temperature + 400 - before) / (reactor.T - before)
        time += interval
    return [delay, reactor.T]


def front(gas, mixture):
    gas.TPX = 1200, cantera.one_atm, mixture
    fresh = gas.Y.copy()
    burnt, network = reactor_of(gas)
    network.advance(1)
    numbers = []
    for share in (0.1 * tenths for tenths in range(11)):
        temperature = 300 + share * (burnt.T - 300)
        fractions = fresh + share * (burnt.phase.Y - fresh)
        gas.TPY = temperature, cantera.one_atm, fractions
        reactor, network = reactor_of(gas)
        network.advance(1e-4)
        numbers += [temperature, reactor.T]
    return numbers


def check(program, name, mixture):
    path = Path(cantera.__file__).parent / "data" / name
    printed = subprocess.run(
        [program, path, mixture], check=True, text=True, stdout=subprocess.PIPE
    )
    got = [float(number) for number in re.findall(r"\d+\.\d+(?:e[-+]\d+)?", printed.stdout)]
    gas = cantera.Solution(path)
    expected = [x for start in (1100, 1300, 1500, 1700) for x in ignition(gas, mixture, start)]
    expected += front(gas, mixture)
    errors = [abs(ours / theirs - 1) for ours, theirs in zip(got, expected, strict=True)]
    print(f"{name}: the worst of {len(errors)} numbers is off by {max(errors):.1e}")
    assert max(errors) <= TOLERANCE, (printed.stdout, expected)


def check_refusal(program, arguments, words):
    refused = subprocess.run([program, *arguments], check=False, text=True, stderr=subprocess.PIPE)
    assert refused.returncode == 1 and words in refused.stderr, refused.stderr


if __name__ == "__main__":
    example = sys.argv[1]
    check(example, "h2o2.yaml", "H2:2,O2:1,N2:3.76")
    check(example, "gri30.yaml", "CH4:1,O2:2,N2:7.52")
    data = Path(cantera.__file__).parent / "data"
    check_refusal(example, [data / "airNASA9.yaml", "O2:1"], "species N2: only the model NASA7")
    check_refusal(example, [data / "h2o2.yaml", "CH4:1"], "there is no species CH4")
    check_refusal(example, [data / "absent.yaml", "H2:1"], "absent.yaml")
