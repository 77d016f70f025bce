// Drawing the game on a canvas, through a camera that follows the player.
import { FLAG } from "./level.js";

/** @import { Point } from "./pebble.js" */
/** @import { Look, Thing } from "./level.js" */
/** @import { Game } from "./game.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const TURN = 2 * Math.PI;

/** @param {Pen} pen @param {Point[]} points */
function trace(pen, points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
}

/** @param {Pen} pen @param {Point[]} points @param {string} colour @param {number} width */
function line(pen, points, colour, width) {
    trace(pen, points);
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
}

/** @param {Pen} pen @param {Point[]} points @param {string | CanvasGradient} colour */
function fill(pen, points, colour) {
    trace(pen, points);
    pen.fillStyle = colour;
    pen.fill();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} colour */
function disc(pen, x, y, radius, colour, from = 0, to = TURN) {
    pen.beginPath();
    pen.arc(x, y, radius, from, to);
    pen.fillStyle = colour;
    pen.fill();
}

/** @param {Point[]} points @param {number} by @returns {Point[]} */
const scaled = (points, by) => points.map(([x, y]) => [x * by, y * by]);

/** Each draws a thing in its own frame. @type {Record<Look, (pen: Pen, thing: Thing, game: Game) => void>} */
const looks = {
    rock(pen, { kind: { points } }) {
        const [, , right, left] = points, shade = pen.createLinearGradient(0, 9, 0, -5);
        shade.addColorStop(0, "#4a3f63");
        shade.addColorStop(1, "#241f3a");
        fill(pen, points.map(([x, y]) => [x + 0.015 * Math.sign(x), y]), shade);
        for (let i = 0; i < 9 * right[0]; i++) {
            const across = 0.06 + 0.88 * ((i * 0.618) % 1), depth = 0.8 + 9 * ((i * i * 0.7549) % 1);
            const y = left[1] + (right[1] - left[1]) * across - depth;
            disc(pen, left[0] + 2 * right[0] * across, y, 0.06 + 0.04 * (i % 4), "#ffffff10");
        }
        line(pen, [[left[0] + 0.05, left[1] - 0.17], [right[0] - 0.05, right[1] - 0.17]], "#3f9d74", 0.3);
        line(pen, [[left[0], left[1] - 0.07], [right[0], right[1] - 0.07]], "#7fdc8f", 0.15);
    },
    ledge(pen, { kind: { points: [, , right, left] } }) {
        line(pen, [[left[0], 0], [right[0], 0]], "#5b8fc9", 2 * right[1]);
        line(pen, [[left[0], right[1] - 0.03], [right[0], right[1] - 0.03]], "#cfe9ff", 0.06);
    },
    plank(pen, { kind: { points, radius } }) {
        if (radius) line(pen, points, "#c98d55", 2 * radius);
        else fill(pen, points, "#b0743f");
    },
    crate(pen, { kind: { points } }) {
        const inner = scaled(points, 0.74);
        fill(pen, points, "#7a4a28");
        fill(pen, scaled(points, 0.93), "#e0a562");
        fill(pen, inner, "#b97c42");
        line(pen, [inner[0], inner[2]], "#e0a562", 0.09);
        line(pen, [inner[1], inner[3]], "#e0a562", 0.09);
    },
    ball(pen, { kind: { radius } }) {
        disc(pen, 0, 0, radius, "#fff3e0");
        disc(pen, 0, 0, radius, "#ff6b6b", 0, TURN / 2);
    },
    boulder(pen, { kind: { radius } }) {
        disc(pen, 0, 0, radius, "#39405c");
        disc(pen, -0.04, 0.04, radius - 0.08, "#69739a");
        disc(pen, -0.2, 0.22, 0.12, "#9aa5cc");
    },
    pad(pen, { kind: { points }, pose }) {
        const height = pose.y - 1.3;
        line(pen, Array.from({ length: 9 }, (_, i) => [i % 8 ? (i % 2 - 0.5) * 0.8 : 0, -height * i / 8]), "#d7dcef", 0.07);
        fill(pen, points, "#ff5d7d");
        line(pen, [[-0.9, 0.07], [0.9, 0.07]], "#ffc2cf", 0.05);
    },
    gem(pen, { pose }, { time }) {
        pen.translate(0, 0.07 * Math.sin(3 * time + pose.x));
        disc(pen, 0, 0, 0.42, "#8ff7ff26");
        pen.scale(0.55 + 0.45 * Math.abs(Math.cos(2 * time + pose.x)), 1);
        fill(pen, [[0, -0.3], [0.24, 0.08], [0.12, 0.24], [-0.12, 0.24], [-0.24, 0.08]], "#37cfe6");
        fill(pen, [[0, -0.3], [0.09, 0.08], [0, 0.24], [-0.09, 0.08]], "#d5fdff");
    },
    knot() {},
    player(pen, { kind: { points, radius }, body }, { world, facing, time }) {
        const velocity = world.velocity(body), stretch = 1 + Math.min(0.22, Math.abs(velocity.y) / 70);
        pen.rotate(-0.025 * velocity.x);
        pen.scale(facing / stretch, stretch);
        line(pen, points, "#3a3550", 2 * radius + 0.04);
        line(pen, points, "#f4efe6", 2 * radius - 0.05);
        line(pen, [[-0.3, -0.13], [0.3, -0.13]], "#ff6b4a", 0.11);
        line(pen, [[-0.3, -0.13], [-0.42 - Math.abs(velocity.x) / 25, -0.2 + 0.06 * Math.sin(14 * time)]], "#ff6b4a", 0.1);
        const eyelid = time % 4 < 0.1 ? 0 : 0.04;
        for (const x of [0.02, 0.19]) line(pen, [[x, 0.14 - eyelid], [x, 0.14 + eyelid]], "#2b2740", 0.075);
    },
};

