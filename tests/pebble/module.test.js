// The bare WebAssembly modules, and the demo's rules played on one without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Game } from "../../examples/pebble/game.js";
import { RATE } from "../../examples/pebble/level.js";
import { box, World } from "../../examples/pebble/pebble.js";

/** @param {string} path */
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const module = new WebAssembly.Module(read("build/release/pebble.wasm"));

test("each module imports nothing and exports the whole header", () => {
    const declared = String(read("physics/pebble/include/pebble.h")).matchAll(/^(?!static)\w[\w ]* \*?(pebble_\w+)\(/gm);
    const names = ["memory", ...[...declared].map((match) => match[1])].sort();
    for (const one of [module, new WebAssembly.Module(read("build/release/pebble-fixed.wasm"))]) {
        assert.deepEqual(WebAssembly.Module.imports(one), []);
        assert.deepEqual(WebAssembly.Module.exports(one).map(({ name }) => name.replace("_fixed", "")).sort(), names);
    }
});

test("a stack of ten boxes stands for a minute, and a mistake throws its name", () => {
    const world = new World(module), crate = world.addShape({ points: box(0.25, 0.25) });
    world.addBody(world.addShape({ points: box(5, 0.5) }), { y: -0.5 });
    for (let i = 0; i < 10; i++) world.addBody(crate, { x: 0.02 * Math.sin(i), y: 0.25 + 0.5 * i, mass: 1 });
    for (let i = 0; i < 3600; i++) assert.equal(world.step(), "OK");
    assert.ok(Math.hypot(world.pose(10).x - 0.02 * Math.sin(9), world.pose(10).y - 4.75) < 0.025);
    assert.throws(() => world.addShape({ points: box(1, -1) }), /pebble_shape_add: PEBBLE_CONCAVE/);
});

/** @param {Game} game @param {number} seconds @param {(x: number) => {right: boolean, jump: boolean}} decide */
function play(game, seconds, decide) {
    for (let i = 0; i < seconds * RATE && game.finish === undefined; i++) {
        game.control({ left: false, ...decide(game.world.pose(game.level.player.body).x) });
        assert.equal(game.world.step(), "OK");
        for (const [body, pose] of game.world.moved()) Object.assign(game.level.things.get(body) ?? {}, { pose });
    }
}

test("the player stands still on the slope", () => {
    const game = new Game(module), { player } = game.level;
    play(game, 3, (x) => ({ right: x < 7, jump: false }));
    const { x } = player.pose;
    play(game, 5, () => ({ right: false, jump: false }));
    assert.ok(x > 7 && Math.abs(player.pose.x - x) < 0.01);
});

test("a player who keeps running and jumping reaches the flag", () => {
    const game = new Game(module);
    play(game, 120, () => ({ right: true, jump: game.time % 1.1 < 0.6 }));
    assert.ok(game.finish);
});
