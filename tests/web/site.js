// Serves the built site on loopback, and opens its pages in headless Chromium. scripts/web sets the environment.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const { once } = require("node:events");
const path = require("node:path");
const { chromium } = require("playwright-core");

const folder = process.env.CAROM_WEB_DIR;

const screens = {
    desktop: { viewport: { width: 1400, height: 800 } },
    phone: { viewport: { width: 844, height: 390 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true },
    upright: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true },
};

/**
 * Runs in the page. Frames come only when a test asks for them and take no time, so the same seed and the same input
 * give the same picture, and any difference between two pictures is the input's doing.
 */
function takeOverTheClock() {
    const waiting = [];
    let now = 1000;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    performance.now = () => now;
    window.runFrames = (count, rate, cost) => {
        for (let i = 0; i < count; ++i) {
            now += 1000 / rate;
            let calls = 0;
            performance.now = () => now + (calls++ > 0 ? cost : 0);
            for (const callback of waiting.splice(0)) callback(now);
        }
    };
}

/** One open page. Its input goes in through the browser's debugging protocol, and arrives as a user's would. */
class Tab {
    errors = [];
    #fingers = new Map();

    constructor(page, devtools) {
        Object.assign(this, { page, devtools, mouse: page.mouse, keyboard: page.keyboard });
        page.on("pageerror", (error) => this.errors.push(String(error)));
        page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
    }

    started() {
        return this.page.waitForSelector("canvas[aria-label]", { state: "attached" });
    }

    /** Runs frames at `rate` a second, each of which seems to take `cost` milliseconds. */
    frames(count, { rate = 60, cost = 0 } = {}) {
        return this.page.evaluate((args) => window.runFrames(...args), [count, rate, cost]);
    }

    canvasBox() {
        return this.page.locator("canvas").boundingBox();
    }

    /** Where a pixel of the 1152 by 720 canvas is in the window. */
    async place(x, y) {
        const box = await this.canvasBox();
        return [box.x + (x / 1152) * box.width, box.y + (y / 720) * box.height];
    }

    async button(label) {
        const box = await this.page.getByRole("button", { name: label, exact: true }).boundingBox();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }

    /** Puts a finger down at a place in the window, or moves it there. */
    async touch(id, [x, y]) {
        const type = this.#fingers.has(id) ? "touchMove" : "touchStart";
        this.#fingers.set(id, { id, x, y });
        await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [...this.#fingers.values()] });
    }

    async lift(id) {
        const touchPoints = [this.#fingers.get(id)];
        this.#fingers.delete(id);
        await this.devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints });
    }

    /** A hash of what the program last drew. */
    async picture() {
        const url = await this.page.evaluate(() => document.querySelector("canvas").toDataURL());
        return createHash("sha1").update(url).digest("hex");
    }

    /** What the user sees, as {width, height, data}, with four bytes for each CSS pixel. */
    async seen() {
        const png = await this.page.screenshot({ scale: "css" });
        const { width, height, bytes } = await this.page.evaluate(async (url) => {
            const image = await createImageBitmap(await (await fetch(url)).blob());
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const reader = new FileReader();
            reader.readAsDataURL(new Blob([context.getImageData(0, 0, image.width, image.height).data]));
            await new Promise((resolve) => (reader.onload = resolve));
            return { width: image.width, height: image.height, bytes: reader.result.split(",")[1] };
        }, `data:image/png;base64,${png.toString("base64")}`);
        return { width, height, data: Buffer.from(bytes, "base64") };
    }

    saveScreenshot(name) {
        return this.page.screenshot({ path: path.join(folder, "screenshots", `${name}.png`) });
    }
}

class Site {
    async start() {
        // The site is in a folder below the server's root, so an address that is not relative fails.
        this.server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "0"],
            { stdio: ["ignore", "pipe", "ignore"] });
        const [greeting] = await once(this.server.stdout, "data");
        this.url = `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/site/`;
        this.browser = await chromium.launch({
            executablePath: process.env.CHROMIUM,
            args: ["--disable-gpu", "--disable-quic"],
        });
    }

    async stop() {
        this.server?.kill();
        await this.browser?.close();
    }

    /** Opens a page and returns what use(tab) does. It fails on any error in the console that `use` leaves there. */
    async visit(address, screen, use, { realClock = false } = {}) {
        const context = await this.browser.newContext(screen);
        try {
            const page = await context.newPage();
            const tab = new Tab(page, await context.newCDPSession(page));
            if (!realClock) await page.addInitScript(takeOverTheClock);
            await page.goto(new URL(address, this.url).href);
            const result = await use(tab);
            assert.deepEqual(tab.errors, []);
            return result;
        } finally {
            await context.close();
        }
    }

    /** The picture that a program ends on, when `act` plays it from a fixed seed. */
    pictureAfter(name, screen, act) {
        return this.visit(`${name}.html?seed=1`, screen, async (tab) => {
            await tab.started();
            await tab.frames(1);
            await act(tab);
            return tab.picture();
        });
    }
}

module.exports = { Site, folder, screens };
