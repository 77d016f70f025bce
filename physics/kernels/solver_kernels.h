// The solver's passes over bodies and constraints.
#pragma once

typedef struct SolverKernels SolverKernels;
