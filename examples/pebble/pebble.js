// A JavaScript face for pebble.wasm (the float module). It mirrors the definitions in pebble.h, field for field.

/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, angle: number}} Pose */
/**
 * @typedef {object} ShapeDef
 * @property {Point[]} [points] None for a circle, two for a segment, or a counter-clockwise polygon.
 * @property {number} [radius]
 * @property {number} [staticFriction]
 * @property {number} [kineticFriction]
 * @property {number} [restitution]
 * @property {number} [weight]
 * @property {number} [layers]
 * @property {number} [ignores]
 * @property {boolean} [oneWay]
 */
/**
 * @typedef {object} JointDef
 * @property {Point} [anchorA]
 * @property {Point} [anchorB]
 * @property {number} [minAngle]
 * @property {number} [maxAngle]
 * @property {number} [length]
 * @property {number} [frequency]
 * @property {number} [damping]
 * @property {number} [weight]
 */

export const PARTICLE = 0;
export const JointType = { ROD: 0, ROPE: 1, SPRING: 2, HINGE: 3, WELD: 4 };

const STATUS_NAMES = ["OK", "BAD_MEMORY", "FULL", "BAD_INDEX", "OUT_OF_RANGE", "CONCAVE", "UNSTABLE_SPRING",
    "SATURATED", "CONTACTS_FULL", "BUSY"];
// The module keeps its first 8,192 bytes. Arguments and results pass through the scratch space after them.
const SCRATCH = 8192, SCRATCH_BYTES = 1024, WORLD = SCRATCH + SCRATCH_BYTES, PAGE = 65536;

/** @param {number} result @param {string} call */
function checked(result, call) {
    if (result < 0) throw new Error(`${call}: PEBBLE_${STATUS_NAMES[-result]}`);
    return result;
}

/** @param {number} halfWidth @param {number} halfHeight @returns {Point[]} */
export function box(halfWidth, halfHeight) {
    return [[-halfWidth, -halfHeight], [halfWidth, -halfHeight], [halfWidth, halfHeight], [-halfWidth, halfHeight]];
}

export class World {
    #api;
    #ints;
    #floats;

    /**
     * Each world has an instance of the module to itself.
     * @param {WebAssembly.Module} module
     * @param {{bodies?: number, joints?: number, rate?: number, gravity?: Point, drag?: number}} [def]
     */
    constructor(module, { bodies = 256, joints = 64, rate = 60, gravity = [0, -9.81], drag = 0 } = {}) {
        const { memory, ...api } = new WebAssembly.Instance(module).exports;
        if (!(memory instanceof WebAssembly.Memory) || !api.pebble_init) throw new Error("This is not pebble.wasm");
        const shapes = 255, points = 1024;
        const bytes = 768 + (32 + 576) * bodies + 48 * shapes + 16 * points + 200 * joints;
        memory.grow(Math.ceil((WORLD + bytes) / PAGE));
        this.#api = /** @type {Record<string, (...values: number[]) => number>} */ (api);
        this.#ints = new Int32Array(memory.buffer);
        this.#floats = new Float32Array(memory.buffer);
        const def = this.#write([bodies, shapes, points, joints, 0, rate, 2, 8, 4], [...gravity, drag, 0.002, 0.0001]);
        this.#call("pebble_init", bytes, def);
    }

    /** Every definition is some integers, then some numbers. @param {number[]} ints @param {number[]} floats */
    #write(ints, floats) {
        this.#ints.set(ints, SCRATCH / 4);
        this.#floats.set(floats, SCRATCH / 4 + ints.length);
        return SCRATCH;
    }

    /** @param {string} name @param {number[]} values */
    #call(name, ...values) {
        return checked(this.#api[name](WORLD, ...values), name);
    }

    /** @returns {Pose} */
    #readPose() {
        const [x, y, angle] = this.#floats.subarray(SCRATCH / 4, SCRATCH / 4 + 3);
        return { x, y, angle };
    }

    /** @param {ShapeDef} def */
    addShape({ points = [], radius = 0, staticFriction = 0.6, kineticFriction = Math.min(staticFriction, 0.5),
        restitution = 0, weight = 1, layers = 1, ignores = 0, oneWay = false }) {
        return this.#call("pebble_shape_add", this.#write([points.length, layers, ignores, Number(oneWay)],
            [radius, staticFriction, kineticFriction, restitution, weight, ...points.slice(0, 8).flat()]));
    }

    /** @param {number} shape @param {{x?: number, y?: number, angle?: number, mass?: number, upright?: boolean}} def */
    addBody(shape, { x = 0, y = 0, angle = 0, mass = 0, upright = false }) {
        return this.#call("pebble_body_add", this.#write([shape, Number(upright)], [mass, x, y, angle, 0, 0, 0]));
    }

    /** @param {number} type @param {number} a @param {number} b @param {JointDef} [def] */
    addJoint(type, a, b, { anchorA = [0, 0], anchorB = [0, 0], minAngle = -4, maxAngle = 4, length = 0, frequency = 10,
        damping = 0, weight = 1 } = {}) {
        return this.#call("pebble_joint_add",
            this.#write([type, a, b], [...anchorA, ...anchorB, minAngle, maxAngle, length, frequency, damping, weight]));
    }

    /** @param {number} body */
    removeBody(body) {
        this.#call("pebble_body_remove", body);
    }

    /** @param {number} joint */
    removeJoint(joint) {
        this.#call("pebble_joint_remove", joint);
    }

    /** @param {number} x @param {number} y */
    setGravity(x, y) {
        this.#call("pebble_set_gravity", this.#write([], [x, y]));
    }

    /** @param {number} body */
    pose(body) {
        this.#call("pebble_body_get", body, SCRATCH, 0);
        return this.#readPose();
    }

    /** @param {number} body */
    velocity(body) {
        this.#call("pebble_body_get", body, 0, SCRATCH);
        return this.#readPose();
    }

    /** @param {number} body @param {number} x @param {number} y */
    setPose(body, x, y, angle = 0) {
        this.#call("pebble_body_set", body, this.#write([], [x, y, angle]), 0);
    }

    /** @param {number} body @param {number} x @param {number} y */
    setVelocity(body, x, y, spin = 0) {
        this.#call("pebble_body_set", body, 0, this.#write([], [x, y, spin]));
    }

    /** What presses on a body, with the normal from the other to it; at most 85. @param {number} body */
    touches(body) {
        const capacity = Math.floor(SCRATCH_BYTES / 12);
        const length = Math.min(capacity, this.#call("pebble_body_touches", body, SCRATCH, capacity));
        return Array.from({ length }, (_, i) => {
            const at = SCRATCH / 4 + 3 * i;
            return { other: this.#ints[at], x: this.#floats[at + 1], y: this.#floats[at + 2] };
        });
    }

    /** Returns how many steps are due. @param {number} milliseconds */
    advance(milliseconds) {
        return this.#call("pebble_advance", Math.round(Math.min(Math.max(milliseconds, 0), 4000) * 1000));
    }

    /** A step always completes. Returns "OK", "SATURATED" or "CONTACTS_FULL". */
    step() {
        return STATUS_NAMES[-this.#api.pebble_step(WORLD)];
    }

    get iterations() {
        return this.#ints[this.#api.pebble_get_stats(WORLD) / 4];
    }

    /** The bodies to draw anew, with their interpolated poses. @returns {Generator<[number, Pose]>} */
    *moved() {
        for (let body = -1; (body = this.#api.pebble_next_moved(WORLD, body, SCRATCH)) >= 0;)
            yield [body, this.#readPose()];
    }
}
