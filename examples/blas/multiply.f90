! A product through the BLAS, printed row by row.
program multiply
  implicit none
  external :: dgemm
  double precision :: a(2, 3), b(3, 2), c(2, 2)

  a = reshape([1, 2, 3, 4, 5, 6], shape(a), order=[2, 1])
  b = reshape([7, 8, 9, 10, 11, 12], shape(b), order=[2, 1])
  call dgemm('N', 'N', 2, 2, 3, 1d0, a, 2, b, 3, 0d0, c, 2)
  print '(*(i0, :, 1x))', nint(transpose(c))
end program multiply
