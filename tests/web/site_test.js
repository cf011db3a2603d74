// Plays the site that scripts/web builds. Run it with `scripts/web test`.
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { Site, folder, screens } = require("./site.js");

const site = new Site();
before(() => site.start());
after(() => site.stop());

// For each program, input that must change its picture: a drag in canvas pixels, a key, and a touch screen's buttons.
const programs = {
    sandbox: { drag: [500, 200, 560, 240], key: "Tab", buttons: [] },
    polar: { drag: [576, 395, 576, 395], key: "p", buttons: [] },
    pool: { drag: [700, 300, 760, 380], key: "r", buttons: ["Restart"] },
    pinball: { drag: [400, 500, 420, 520], key: "ArrowLeft", buttons: ["Left", "Right", "Restart"] },
    breakout: { drag: [400, 500, 300, 520], key: "r", buttons: ["Restart"] },
    merge: { drag: [500, 300, 650, 300], key: "r", buttons: ["Restart"] },
    horde: { drag: [400, 200, 300, 400], key: "w", buttons: ["↑", "Shock"] },
    ropes: { drag: [250, 190, 360, 170], key: "Enter", buttons: ["Next level", "Show me"] },
};

function countColours({ data }) {
    const colours = new Set();
    for (let i = 0; i < data.length; i += 4) colours.add(data.readUInt32LE(i));
    return colours.size;
}

/** The canvas has its own shape, touches two sides of the room that the buttons leave, and hides none of them. */
async function assertFits(tab) {
    const box = await tab.canvasBox();
    const room = await tab.page.locator("main").boundingBox();
    const { width, height } = tab.page.viewportSize();
    assert.ok(Math.abs(box.width / 1.6 - box.height) < 1, "the picture is stretched");
    assert.ok(Math.abs(Math.min(room.width - box.width, room.height - box.height)) < 1, "the picture does not fit");
    const boxes = await Promise.all((await tab.page.getByRole("button").all()).map((one) => one.boundingBox()));
    if (await tab.page.getByRole("link").count() === 0) assert.deepEqual(room, { x: 0, y: 0, width, height });
    for (const { x, y, width: across, height: down } of [box, ...boxes])
        assert.ok(x > -1 && y > -1 && x + across < width + 1 && y + down < height + 1, "something is off the screen");
    for (const one of boxes) {
        const beside = one.x + one.width <= box.x || one.x >= box.x + box.width;
        const aboveOrBelow = one.y + one.height <= box.y || one.y >= box.y + box.height;
        assert.ok(beside || aboveOrBelow, "a button is over the picture");
    }
}

for (const [name, { drag, key, buttons }] of Object.entries(programs)) {
    for (const [size, screen] of Object.entries(screens)) {
        test(`${name} loads, fits and draws by the real clock: ${size}`, () =>
            site.visit(`${name}.html`, screen, async (tab) => {
                await tab.started();
                await tab.page.waitForFunction(() => document.querySelector("canvas").width >= 1152);
                await assertFits(tab);
                assert.ok(countColours(await tab.seen()) > 500, "the page is blank");
                await tab.saveScreenshot(`${name}-${size}`);
            }, { realClock: true }));
    }

    for (const size of ["desktop", "phone"]) {
        test(`${name} reacts to each kind of input: ${size}`, async () => {
            // Every run has the same frames: 3 after `begin` and 6 after `goOn`.
            const run = (begin, goOn) => site.pictureAfter(name, screens[size], async (tab) => {
                const [from, to] = [await tab.place(drag[0], drag[1]), await tab.place(drag[2], drag[3])];
                await begin?.(tab, from);
                await tab.frames(3);
                await goOn?.(tab, to);
                await tab.frames(6);
            });
            const isPhone = size === "phone";
            const move = (tab, at) => (isPhone ? tab.touch(0, at) : tab.mouse.move(...at));
            const press = (tab, at) => move(tab, at).then(() => isPhone || tab.mouse.down());
            const click = (tab, at) => press(tab, at).then(() => (isPhone ? tab.lift(0) : tab.mouse.up()));

            const dragged = await run(press, move);
            assert.notEqual(dragged, await run(), "a drag");
            if (!isPhone) assert.notEqual(dragged, await run(move, move), "the mouse's button");

            // Keys and buttons follow a click, since restarting a game that has not begun would change nothing.
            const clicked = await run(click);
            assert.equal(await run(click), clicked, "the same input gave two pictures, so a difference proves nothing");
            assert.notEqual(await run(click, (tab) => tab.keyboard.down(key)), clicked, `the key ${key}`);
            for (const label of isPhone ? buttons : [])
                assert.notEqual(await run(click, async (tab) => press(tab, await tab.button(label))), clicked, label);
        });
    }
}

