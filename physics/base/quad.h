// Four floats in one register: the unit in which records are loaded and transposed into lanes.
#pragma once

typedef float Quad __attribute__((vector_size(16), may_alias));
