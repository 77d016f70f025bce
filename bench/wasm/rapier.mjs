// Rapier's side of the comparison, from its npm package with SIMD.
import { GRAVITY, STEP_SECONDS, requirePeer } from "./engine.mjs";

/** @import { Engine } from "./engine.mjs" */

/** @returns {Promise<Engine>} */
export async function openRapier() {
    /** @type {typeof import("../../tests/node_modules/@dimforge/rapier3d-simd-compat/dist/rapier.js")} */
    const rapier = requirePeer("@dimforge/rapier3d-simd-compat");
    await rapier.init();
    return {
        name: "rapier",
        create(boxes) {
            const world = new rapier.World({ x: 0, y: GRAVITY, z: 0 });
            world.timestep = STEP_SECONDS;
            const bodies = boxes.map(({ position, half, mass, friction }) => {
                const kind = mass ? rapier.RigidBodyDesc.dynamic() : rapier.RigidBodyDesc.fixed();
                const body = world.createRigidBody(kind.setTranslation(...position).setCanSleep(false));
                world.createCollider(rapier.ColliderDesc.cuboid(...half).setMass(mass).setFriction(friction), body);
                return body;
            });
            return {
                step: () => world.step(),
                position(index) {
                    const { x, y, z } = bodies[index].translation();
                    return [x, y, z];
                },
                destroy: () => world.free(),
            };
        },
    };
}
