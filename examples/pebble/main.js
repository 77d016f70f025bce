// The page: input, the frame loop and the monitor.
import { Game } from "./game.js";
import { View } from "./view.js";

/** @import { Buttons } from "./game.js" */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Record<string, keyof Buttons>} */
const KEYS = { ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right", ArrowUp: "jump", KeyW: "jump", Space: "jump" };
/** @type {Buttons} */
const buttons = { left: false, right: false, jump: false };

const canvas = /** @type {HTMLCanvasElement} */ (element("game"));
const view = new View(canvas);
const binary = await (await fetch("pebble.wasm")).arrayBuffer();
const module = await WebAssembly.compile(binary);
let game = new Game(module);

function listen() {
    for (const type of /** @type {const} */ (["keydown", "keyup"]))
        addEventListener(type, (event) => {
            if (event.code === "KeyR" && type === "keydown" && !event.ctrlKey && !event.metaKey) game = new Game(module);
            if (!(event.code in KEYS)) return;
            buttons[KEYS[event.code]] = type === "keydown";
            event.preventDefault();
        });
    addEventListener("blur", () => Object.assign(buttons, { left: false, right: false, jump: false }));
    for (const name of /** @type {const} */ (["left", "right", "jump"]))
        for (const type of ["pointerdown", "pointerup", "pointercancel", "pointerleave"])
            element(name).addEventListener(type, () => (buttons[name] = type === "pointerdown"));
    element("restart").addEventListener("click", () => (game = new Game(module)));
    canvas.addEventListener("pointerdown", (event) => game.drop(...view.pointAt(event)));
    addEventListener("contextmenu", (event) => event.preventDefault());
}

// Sums since the monitor was last written. A browser's clock is too coarse to time one step.
const sums = { since: 0, frames: 0, steps: 0, stepTime: 0, iterations: 0, moved: 0 };

/** @param {number} now */
function report(now) {
    const { x, y } = game.level.player.pose, gems = `${game.collected} of ${game.level.gems.length}`;
    Object.assign(canvas.dataset, { x, y, launches: game.launches });
    element("score").textContent = `${gems} gems, ${(game.finish ?? game.time).toFixed(1)} s`;
    element("finish").hidden = game.finish === undefined;
    if (now - sums.since < 500 || !sums.steps) return;
    element("fps").textContent = (1000 * sums.frames / (now - sums.since)).toFixed(0);
    element("step").textContent = `${(1000 * sums.stepTime / sums.steps).toFixed(0)} µs`;
    element("iterations").textContent = (sums.iterations / sums.steps).toFixed(1);
    element("moved").textContent = `${Math.round(sums.moved / sums.frames)} of ${game.level.things.size}`;
    Object.assign(sums, { since: now, frames: 0, steps: 0, stepTime: 0, iterations: 0, moved: 0 });
}

/** @param {number} now @param {number} before */
function frame(now, before) {
    const { world, level } = game;
    for (let steps = world.advance(now - before); steps > 0; steps--) {
        game.control(buttons);
        const start = performance.now();
        world.step();
        sums.stepTime += performance.now() - start;
        sums.iterations += world.iterations;
        sums.steps++;
    }
    for (const [body, pose] of world.moved()) {
        const thing = level.things.get(body);
        if (thing) thing.pose = pose;
        sums.moved++;
    }
    sums.frames++;
    view.draw(game, (now - before) / 1000);
    report(now);
    requestAnimationFrame((next) => frame(next, now));
}

element("size").textContent = `${binary.byteLength.toLocaleString("en")} bytes`;
listen();
requestAnimationFrame((now) => frame((sums.since = now), now));
