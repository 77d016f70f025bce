/* Cairn, a multithreaded 3D rigid-body runtime. This header includes all the others but gltf.h; base.h states the rules
 * that every call follows. */
#ifndef CAIRN_CAIRN_H
#define CAIRN_CAIRN_H

#include <cairn/asset.h>
#include <cairn/base.h>
#include <cairn/body.h>
#include <cairn/character.h>
#include <cairn/debug.h>
#include <cairn/edit.h>
#include <cairn/effects.h>
#include <cairn/events.h>
#include <cairn/fracture.h>
#include <cairn/frame.h>
#include <cairn/jobs.h>
#include <cairn/joint.h>
#include <cairn/machine.h>
#include <cairn/query.h>
#include <cairn/ragdoll.h>
#include <cairn/record.h>
#include <cairn/shape.h>
#include <cairn/state.h>
#include <cairn/streaming.h>
#include <cairn/structure.h>
#include <cairn/trace.h>
#include <cairn/vehicle.h>
#include <cairn/world.h>

#endif
