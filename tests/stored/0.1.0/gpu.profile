lockstep-profile 1
processor nvidia-h100-80gb-hbm3
# engine, type, path, and the seconds for one unit of each term
cuda-fma c 128x64 calls 2.245e-06 meetings 4.142e-06 tiles 3.549e-06 steps 2.5e-07 products 1.808e-12 reads 1.211e-11 writes 2.785e-10
cuda-fma c 16x16 calls 2.057e-06 meetings 2.767e-06 tiles 1.723e-06 steps 5.885e-09 products 8.911e-12 reads 2.699e-11 writes 2.865e-10 far_bytes 7.224e-14
cuda-fma c 64x16 calls 2.203e-06 meetings 2.844e-06 tiles 1.832e-06 steps 7.341e-09 products 6.568e-12 reads 1.115e-11 writes 2.286e-10 far_bytes 1.481e-13
cuda-fma c update calls 3.48e-06 far_bytes 2.596e-13
cuda-fma c vector calls 2.351e-06 meetings 4.163e-06 steps 2.688e-09 far_bytes 3.254e-13
cuda-fma d 64x64 calls 1.624e-06 meetings 2.899e-06 tiles 2.384e-06 steps 1.07e-08 products 1.208e-11 writes 9.848e-11 far_bytes 1.271e-13
cuda-fma d update calls 4.281e-06 far_bytes 2.073e-13
cuda-fma d vector calls 3.193e-06 meetings 4.933e-06 steps 1.281e-09 far_bytes 3.273e-13
cuda-fma s 128x16 calls 4.046e-06 meetings 2.649e-06 steps 4.598e-09 products 7.516e-12 reads 1.063e-11 writes 2.086e-10 far_bytes 1.881e-13
cuda-fma s 128x64 calls 4.875e-06 meetings 2.871e-06 tiles 1.156e-07 steps 7.287e-09 products 5.309e-12 writes 1.647e-10 far_bytes 5.715e-14
cuda-fma s 32x16 calls 4.289e-06 meetings 2.575e-06 steps 6.201e-09 products 9.31e-12 reads 7.57e-12 writes 1.709e-10 far_bytes 1.8e-13
cuda-fma s 64x64 calls 3.866e-06 meetings 3.183e-06 steps 6.076e-09 products 6.269e-12 writes 1.483e-10 far_bytes 8.23e-14
cuda-fma s update calls 3.616e-06 far_bytes 3.315e-13
cuda-fma s vector calls 3.387e-06 meetings 2.534e-06 steps 1.83e-09 far_bytes 3.154e-13
cuda-fma z 32x32 calls 3.112e-06 meetings 2.388e-06 tiles 9.219e-07 steps 1.117e-08 products 1.232e-11 reads 1.229e-10 writes 4.98e-11 far_bytes 1.737e-13
cuda-fma z update calls 3.524e-06 far_bytes 2.068e-13
cuda-fma z vector calls 3.008e-06 meetings 1.383e-05 steps 2.811e-09 far_bytes 3.258e-13
cuda-tensor d 128x128 calls 2.048e-06 meetings 4.052e-06 tiles 2.924e-06 steps 6.534e-08 products 3.441e-13 reads 4.487e-12 writes 1.649e-10 far_bytes 1.725e-13
cuda-tensor d 128x64 calls 2.285e-06 meetings 3.168e-06 tiles 2.641e-06 steps 7.424e-09 products 4.004e-12 reads 7.059e-12 writes 1.017e-10 far_bytes 2.267e-13
cuda-tensor d 16x16 calls 3.661e-06 meetings 1.817e-06 tiles 5.68e-07 steps 1.962e-09 products 1.006e-11 reads 4.033e-11 far_bytes 1.716e-13
cuda-tensor d 64x16 calls 2.344e-06 meetings 2.284e-06 tiles 1.381e-06 products 9.763e-12 reads 1.201e-11 far_bytes 2.31e-13
cuda-tensor d 64x32 calls 2.153e-06 meetings 2.433e-06 tiles 1.808e-06 products 6.451e-12 reads 5.312e-12 writes 6.239e-11 far_bytes 2.105e-13
cuda-tensor d 64x64 calls 1.522e-06 meetings 3.075e-06 tiles 2.603e-06 steps 7e-09 products 4.264e-12 reads 3.979e-12 writes 7.781e-11 far_bytes 2.094e-13
cuda-tensor d update calls 4.081e-06 far_bytes 1.975e-13
cuda-tensor d vector calls 2.985e-06 meetings 5.059e-06 steps 1.423e-09 far_bytes 3.27e-13
cuda-tensor z 16x16 calls 2.652e-06 meetings 2.281e-06 tiles 1.267e-06 steps 5.843e-09 products 4.612e-12 reads 9.122e-11 writes 7.46e-11 far_bytes 1.732e-13
cuda-tensor z 32x64 calls 2.524e-06 meetings 2.788e-06 tiles 1.923e-06 steps 1.61e-08 products 3.306e-12 reads 2.373e-11 writes 2.467e-10 far_bytes 1.55e-13
cuda-tensor z 64x32 calls 2.475e-06 meetings 2.723e-06 tiles 1.954e-06 steps 1.977e-08 products 3.29e-12 reads 1.969e-11 writes 2.766e-10 far_bytes 1.384e-13
cuda-tensor z 64x8 calls 2.436e-06 meetings 2.428e-06 tiles 1.323e-06 steps 3.262e-09 products 5.816e-12 reads 8.556e-11 far_bytes 1.574e-13
cuda-tensor z update calls 3.565e-06 far_bytes 2.058e-13
cuda-tensor z vector calls 3.107e-06 meetings 1.247e-05 steps 2.548e-09 far_bytes 3.074e-13
end
