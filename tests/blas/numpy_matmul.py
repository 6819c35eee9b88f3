"""NumPy's matmul, with the drop-in library preloaded and logging."""

import os
import tempfile
import warnings

import numpy as np

warnings.simplefilter("error")
random = np.random.default_rng(1)
with tempfile.TemporaryFile("w+") as log:
    stderr = os.dup(2)
    os.dup2(log.fileno(), 2)
    try:
        for kind in (np.float32, np.float64, np.complex64, np.complex128):
            a, b = (random.integers(-9, 10, shape) for shape in ((130, 70), (90, 70)))
            unit = 1j if np.issubdtype(kind, np.complexfloating) else 1
            # NumPy multiplies integers without a BLAS.
            assert np.array_equal((a * unit).astype(kind) @ b.astype(kind).T, (a @ b.T) * unit)
    finally:
        os.dup2(stderr, 2)
    log.seek(0)
    calls = log.read()

print(calls)
for letter in "sdcz":
    assert f"cblas_{letter}gemm" in calls, f"NumPy did not call the library's {letter}gemm"