export class View {
    #camera = { x: 2, y: 2.5 };
    #pixelsPerMetre = 1;
    #canvas;
    #pen;

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#canvas = canvas;
        this.#pen = /** @type {Pen} */ (canvas.getContext("2d", { alpha: false }));
    }

    /** @param {PointerEvent} event @returns {Point} */
    pointAt({ offsetX, offsetY }) {
        const { clientWidth, clientHeight } = this.#canvas;
        return [this.#camera.x + (offsetX - clientWidth / 2) / this.#pixelsPerMetre,
            this.#camera.y - (offsetY - clientHeight / 2) / this.#pixelsPerMetre];
    }

    /** @param {Game} game @param {number} seconds Since the last frame. */
    draw(game, seconds) {
        const pen = this.#pen, camera = this.#camera, { level } = game;
        const closing = 1 - Math.exp(-5 * seconds);
        camera.x += (level.player.pose.x + game.facing - camera.x) * closing;
        camera.y += (Math.max(level.player.pose.y + 1.2, 2) - camera.y) * closing;
        this.#frame();
        this.#drawSky();
        pen.translate(-camera.x, -camera.y);
        this.#drawRigging(game);
        for (const thing of level.things.values()) {
            pen.save();
            pen.translate(thing.pose.x, thing.pose.y);
            pen.rotate(thing.pose.angle);
            looks[thing.kind.look](pen, thing, game);
            pen.restore();
        }
        for (const { x, y, born, colour } of game.bursts) {
            const age = (game.time - born) / 0.5;
            for (let i = 0; age < 1 && i < 10; i++) {
                const reach = 1.3 * Math.sqrt(age), angle = TURN * i / 10;
                disc(pen, x + reach * Math.cos(angle), y + reach * Math.sin(angle), 0.12 * (1 - age), colour);
            }
        }
    }

    // Makes the pen draw in metres from the middle of the canvas, with y up.
    #frame() {
        const canvas = this.#canvas, pen = this.#pen;
        const width = Math.round(canvas.clientWidth * devicePixelRatio), height = Math.round(canvas.clientHeight * devicePixelRatio);
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        this.#pixelsPerMetre = Math.min(canvas.clientWidth / 11, canvas.clientHeight / 12);
        const scale = this.#pixelsPerMetre * devicePixelRatio;
        pen.setTransform(scale, 0, 0, -scale, width / 2, height / 2);
        pen.lineCap = pen.lineJoin = "round";
    }

    #drawSky() {
        const pen = this.#pen, camera = this.#camera;
        const right = this.#canvas.clientWidth / this.#pixelsPerMetre / 2, top = this.#canvas.clientHeight / this.#pixelsPerMetre / 2;
        const sky = pen.createLinearGradient(0, 7, 0, -4);
        ["#27306b", "#8a5fa5", "#f39a8b", "#ffd9a0"].forEach((colour, i) => sky.addColorStop(i / 3, colour));
        pen.fillStyle = sky;
        pen.fillRect(-right, -top, 2 * right, 2 * top);
        disc(pen, 4, 0.9, 2, "#fff1c926");
        disc(pen, 4, 0.9, 1.3, "#fff1c9");
        ["#b57fa6", "#87639b", "#5d4c86"].forEach((colour, layer) => {
            const nearness = 0.1 + 0.13 * layer;
            /** @type {Point[]} */
            const ridge = [[right + 1, -top], [-right - 1, -top]];
            for (let i = Math.floor(camera.x * nearness - right); i <= camera.x * nearness + right + 1; i++) {
                const height = Math.sin(0.43 * i + 2 * layer) + 0.45 * Math.sin(1.31 * i + layer) + 0.2 * Math.sin(2.9 * i);
                ridge.push([i - camera.x * nearness, height - 1.3 * layer - camera.y * nearness]);
            }
            fill(pen, ridge, colour);
        });
    }

    // Ropes, the bridge's rail and the flag, none of which collide.
    /** @param {Game} game */
    #drawRigging({ level, time, finish }) {
        const pen = this.#pen, rope = "#ead7b0";
        /** @param {Thing[]} things @returns {Point[]} */
        const through = (things, lift = 0) => things.map(({ pose }) => [pose.x, pose.y + lift]);
        for (const things of level.ropes) {
            const { x, y } = things[0].pose;
            line(pen, [[x - 4.6, FLAG.y], [x - 4.6, y], [x + 0.3, y]], "#5a4060", 0.25);
            line(pen, [[x - 4.6, y - 1.5], [x - 3.1, y]], "#5a4060", 0.15);
            line(pen, through(things), rope, 0.07);
        }
        line(pen, through(level.bridge), rope, 0.05);
        line(pen, through(level.bridge, 0.95), rope, 0.06);
        for (const { pose: { x, y }, kind } of level.bridge) {
            const post = kind.look === "knot";
            line(pen, [[x, y], [x, y + (post ? 1.1 : 0.95)]], post ? "#8a5a33" : rope, post ? 0.18 : 0.025);
        }
        const wave = 0.12 * Math.sin(5 * time);
        fill(pen, [[FLAG.x, FLAG.y + 3], [FLAG.x + 1.3, FLAG.y + 2.6 + wave], [FLAG.x, FLAG.y + 2.1]], finish ? "#7fdc8f" : "#ff6b4a");
        line(pen, [[FLAG.x, FLAG.y], [FLAG.x, FLAG.y + 3]], "#f4efe6", 0.09);
    }
}
