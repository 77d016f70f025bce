// A hull's vertices and faces, from which its block is made again without a search for them.
#pragma once

#include "physics/base/fault.h"
#include "physics/base/stream.h"
#include "physics/shapes/hull.h"

void write_polyhedron(Writer *writer, const Hull *hull);

// Takes any bytes. It is degenerate, and sets the fault, unless they are a closed surface with a volume.
BuildResult read_polyhedron(Heap *heap, Reader *reader, Geometry **hull, Fault *fault);