for (const size of ["desktop", "upright"]) {
    test(`the index shows every program, and leads to it and back: ${size}`, () =>
        site.visit("", screens[size], async (tab) => {
            const links = await tab.page.locator("a:has(.picture)").evaluateAll((all) =>
                all.map((link) => link.getAttribute("href")));
            assert.deepEqual(links, Object.keys(programs).map((name) => `${name}.html`));
            assert.ok(countColours(await tab.seen()) > 2000, "the pictures are missing");
            await tab.saveScreenshot(`index-${size}`);

            await tab.page.getByRole("heading", { name: "Pool" }).click();
            await tab.started();
            if (size === "desktop") await tab.keyboard.press("Escape");
            else await tab.page.getByRole("link", { name: "All examples" }).tap();
            await tab.page.waitForURL("**/site/index.html");
        }, { realClock: true }));
}

/** The middle of breakout's paddle in a screenshot. It is the only pale thing in its row. */
async function paddleInWindow(tab) {
    const { width, data } = await tab.seen();
    const row = Math.floor((await tab.place(0, 668))[1]);
    const xs = [...Array(width).keys()].filter((x) => data[4 * (row * width + x)] > 180);
    assert.ok(xs.length > 0, "there is no paddle");
    return xs.reduce((sum, x) => sum + x) / xs.length + 0.5;
}

for (const deviceScaleFactor of [1, 1.25, 2]) {
    test(`the paddle is under the mouse as the window is resized: pixel ratio ${deviceScaleFactor}`, () =>
        site.visit("breakout.html", { ...screens.desktop, deviceScaleFactor }, async (tab) => {
            await tab.started();
            for (const [width, height, x] of [[1300, 760, 300], [1500, 500, 950], [600, 900, 130]]) {
                await tab.page.setViewportSize({ width, height });
                await tab.frames(1);
                await assertFits(tab);
                await tab.mouse.move(x, height / 2);
                await tab.frames(3);
                const paddle = await paddleInWindow(tab);
                assert.ok(Math.abs(paddle - x) < 1.5, `the mouse is at ${x} of ${width}, and the paddle at ${paddle}`);
            }
        }));
}

test("the paddle is under a finger as a phone is turned", () =>
    site.visit("breakout.html", screens.phone, async (tab) => {
        await tab.started();
        for (const [{ viewport }, x] of [[screens.phone, 600], [screens.upright, 100]]) {
            await tab.page.setViewportSize(viewport);
            await tab.frames(1);
            await assertFits(tab);
            await tab.touch(0, [x, viewport.height / 2]);
            await tab.frames(3);
            const paddle = await paddleInWindow(tab);
            assert.ok(Math.abs(paddle - x) < 1.5, `the finger is at ${x}, and the paddle at ${paddle}`);
            await tab.lift(0);
        }
    }));

test("the picture has the screen's own dots, and gives them up only while frames are slow", () =>
    site.visit("pool.html", { viewport: { width: 960, height: 700 }, deviceScaleFactor: 2 }, async (tab) => {
        const dots = () => tab.page.evaluate(() => document.querySelector("canvas").width);
        await tab.started();
        await tab.frames(30, { cost: 5 });
        assert.equal(await dots(), 1920);
        await tab.frames(70, { cost: 20 });
        assert.equal(await dots(), 1152);
        await assertFits(tab);
        await tab.frames(250, { cost: 2 });
        assert.equal(await dots(), 1920);
    }));

/** Pinball's picture, once the flippers have had time to follow the last input. */
function flippersAfter(screen, act) {
    return site.pictureAfter("pinball", screen, async (tab) => {
        await act(tab);
        await tab.frames(30);
    });
}

