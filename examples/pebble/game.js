// The rules: running, jumping, the spring pad, gems, falling and the flag. They run once before every step.
import { CHECKPOINTS, FLAG, GRAVITY, Level, RATE } from "./level.js";

/** @import { Thing } from "./level.js" */
/** @typedef {{left: boolean, right: boolean, jump: boolean}} Buttons */
/** @typedef {{x: number, y: number, born: number, colour: string}} Burst */

const STEP = 1 / RATE, RUN_SPEED = 6, JUMP_SPEED = 9.5, LAUNCH_SPEED = 17; // s, m/s
const GRACE = 0.1; // s for which a jump still counts after leaving the ground, or before reaching it
const MOST_DROPPED = 120;

/** @param {number} value @param {number} target @param {number} most */
function towards(value, target, most) {
    return value + Math.max(-most, Math.min(most, target - value));
}

export class Game {
    time = 0;
    /** When the flag was reached. @type {number | undefined} */
    finish;
    collected = 0;
    launches = 0;
    facing = 1;
    /** @type {Burst[]} */
    bursts = [];
    #checkpoint = 0;
    #lastGrounded = -1;
    #lastPressed = -1;
    #wasJumping = false;
    #rising = false;
    /** @type {Thing[]} */
    #dropped = [];
    #drops = 0;

    /** @param {WebAssembly.Module} module */
    constructor(module) {
        this.level = new Level(module);
        this.world = this.level.world;
    }

    /** @param {Buttons} buttons */
    control(buttons) {
        this.time += STEP;
        this.#steer(buttons);
        this.#launch();
        this.#collect();
        this.#keepTrack();
        this.world.setVelocity(this.level.ferry.body, 2.8 * 0.9 * Math.sin(0.9 * this.time), 0);
    }

    /** Crates and balls in turn. @param {number} x @param {number} y */
    drop(x, y) {
        const oldest = this.#dropped.length >= MOST_DROPPED && this.#dropped.shift();
        if (oldest) this.level.remove(oldest);
        const kind = this.#drops++ % 3 === 2 ? this.level.ball : this.level.crate;
        this.#dropped.push(this.level.add(kind, x, y, { mass: 0.6, angle: Math.random() - 0.5 }));
    }

    /** @param {Buttons} buttons */
    #steer(buttons) {
        const { world, level: { player, things } } = this;
        const ground = world.touches(player.body)
            .find((touch) => touch.y > 0.6 && things.get(touch.other)?.kind.look !== "gem");
        const direction = Number(buttons.right) - Number(buttons.left);
        let { x, y } = world.velocity(player.body);
        this.facing = direction || this.facing;
        if (ground && !(this.#rising && y > 0 && this.time - this.#lastGrounded > GRACE)) {
            // Along the ground, at its pace, and against the part of gravity that would slide the player down it.
            const along = x * ground.y - y * ground.x, carried = world.velocity(ground.other).x;
            const change = towards(along, carried + direction * RUN_SPEED, 60 * STEP) - along - GRAVITY * STEP * ground.x;
            x += change * ground.y;
            y -= change * ground.x;
            this.#lastGrounded = this.time;
        } else {
            x = towards(x, direction * RUN_SPEED, (direction ? 35 : 8) * STEP);
        }
        if (buttons.jump && !this.#wasJumping) this.#lastPressed = this.time;
        if (this.time - Math.min(this.#lastPressed, this.#lastGrounded) < GRACE) {
            y = JUMP_SPEED;
            this.#rising = true;
            this.#lastPressed = this.#lastGrounded = -1;
        } else if (this.#rising && (!buttons.jump || y <= 0)) {
            y = Math.min(y, y / 2); // letting go makes a shorter jump
            this.#rising = false;
        }
        this.#wasJumping = buttons.jump;
        world.setVelocity(player.body, x, y);
    }

    // The pad throws whatever presses on it, and recoils.
    #launch() {
        const { world, level: { pad, player } } = this;
        for (const touch of world.touches(pad.body)) {
            if (touch.y > -0.7) continue;
            const { x, angle } = world.velocity(touch.other);
            world.setVelocity(touch.other, x, LAUNCH_SPEED, angle);
            world.setVelocity(pad.body, 0, -9);
            if (touch.other !== player.body) continue;
            this.launches++;
            this.#rising = false;
            this.#lastGrounded = -1;
            this.#burst(pad, "#ff8fa3");
        }
    }

    #collect() {
        for (const touch of this.world.touches(this.level.player.body)) {
            const thing = this.level.things.get(touch.other);
            if (thing?.kind.look !== "gem") continue;
            this.#burst(thing, "#8ff7ff");
            this.level.remove(thing);
            this.collected++;
        }
    }

    #keepTrack() {
        const { world, level } = this, { x, y } = world.pose(level.player.body);
        const next = CHECKPOINTS[this.#checkpoint + 1];
        if (next && x > next[0] && y > next[1] - 1) this.#checkpoint++;
        if (x > FLAG.x && y > FLAG.y && this.finish === undefined) {
            this.finish = this.time;
            this.#burst(level.player, "#ffe08a");
        }
        if (y < -4) {
            world.setPose(level.player.body, ...CHECKPOINTS[this.#checkpoint]);
            world.setVelocity(level.player.body, 0, 0);
        }
        for (const thing of level.things.values())
            if (thing.pose.y < -12 && thing.kind.look !== "knot") {
                level.remove(thing);
                this.#dropped = this.#dropped.filter((other) => other !== thing);
            }
    }

    /** @param {Thing} thing @param {string} colour */
    #burst({ pose: { x, y } }, colour) {
        this.bursts = [...this.bursts.slice(-7), { x, y, born: this.time, colour }];
    }
}
