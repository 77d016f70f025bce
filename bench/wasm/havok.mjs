// Havok's side of the comparison, from the npm package that Babylon.js uses.
import { readFileSync } from "node:fs";
import { GRAVITY, STEP_SECONDS, requirePeer } from "./engine.mjs";

/** @import { Box, Engine, Vector } from "./engine.mjs" */
/** @import { HavokPhysicsWithBindings, HP_ShapeId } from "../../tests/node_modules/@babylonjs/havok/HavokPhysics.js" */

/** @type {[number, number, number, number]} */
const UPRIGHT = [0, 0, 0, 1];

/**
 * @param {HavokPhysicsWithBindings} havok
 * @param {Box} box
 */
function createShape(havok, { half: [x, y, z], friction }) {
    const [, shape] = havok.HP_Shape_CreateBox([0, 0, 0], UPRIGHT, [2 * x, 2 * y, 2 * z]);
    const mean = havok.MaterialCombine.ARITHMETIC_MEAN;
    havok.HP_Shape_SetMaterial(shape, [friction, friction, 0, mean, mean]);
    return shape;
}

/**
 * @param {HavokPhysicsWithBindings} havok
 * @param {HP_ShapeId} shape
 * @param {Box} box
 */
function createBody(havok, shape, { position, mass }) {
    const [, body] = havok.HP_Body_Create();
    havok.HP_Body_SetShape(body, shape);
    havok.HP_Body_SetQTransform(body, [position, UPRIGHT]);
    havok.HP_Body_SetMotionType(body, mass ? havok.MotionType.DYNAMIC : havok.MotionType.STATIC);
    if (mass) {
        const [, [center, , inertiaPerKilogram, axes]] = havok.HP_Shape_BuildMassProperties(shape);
        havok.HP_Body_SetMassProperties(body, [center, mass, inertiaPerKilogram, axes]);
        havok.HP_Body_SetLinearDamping(body, 0);
        havok.HP_Body_SetAngularDamping(body, 0);
    }
    return body;
}

/** @returns {Promise<Engine>} */
export async function openHavok() {
    const wasmBinary = readFileSync(requirePeer.resolve("@babylonjs/havok/lib/umd/HavokPhysics.wasm"));
    /** @type {HavokPhysicsWithBindings} */
    const havok = await requirePeer("@babylonjs/havok")({ wasmBinary });
    return {
        name: "havok",
        create(boxes) {
            const [, world] = havok.HP_World_Create();
            havok.HP_World_SetGravity(world, [0, GRAVITY, 0]);
            /** @type {Map<string, HP_ShapeId>} */
            const shapes = new Map();
            const bodies = boxes.map((box) => {
                const shape = shapes.get(String(box.half)) ?? createShape(havok, box);
                shapes.set(String(box.half), shape);
                const body = createBody(havok, shape, box);
                if (havok.HP_World_AddBody(world, body, false) !== havok.Result.RESULT_OK)
                    throw new Error("Havok has no room for the scene");
                if (box.mass) havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
                return body;
            });
            return {
                step: () => havok.HP_World_Step(world, STEP_SECONDS),
                position: (index) => /** @type {Vector} */ (havok.HP_Body_GetPosition(bodies[index])[1]),
                destroy() {
                    for (const body of bodies) {
                        havok.HP_World_RemoveBody(world, body);
                        havok.HP_Body_Release(body);
                    }
                    for (const shape of shapes.values()) havok.HP_Shape_Release(shape);
                    havok.HP_World_Release(world);
                },
            };
        },
    };
}
