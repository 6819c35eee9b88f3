lockstep-profile 1
processor intel-r-xeon-r-processor
# engine, type, path, and the seconds for one unit of each term
cpu-avx2 c direct calls 2.895e-08 meetings 1.525e-06 steps 1.443e-09 products 6.161e-11 reads 1.385e-11 writes 6.579e-10 far_bytes 3.598e-12
cpu-avx2 c dot calls 9.186e-08 meetings 9.969e-07 tiles 2.114e-10 steps 4.643e-11 products 2.25e-12 reads 1.98e-10 writes 2.513e-13 far_bytes 1.193e-11
cpu-avx2 c pack-a meetings 1.555e-06 tiles 3.635e-09 steps 2.216e-09 products 3.17e-11 reads 1.228e-10 writes 6.508e-10
cpu-avx2 c pack-both calls 6.857e-07 meetings 2.097e-06 tiles 1.253e-08 steps 2.163e-09 products 5.226e-11 reads 2.396e-10 writes 1.731e-10 far_bytes 6.291e-12
cpu-avx2 c shared calls 4.21e-07 meetings 1.98e-05 tiles 1.964e-09 steps 1.536e-09 products 5.891e-11 reads 3.345e-10 writes 1.797e-10 far_bytes 1.235e-11
cpu-avx2 c stream calls 8.321e-08 meetings 1.188e-06 tiles 3.528e-10 steps 1.814e-10 products 6.624e-11 reads 1.445e-10 writes 2.513e-13 far_bytes 1.428e-11
cpu-avx2 c update calls 1.664e-07 meetings 1.664e-06 reads 3.328e-10 writes 4.993e-10 far_bytes 9.985e-12
cpu-avx2 d direct calls 8.699e-08 meetings 7.947e-08 tiles 2.051e-09 steps 1.234e-09 products 3.777e-11 reads 9.228e-11 writes 1.709e-10 far_bytes 1.632e-11
cpu-avx2 d dot calls 9.433e-08 meetings 1.024e-06 tiles 2.17e-10 steps 4.768e-11 products 1.155e-12 reads 2.034e-10 writes 2.581e-13 far_bytes 1.225e-11
cpu-avx2 d pack-a meetings 1.465e-06 steps 2.893e-09 reads 2.799e-11 writes 8.891e-10
cpu-avx2 d pack-both calls 7.041e-07 meetings 2.153e-06 tiles 1.287e-08 steps 2.222e-09 products 2.683e-11 reads 2.461e-10 writes 1.777e-10 far_bytes 6.46e-12
cpu-avx2 d shared calls 4.324e-07 meetings 2.034e-05 tiles 2.017e-09 steps 1.577e-09 products 3.025e-11 reads 3.435e-10 writes 1.846e-10 far_bytes 1.268e-11
cpu-avx2 d stream calls 8.545e-08 meetings 1.22e-06 tiles 3.623e-10 steps 1.863e-10 products 3.401e-11 reads 1.483e-10 writes 2.581e-13 far_bytes 1.466e-11
cpu-avx2 d update calls 1.709e-07 meetings 1.709e-06 reads 3.418e-10 writes 5.127e-10 far_bytes 1.025e-11
cpu-avx2 s direct calls 1.322e-08 meetings 2.046e-06 tiles 5.646e-09 steps 7.719e-10 products 2.099e-11 reads 4.139e-11 writes 7.726e-11
cpu-avx2 s dot calls 8.628e-08 meetings 9.363e-07 tiles 1.985e-10 steps 4.361e-11 products 5.283e-13 reads 9.301e-11 writes 1.18e-13 far_bytes 1.121e-11
cpu-avx2 s pack-a calls 2.577e-06 meetings 1.06e-06 tiles 1.876e-08 steps 3.021e-09 reads 7.184e-11 writes 1.727e-10 far_bytes 4.176e-12
cpu-avx2 s pack-both calls 6.44e-07 meetings 1.97e-06 tiles 1.177e-08 steps 2.032e-09 products 1.227e-11 reads 1.125e-10 writes 8.128e-11 far_bytes 5.909e-12
cpu-avx2 s shared calls 3.955e-07 meetings 1.86e-05 tiles 1.844e-09 steps 1.443e-09 products 1.383e-11 reads 1.571e-10 writes 8.441e-11 far_bytes 1.16e-11
cpu-avx2 s stream calls 7.816e-08 meetings 1.116e-06 tiles 3.314e-10 steps 1.704e-10 products 1.555e-11 reads 6.784e-11 writes 1.18e-13 far_bytes 1.341e-11
cpu-avx2 s update calls 1.563e-07 meetings 1.563e-06 reads 1.563e-10 writes 2.345e-10 far_bytes 9.379e-12
cpu-avx2 z direct meetings 1.255e-06 steps 1.268e-09 products 8.286e-11 reads 1.545e-10 writes 2.002e-09 far_bytes 8.58e-13
cpu-avx2 z dot calls 8.597e-08 meetings 9.329e-07 tiles 1.978e-10 steps 4.345e-11 products 4.211e-12 reads 3.707e-10 writes 4.704e-13 far_bytes 1.117e-11
cpu-avx2 z pack-a meetings 1.373e-06 tiles 8.434e-09 steps 1.849e-09 products 9.881e-11 reads 1.421e-10 writes 7.021e-10 far_bytes 1.918e-12
cpu-avx2 z pack-both meetings 1.111e-06 tiles 4.419e-09 steps 1.94e-09 products 1.02e-10 reads 4.491e-10 writes 1.162e-09
cpu-avx2 z shared calls 3.94e-07 meetings 1.853e-05 tiles 1.838e-09 steps 1.438e-09 products 1.103e-10 reads 6.261e-10 writes 3.364e-10 far_bytes 1.156e-11
cpu-avx2 z stream calls 7.787e-08 meetings 1.112e-06 tiles 3.302e-10 steps 1.698e-10 products 1.24e-10 reads 2.704e-10 writes 4.704e-13 far_bytes 1.336e-11
cpu-avx2 z update calls 1.557e-07 meetings 1.557e-06 reads 6.23e-10 writes 9.345e-10 far_bytes 9.345e-12
cpu-avx512 c direct calls 2.321e-08 meetings 1.792e-06 tiles 2.242e-08 steps 3.283e-09 products 2.632e-11 reads 2.048e-11 writes 6.874e-11
cpu-avx512 c dot calls 9.42e-08 meetings 1.245e-06 tiles 2.242e-08 steps 2.172e-10 products 7.051e-11 reads 5.034e-11 writes 5.119e-13 far_bytes 5.147e-12
cpu-avx512 c pack-a meetings 1.916e-06 tiles 4.007e-08 steps 1.991e-09 products 4.334e-11 reads 2.135e-10 writes 9.42e-12
cpu-avx512 c pack-both meetings 1.7e-06 tiles 2.539e-08 steps 3.721e-09 products 2.429e-11 reads 3.599e-10 writes 1.762e-10 far_bytes 1.883e-12
cpu-avx512 c shared calls 7.051e-08 meetings 4.132e-06 tiles 5.471e-10 steps 1.833e-09 products 3.864e-11 reads 5.147e-10 writes 2.51e-10 far_bytes 2.905e-12
cpu-avx512 c stream calls 7.051e-08 meetings 1.791e-06 tiles 5.471e-10 steps 3.046e-09 products 3.977e-11 reads 6.952e-11 writes 5.119e-13 far_bytes 5.937e-12
cpu-avx512 c update calls 1.41e-07 meetings 1.41e-06 reads 2.82e-10 writes 4.23e-10 far_bytes 8.461e-12
cpu-avx512 d direct calls 6.966e-08 meetings 1.821e-06 tiles 5.052e-10 steps 1.775e-09 products 2.999e-11 writes 2.236e-10 far_bytes 1.485e-12
cpu-avx512 d dot calls 9.587e-08 meetings 1.267e-06 tiles 2.282e-08 steps 2.21e-10 products 3.588e-11 reads 5.124e-11 writes 5.21e-13 far_bytes 5.238e-12
cpu-avx512 d pack-a calls 1.615e-08 meetings 1.875e-06 tiles 9.2e-09 steps 4.955e-09 products 7.981e-12 reads 6.973e-11 writes 3.634e-10 far_bytes 7.829e-14
cpu-avx512 d pack-both meetings 1.638e-06 tiles 7.48e-08 steps 4.566e-09 products 1.188e-11 reads 2.586e-10 far_bytes 2.248e-12
cpu-avx512 d shared calls 7.176e-08 meetings 4.205e-06 tiles 5.569e-10 steps 1.866e-09 products 1.966e-11 reads 5.238e-10 writes 2.555e-10 far_bytes 2.957e-12
cpu-avx512 d stream calls 7.176e-08 meetings 1.823e-06 tiles 5.569e-10 steps 3.1e-09 products 2.024e-11 reads 7.076e-11 writes 5.21e-13 far_bytes 6.042e-12
cpu-avx512 d update calls 1.435e-07 meetings 1.435e-06 reads 2.87e-10 writes 4.306e-10 far_bytes 8.611e-12
cpu-avx512 s direct calls 7.706e-08 meetings 5.233e-06 tiles 1.593e-09 steps 1.1e-09 products 1.648e-11 writes 1.072e-10
cpu-avx512 s dot calls 9.833e-08 meetings 1.3e-06 tiles 2.341e-08 steps 2.267e-10 products 1.84e-11 reads 2.628e-11 writes 2.672e-13 far_bytes 5.373e-12
cpu-avx512 s pack-a meetings 1.054e-06 tiles 4.176e-09 steps 2.949e-09 products 7.485e-12 reads 1.523e-10 writes 4.75e-10 far_bytes 2.469e-12
cpu-avx512 s pack-both meetings 2.365e-06 tiles 1.012e-08 steps 4.854e-09 products 3.971e-12 reads 1.017e-10 writes 4.336e-10
cpu-avx512 s shared calls 7.36e-08 meetings 4.313e-06 tiles 5.712e-10 steps 1.914e-09 products 1.008e-11 reads 2.687e-10 writes 1.31e-10 far_bytes 3.032e-12
cpu-avx512 s stream calls 7.36e-08 meetings 1.87e-06 tiles 5.712e-10 steps 3.18e-09 products 1.038e-11 reads 3.629e-11 writes 2.672e-13 far_bytes 6.197e-12
cpu-avx512 s update calls 1.472e-07 meetings 1.472e-06 reads 1.472e-10 writes 2.208e-10 far_bytes 8.832e-12
cpu-avx512 z direct meetings 2.14e-06 steps 1.638e-09 products 5.406e-11 reads 1.155e-10 writes 1.664e-09 far_bytes 8.288e-13
cpu-avx512 z dot calls 9.445e-08 meetings 1.249e-06 tiles 2.248e-08 steps 2.178e-10 products 1.414e-10 reads 1.01e-10 writes 1.027e-12 far_bytes 5.161e-12
cpu-avx512 z pack-a meetings 2.018e-06 steps 9.783e-10 products 1.196e-10 reads 1.773e-10 writes 1.132e-09
cpu-avx512 z pack-both calls 2.036e-06 meetings 1.585e-06 steps 4.462e-09 products 5.623e-11 reads 2.066e-10 writes 1.208e-09 far_bytes 7.148e-14
cpu-avx512 z shared calls 7.07e-08 meetings 4.143e-06 tiles 5.486e-10 steps 1.838e-09 products 7.749e-11 reads 1.032e-09 writes 5.034e-10 far_bytes 2.913e-12
cpu-avx512 z stream calls 7.07e-08 meetings 1.796e-06 tiles 5.486e-10 steps 3.054e-09 products 7.975e-11 reads 1.394e-10 writes 1.027e-12 far_bytes 5.953e-12
cpu-avx512 z update calls 1.414e-07 meetings 1.414e-06 reads 5.656e-10 writes 8.484e-10 far_bytes 8.484e-12
cpu-baseline c direct meetings 1.259e-06 tiles 1.735e-09 steps 2.017e-10 products 4.671e-10 reads 2.103e-11 writes 1.288e-09
cpu-baseline c dot calls 1.204e-07 meetings 1.307e-06 tiles 2.771e-10 steps 6.088e-11 products 5.9e-12 reads 2.596e-10 writes 3.295e-13 far_bytes 1.564e-11
cpu-baseline c pack-a meetings 1.34e-06 tiles 7.911e-09 steps 1.044e-09 products 3.043e-10 reads 2.8e-10 writes 1.074e-09 far_bytes 3.599e-12
cpu-baseline c pack-both meetings 2.095e-06 tiles 8.445e-09 steps 1.64e-09 products 2.509e-10 reads 1.64e-10 writes 7.258e-10 far_bytes 5.388e-12
cpu-baseline c shared calls 5.52e-07 meetings 2.596e-05 tiles 2.575e-09 steps 2.014e-09 products 1.545e-10 reads 4.386e-10 writes 2.356e-10 far_bytes 1.619e-11
cpu-baseline c stream calls 1.091e-07 meetings 1.558e-06 tiles 4.626e-10 steps 2.378e-10 products 1.737e-10 reads 1.894e-10 writes 3.295e-13 far_bytes 1.872e-11
cpu-baseline c update calls 2.182e-07 meetings 2.182e-06 reads 4.364e-10 writes 6.546e-10 far_bytes 1.309e-11
cpu-baseline d direct calls 1.257e-07 meetings 1.149e-07 tiles 2.965e-09 steps 1.784e-09 products 1.092e-10 reads 1.334e-10 writes 2.47e-10 far_bytes 2.359e-11
cpu-baseline d dot calls 1.364e-07 meetings 1.48e-06 tiles 3.137e-10 steps 6.893e-11 products 3.34e-12 reads 2.94e-10 writes 3.73e-13 far_bytes 1.771e-11
cpu-baseline d pack-a meetings 1.492e-06 tiles 1.006e-10 steps 3.528e-09 reads 1.467e-10 writes 1.732e-09 far_bytes 4.995e-12
cpu-baseline d pack-both calls 1.018e-06 meetings 3.113e-06 tiles 1.86e-08 steps 3.212e-09 products 7.757e-11 reads 3.557e-10 writes 2.569e-10 far_bytes 9.338e-12
cpu-baseline d shared calls 6.25e-07 meetings 2.94e-05 tiles 2.915e-09 steps 2.28e-09 products 8.745e-11 reads 4.966e-10 writes 2.668e-10 far_bytes 1.833e-11
cpu-baseline d stream calls 1.235e-07 meetings 1.764e-06 tiles 5.237e-10 steps 2.693e-10 products 9.832e-11 reads 2.144e-10 writes 3.73e-13 far_bytes 2.12e-11
cpu-baseline d update calls 2.47e-07 meetings 2.47e-06 reads 4.941e-10 writes 7.411e-10 far_bytes 1.482e-11
cpu-baseline s direct calls 1.134e-07 meetings 1.036e-07 tiles 2.673e-09 steps 1.609e-09 products 4.924e-11 reads 6.015e-11 writes 1.114e-10 far_bytes 2.128e-11
cpu-baseline s dot calls 1.23e-07 meetings 1.335e-06 tiles 2.829e-10 steps 6.216e-11 products 1.506e-12 reads 1.326e-10 writes 1.682e-13 far_bytes 1.597e-11
cpu-baseline s pack-a calls 3.008e-07 meetings 3.52e-07 tiles 1.733e-09 steps 3.765e-09 products 1.782e-11 reads 3.342e-11 writes 1.114e-10 far_bytes 2.13e-11
cpu-baseline s pack-both calls 9.179e-07 meetings 2.807e-06 tiles 1.678e-08 steps 2.896e-09 products 3.498e-11 reads 1.604e-10 writes 1.159e-10 far_bytes 8.421e-12
cpu-baseline s shared calls 5.637e-07 meetings 2.651e-05 tiles 2.629e-09 steps 2.056e-09 products 3.943e-11 reads 2.239e-10 writes 1.203e-10 far_bytes 1.653e-11
cpu-baseline s stream calls 1.114e-07 meetings 1.591e-06 tiles 4.723e-10 steps 2.428e-10 products 4.434e-11 reads 9.669e-11 writes 1.682e-13 far_bytes 1.912e-11
cpu-baseline s update calls 2.228e-07 meetings 2.228e-06 reads 2.228e-10 writes 3.342e-10 far_bytes 1.337e-11
cpu-baseline z direct calls 1.101e-07 meetings 1.005e-07 tiles 2.595e-09 steps 1.561e-09 products 3.823e-10 reads 2.335e-10 writes 4.324e-10 far_bytes 2.065e-11
cpu-baseline z dot calls 1.194e-07 meetings 1.295e-06 tiles 2.746e-10 steps 6.033e-11 products 1.169e-11 reads 5.146e-10 writes 6.53e-13 far_bytes 1.55e-11
cpu-baseline z pack-a calls 3.169e-06 meetings 7.459e-07 tiles 2.633e-09 steps 3.26e-09 products 8.787e-11 reads 4.83e-10 writes 2.465e-09
cpu-baseline z pack-both meetings 1.477e-06 tiles 1.044e-08 steps 2.419e-09 products 3.238e-10 reads 4.702e-10 writes 6.448e-10
cpu-baseline z shared calls 5.47e-07 meetings 2.573e-05 tiles 2.551e-09 steps 1.996e-09 products 3.062e-10 reads 8.692e-10 writes 4.67e-10 far_bytes 1.604e-11
cpu-baseline z stream calls 1.081e-07 meetings 1.544e-06 tiles 4.584e-10 steps 2.357e-10 products 3.442e-10 reads 3.754e-10 writes 6.53e-13 far_bytes 1.855e-11
cpu-baseline z update calls 2.162e-07 meetings 2.162e-06 reads 8.649e-10 writes 1.297e-09 far_bytes 1.297e-11
end
