// The field lists of structures, for the tables in fields.c.
#pragma once

#include "physics/base/layout.h"

extern const Layout structure_layout, chunk_layout, bond_layout, piece_layout;
extern const Layout bond_event_layout, piece_event_layout, event_chunk_layout;
