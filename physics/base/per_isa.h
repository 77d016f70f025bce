// Every file of kernels/wide is compiled once per instruction set, with LANES and ISA_SUFFIX set. A name that such
// files share goes through PER_ISA, so that the copies do not clash: PER_ISA(kernels) is kernels_avx2, and so on.
#pragma once

#define JOIN_SUFFIX(name, suffix) name##_##suffix
#define WITH_SUFFIX(name, suffix) JOIN_SUFFIX(name, suffix)
#define PER_ISA(name) WITH_SUFFIX(name, ISA_SUFFIX)
