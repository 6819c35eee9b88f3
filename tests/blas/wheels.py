"""NumPy's and SciPy's wheels from PyPI, with the drop-in library preloaded."""

import os
import subprocess
import sys

try:
    import pytest
    import scipy
    import threadpoolctl  # noqa: F401
except ImportError as missing:
    print(f"Skipped: {missing}")
    sys.exit(77)

PRELUDE = """
import numpy as np, scipy.linalg as sl
from threadpoolctl import threadpool_limits
a = np.random.default_rng(1).standard_normal((90, 70))
s = np.einsum("ki,kj->ij", a, a)
"""


def log_of(statement):
    """What the library logs while the statement runs."""
    command = [sys.executable, "-c", PRELUDE + statement]
    environment = {**os.environ, "LOCKSTEP_BLAS_LOG": "1"}
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True
    ).stderr


log = log_of("""
assert np.allclose(a.T @ a, s)
for module in np.linalg, sl:
    q, r = module.qr(a)
    assert np.allclose(q @ r, a)
    assert np.allclose(module.solve(s[::-1], s[::-1]), np.eye(70))
assert np.allclose(np.linalg.cholesky(s), sl.cholesky(s).T)
""")
print(log)
of_numpy = ["cblas_dsyrk64_", "dgeqrf_64", "dorgqr_64", "dgesv_64", "dpotrf_64"]
for name in [*of_numpy, "dgeqrf", "dorgqr", "dgetrf", "dgetrs", "dpotrf"]:
    assert f"lockstep: scipy_{name} " in log, f"no call has reached scipy_{name}"

for api in "'blas'", "None":
    log = log_of(f"with threadpool_limits(1, {api}): a.T @ a\na.T @ a")
    threads = [word for word in log.split() if word.startswith("threads=")]
    most = min(2, len(os.sched_getaffinity(0)))
    assert threads[-2:] == ["threads=1", f"threads={most}"], log

tests = os.path.join(scipy.__path__[0], "linalg")
sys.exit(pytest.main(["-q", "-m", "not slow", "-p", "no:cacheprovider", tests]))