test("two thumbs hold both flippers, and let go one at a time", async () => {
    const byKeys = (...keys) => flippersAfter(screens.phone, async (tab) => {
        for (const key of keys) await tab.keyboard.down(key);
    });
    const onButtons = async (tab) => {
        await tab.touch(0, await tab.button("Left"));
        await tab.touch(1, await tab.button("Right"));
    };
    const onPicture = async (tab) => {
        await tab.touch(0, await tab.place(200, 500));
        await tab.touch(1, await tab.place(900, 500));
    };
    const leftAlone = (tab) => onButtons(tab).then(() => tab.frames(1)).then(() => tab.lift(1));
    const [both, left] = [await byKeys("a", "d"), await byKeys("a")];
    assert.notEqual(both, left);
    assert.equal(await flippersAfter(screens.phone, onButtons), both);
    const launching = await byKeys("a", "d", "Space");
    const onLaunchToo = (tab) => onButtons(tab).then(async () => tab.touch(2, await tab.button("Launch")));
    assert.notEqual(launching, both);
    assert.equal(await flippersAfter(screens.phone, onLaunchToo), launching);
    assert.equal(await flippersAfter(screens.phone, onPicture), launching);
    assert.equal(await flippersAfter(screens.phone, leftAlone), await flippersAfter(screens.phone, async (tab) => {
        for (const key of ["a", "d"]) await tab.keyboard.down(key);
        await tab.frames(1);
        await tab.keyboard.up("d");
    }));
});

test("a thumb slides from one arrow to the next", async () => {
    const walk = (start, turn) => site.pictureAfter("horde", screens.phone, async (tab) => {
        await start(tab);
        await tab.frames(3);
        await turn(tab);
        await tab.frames(3);
    });
    const thumbOn = (label) => async (tab) => tab.touch(0, await tab.button(label));
    const turnByKeys = (tab) => tab.keyboard.up("w").then(() => tab.keyboard.down("d"));
    assert.equal(await walk(thumbOn("↑"), thumbOn("→")), await walk((tab) => tab.keyboard.down("w"), turnByKeys));
});

test("keys are let go when the page loses the focus", async () => {
    const holdThen = (act) => flippersAfter(screens.desktop, async (tab) => {
        // The focus moves for real, into a frame. In a headless browser no other window could take it.
        await tab.page.evaluate(() => document.body.append(document.createElement("iframe")));
        await tab.keyboard.down("ArrowLeft");
        await tab.frames(10);
        await act?.(tab);
    });
    const released = await holdThen((tab) => tab.keyboard.up("ArrowLeft"));
    assert.notEqual(await holdThen(), released);
    assert.equal(await holdThen((tab) => tab.page.evaluate(() => frames[0].focus())), released);
});

test("a second is 60 ticks at any refresh rate", async () => {
    const afterFrames = (count, rate) =>
        site.pictureAfter("ropes", screens.desktop, (tab) => tab.frames(count, { rate }));
    const expected = await afterFrames(60, 60);
    assert.notEqual(await afterFrames(59, 60), expected);
    for (const rate of [30, 75, 120, 144]) assert.equal(await afterFrames(rate, rate), expected, `${rate} Hz`);
});

test("a pinch and a swipe neither zoom nor scroll", () =>
    site.visit("merge.html", screens.upright, async (tab) => {
        await tab.started();
        await tab.frames(1);
        for (let apart = 20; apart < 180; apart += 20) {
            await tab.touch(0, [195 - apart, 400]);
            await tab.touch(1, [195 + apart, 400]);
        }
        await tab.lift(1);
        for (let y = 400; y > 100; y -= 40) await tab.touch(0, [100, y]);
        await tab.lift(0);
        await tab.seen(); // lets the browser draw
        assert.deepEqual(await tab.page.evaluate(() => [visualViewport.scale, visualViewport.pageTop]), [1, 0]);
    }));

test("the address gives flags, and a bad one gets its error", async () => {
    const ropes = (query) => site.visit(`ropes.html?${query}`, screens.desktop, async (tab) => {
        await tab.started();
        await tab.frames(1);
        return tab.picture();
    });
    const first = await ropes("");
    assert.notEqual(await ropes("level=3"), first);
    assert.equal(await ropes("utm_source=elsewhere"), first);

    await site.visit("pool.html?seed=many", screens.desktop, async (tab) => {
        await tab.page.getByText("Pool: --seed takes a whole number").waitFor();
        assert.equal(tab.errors.splice(0).length, 1);
    });
});

test("a page runs from a folder, with no server", () =>
    site.visit(pathToFileURL(path.join(folder, "site", "polar.html")).href, screens.desktop, async (tab) => {
        await tab.started();
        await tab.frames(1);
        assert.ok(countColours(await tab.seen()) > 500);
    }));
