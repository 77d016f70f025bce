// The level: what there is, where it stands and how it is joined. Metres, with y up.
import { box, JointType, PARTICLE, World } from "./pebble.js";

/** @import { Point, Pose, ShapeDef } from "./pebble.js" */
/** @typedef {"rock" | "ledge" | "plank" | "crate" | "ball" | "boulder" | "pad" | "gem" | "knot" | "player"} Look */
/** @typedef {{look: Look, index: number, points: Point[], radius: number}} Kind */
/** @typedef {{kind: Kind, body: number, pose: Pose}} Thing */

export const GRAVITY = 22, RATE = 120, FLAG = { x: 61, y: 7 };
/** @type {Point[]} */
export const CHECKPOINTS = [[0, 1], [18.5, 8], [30, 8], [48, 8]];

export class Level {
    /** @type {Map<number, Thing>} */
    things = new Map();
    /** Bodies with a rope drawn through them. @type {Thing[][]} */
    ropes = [];

    /** @param {WebAssembly.Module} module */
    constructor(module) {
        this.world = new World(module, { rate: RATE, gravity: [0, -GRAVITY], drag: 0.08 });
        this.crate = this.kind("crate", { points: box(0.4, 0.4) });
        this.ball = this.kind("ball", { radius: 0.3, restitution: 0.65 });
        this.knot = /** @type {Kind} */ ({ look: "knot", index: PARTICLE, points: [], radius: 0 });
        this.buildTerrain();
        this.pad = this.buildSpringPad(15, 2.3);
        this.bridge = this.buildBridge(21, 29, 7);
        this.buildPlayground(7);
        this.ferry = this.add(this.kind("ledge", { points: box(1.1, 0.12), oneWay: true }), 51.2, 6.88);
        const gem = this.kind("gem", { radius: 0.35, weight: 0 });
        this.gems = [[3, 2.9], [8, 2.4], [15, 7], [12, 9.4], [25, 8.9], [35.5, 12], [44.5, 11.2], [54, 8.6]]
            .map(([x, y]) => this.add(gem, x, y));
        // The game supplies the player's grip, so that it does not cling to walls.
        const player = this.kind("player", { points: [[0, -0.1], [0, 0.1]], radius: 0.35, staticFriction: 0 });
        this.player = this.add(player, ...CHECKPOINTS[0], { mass: 4, upright: true });
    }

    /** @param {Look} look @param {ShapeDef} def @returns {Kind} */
    kind(look, def) {
        return { look, index: this.world.addShape(def), points: def.points ?? [], radius: def.radius ?? 0 };
    }

    /**
     * @param {Kind} kind @param {number} x @param {number} y
     * @param {{mass?: number, angle?: number, upright?: boolean}} [def]
     * @returns {Thing}
     */
    add(kind, x, y, def = {}) {
        const thing = { kind, body: this.world.addBody(kind.index, { x, y, ...def }), pose: { x, y, angle: def.angle ?? 0 } };
        this.things.set(thing.body, thing);
        return thing;
    }

    /** @param {Thing} thing */
    remove(thing) {
        this.world.removeBody(thing.body);
        this.things.delete(thing.body);
    }

    buildTerrain() {
        const tops = [[-16, 14, -4, 14], [-4, 0, 5, 0], [5, 0, 11, 2.5], [11, 2.5, 14, 2.5], [14, 1.3, 16, 1.3],
            [16, 7, 21, 7], [29, 7, 50, 7], [58, 7, 64, 7], [64, 18, 76, 18]];
        for (const [left, leftTop, right, rightTop] of tops) {
            const half = (right - left) / 2;
            /** @type {Point[]} */
            const points = [[-half, -10], [half, -10], [half, rightTop], [-half, leftTop]];
            this.add(this.kind("rock", { points }), left + half, 0);
        }
        const ledge = this.kind("ledge", { points: box(1, 0.1), oneWay: true });
        for (const [x, y] of [[3, 1.6], [12, 8.1], [32.5, 8.6], [33.5, 10.3]]) this.add(ledge, x, y);
        for (const [x, y] of [[-2.6, 0.4], [-1.7, 0.4], [-2.2, 1.2]]) this.add(this.crate, x, y, { mass: 1 });
    }

    /** A plate that rides in a slot on a spring. @param {number} x @param {number} y */
    buildSpringPad(x, y) {
        const plate = this.kind("pad", { points: box(0.99, 0.12), staticFriction: 0 });
        const pad = this.add(plate, x, y, { mass: 6, upright: true });
        const foot = this.add(this.knot, x, y - 30);
        this.world.addJoint(JointType.SPRING, foot.body, pad.body, { frequency: 26, damping: 0.12 });
        return pad;
    }

    /** Planks hinged end to end, built with the sag that they will keep. @param {number} left @param {number} right @param {number} top */
    buildBridge(left, right, top) {
        const count = 14, sweep = 0.5, radius = (right - left) / 2 / Math.sin(sweep / 2);
        const half = radius * Math.sin(sweep / count / 2), reach = radius * Math.cos(sweep / count / 2);
        const plank = this.kind("plank", { points: [[0.1 - half, 0], [half - 0.1, 0]], radius: 0.09 });
        const chain = [this.add(this.knot, left + 0.02, top - 0.09)];
        for (let i = 0; i <= count; i++) {
            const angle = sweep * ((i + 0.5) / count - 0.5), previous = chain[i];
            const x = (left + right) / 2 + reach * Math.sin(angle);
            const y = top - 0.09 + radius * Math.cos(sweep / 2) - reach * Math.cos(angle);
            chain.push(i < count ? this.add(plank, x, y, { mass: 1.5, angle }) : this.add(this.knot, right, top - 0.09));
            this.world.addJoint(JointType.HINGE, previous.body, chain[i + 1].body, { anchorA: [i ? half : 0, 0] });
        }
        this.add(this.crate, 26, top, { mass: 1 });
        return chain;
    }

    /** A boulder on a rope beside a pyramid of crates, and a seesaw. @param {number} floor */
    buildPlayground(floor) {
        const rope = [this.add(this.knot, 36, floor + 7.2)], boulder = this.kind("boulder", { radius: 0.6 });
        for (let i = 1; i <= 8; i++) {
            rope.push(this.add(i < 8 ? this.knot : boulder, 36, floor + 7.2 - 0.8 * i, { mass: i < 8 ? 0.6 : 5 }));
            this.world.addJoint(JointType.ROPE, rope[i - 1].body, rope[i].body);
        }
        this.ropes.push(rope);
        for (let row = 0; row < 4; row++)
            for (let i = 0; i < 4 - row; i++)
                this.add(this.crate, 38.2 + 0.86 * (i + row / 2), floor + 0.4 + 0.8 * row, { mass: 0.5 });

        const stand = this.add(this.kind("plank", { points: [[-0.45, 0], [0.45, 0], [0, 0.7]] }), 45.5, floor);
        const beam = this.add(this.kind("plank", { points: box(2.2, 0.08) }), 45.5, floor + 0.7, { mass: 2 });
        this.world.addJoint(JointType.HINGE, stand.body, beam.body, { anchorA: [0, 0.7], minAngle: -0.27, maxAngle: 0.27 });
        this.add(this.crate, 47.2, floor + 1.2, { mass: 0.5 });
        this.add(this.ball, 49, floor + 2, { mass: 0.3 });
    }
}
