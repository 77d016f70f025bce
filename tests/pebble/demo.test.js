// Plays the demo in Chromium. Screenshots go to build/release/pebble-*.png.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** @param {string} path */
const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const server = spawn(process.execPath, [fromRoot("examples/pebble/serve.js"), fromRoot("build/release/pebble.wasm"), "0"]);
const address = String(await once(server.stdout, "data")).trim();
/** @type {Browser} */
let browser;

before(async () => {
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
    server.kill();
    await browser?.close();
});

/** Opens the demo, lets `play` have it, and checks that nothing went wrong. @param {BrowserContextOptions} options @param {(page: Page) => Promise<void>} play */
async function withDemo(options, play) {
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    try {
        await page.goto(address);
        await until(page, "y < 0.46");
        await play(page);
    } finally {
        await page.close();
        assert.deepEqual(errors, []);
    }
}

/** Waits for a frame in which a condition on x, y and launches holds. Returns the player's place in it. @param {Page} page @param {string} condition */
async function until(page, condition) {
    const found = await page.waitForFunction(`(() => {
        const data = document.getElementById("game").dataset, [x, y, launches] = [+data.x, +data.y, +data.launches];
        return (${condition}) && { x, y, launches };
    })()`, undefined, { timeout: 20000 });
    return /** @type {{x: number, y: number, launches: number}} */ (await found.jsonValue());
}

test("the player runs, climbs the slope, bounces off the spring and walks onto the bridge", () =>
    withDemo({ viewport: { width: 960, height: 540 } }, async (page) => {
        await page.keyboard.down("ArrowRight");
        assert.ok((await until(page, "x > 2")).y < 0.5);
        const climbing = await until(page, "x > 7.5"), slope = 2.5 / 6;
        assert.ok(Math.abs(climbing.y - (slope * (climbing.x - 5) + 0.1 + 0.35 * Math.hypot(1, slope))) < 0.03);
        assert.equal((await until(page, "y > 7.4")).launches > 0, true);
        await until(page, "x > 23.5 && y > 6 && y < 7.3");
        await page.keyboard.up("ArrowRight");
        await page.screenshot({ path: fromRoot("build/release/pebble-keyboard.png") });
        assert.ok(Number(await page.textContent("#fps")) > 0);
        assert.match(await page.textContent("#step") ?? "", /^\d+ µs$/);

        await page.keyboard.press("KeyR");
        await until(page, "x < 1 && y < 0.46");
        await page.keyboard.down("Space");
        await until(page, "y > 2");
    }));

test("two fingers run and jump, and a tap drops a crate", () =>
    withDemo({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true }, async (page) => {
        const bodies = async () => Number((await page.locator("#moved", { hasText: "of" }).textContent())?.split(" of ")[1]);
        const atFirst = await bodies();
        await page.touchscreen.tap(100, 250);
        await page.locator("#moved", { hasText: `of ${atFirst + 1}` }).waitFor();

        const touchPoints = await Promise.all(["#right", "#jump"].map(async (selector, id) => {
            const box = await page.locator(selector).boundingBox();
            assert.ok(box);
            return { x: box.x + box.width / 2, y: box.y + box.height / 2, id };
        }));
        const session = await page.context().newCDPSession(page);
        await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
        await until(page, "x > 1 && y > 1.5");
        await page.screenshot({ path: fromRoot("build/release/pebble-touch.png") });
    }));
