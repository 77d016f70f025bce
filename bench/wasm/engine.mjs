// What each engine gives to the comparison. All run at their defaults, with sleep and damping off.
import { createRequire } from "node:module";

/** @typedef {[number, number, number]} Vector */
/** @typedef {{position: Vector, half: Vector, mass: number, friction: number}} Box A mass of 0 is static. */
/** @typedef {{step(): void, position(index: number): Vector, destroy(): void}} World */
/** @typedef {{name: string, create(boxes: Box[]): World}} Engine */

export const STEP_SECONDS = 1 / 60;
export const GRAVITY = -9.81;

// The peers are installed with the rest of the project's JavaScript tools.
export const requirePeer = createRequire(new URL("../../tests/package.json", import.meta.url));
