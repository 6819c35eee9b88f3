#pragma once

#include <lockstep/core/error.hpp>
#include <lockstep/core/version.hpp>
#include <lockstep/core/workspace.hpp>
#include <lockstep/dense/gemm.hpp>
#include <lockstep/flow/control.hpp>
#include <lockstep/flow/math.hpp>
#include <lockstep/flow/transform.hpp>
#include <lockstep/kernels/hllc.hpp>
#include <lockstep/kernels/limiters.hpp>
