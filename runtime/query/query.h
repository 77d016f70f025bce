// cairn_world_query() for another public call, whose name its errors then bear.
#pragma once

#include "runtime/api/checks.h"

cairn_status run_query(const Call *call, const cairn_query *query, cairn_hit *hits, uint32_t capacity, uint32_t *count);
