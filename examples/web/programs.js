// What each program needs of its page. A program that is not listed gets `default`.
//
//   flags        the flags besides --seed that the address may give, as in ropes.html?level=3
//   left, right  the buttons of a touch screen. Each holds a key, and "arrows" is a pad of the eight directions.
//                A button's style is a class of player.css.
//   fingerHolds  the keys that a finger on the picture holds, by its place in canvas pixels, if not just "pointer"
"use strict";

const restart = { label: "Restart", key: "r", style: "apart" };

const programs = {
    default: { right: [restart] },
    sandbox: { flags: ["scene"] }, // it draws buttons of its own
    polar: {}, // and so does this
    pinball: {
        left: [{ label: "Left", key: "left", style: "large" }],
        right: [restart, { label: "Launch", key: "space" }, { label: "Right", key: "right", style: "large" }],
        // There is only one pointer, and two thumbs must be able to hold both flippers.
        fingerHolds: ({ x }) => [x < 576 ? "left" : "right", "space"],
    },
    horde: {
        left: ["arrows"],
        right: [restart, { label: "Shock", key: "space", style: "large" }],
        fingerHolds: () => [], // a finger aims, without spending the shockwave
    },
    ropes: {
        flags: ["level"],
        right: [restart, { label: "Show me", key: "space" }, { label: "Next level", key: "enter" }],
    },
};
