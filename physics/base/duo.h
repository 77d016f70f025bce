// Two doubles in one register. Each lane rounds as a lone double does, so the bits are those of plain code.
#pragma once

typedef double Duo __attribute__((vector_size(16)));
