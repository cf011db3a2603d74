// Turns the keyboard, the mouse and the fingers into the pointer and the keys of window::Input.
"use strict";

const canvasSize = { width: 1152, height: 720 }; // of window::Canvas

/** Which keys each source holds. A source is a key of the keyboard or a pointer, and several may hold the same key. */
class HeldKeys {
    #bySource = new Map();
    #setKey;

    /** setKey(name, down) tells the program, and returns whether it has such a key. */
    constructor(setKey) {
        this.#setKey = setKey;
    }

    /** From now on `source` holds these keys and no others. Returns whether the program knows any of them. */
    hold(source, keys) {
        const before = this.#bySource.get(source) ?? [];
        const known = keys.filter((key) => before.includes(key) || this.#setKey(key, true));
        if (known.length > 0) this.#bySource.set(source, known);
        else this.#bySource.delete(source);

        const held = [...this.#bySource.values()].flat();
        for (const key of before) if (!held.includes(key)) this.#setKey(key, false);
        for (const button of document.querySelectorAll("button"))
            button.classList.toggle("held", keysOf(button).every((key) => held.includes(key)));
        return known.length > 0;
    }

    releaseAll() {
        for (const source of [...this.#bySource.keys()]) this.hold(source, []);
    }
}

function keysOf(button) {
    return button.dataset.keys.split(" ");
}

function makeButton(label, keys) {
    const button = Object.assign(document.createElement("button"), { textContent: label, tabIndex: -1 });
    button.dataset.keys = keys;
    return button;
}

function makeArrows() {
    const pad = Object.assign(document.createElement("div"), { className: "arrows" });
    pad.append(
        makeButton("", "up left"), makeButton("↑", "up"), makeButton("", "up right"),
        makeButton("←", "left"), document.createElement("span"), makeButton("→", "right"),
        makeButton("", "down left"), makeButton("↓", "down"), makeButton("", "down right"));
    return pad;
}

function addButtons(program) {
    for (const side of ["left", "right"]) {
        for (const entry of program[side] ?? []) {
            const element = entry === "arrows" ? makeArrows() : makeButton(entry.label, entry.key);
            if (entry.style) element.classList.add(entry.style);
            document.getElementById(side).append(element);
        }
    }
}

/** As on the desktop, WASD go by their place on the keyboard, and other keys by what is printed on them. */
function keyName(event) {
    const byPlace = { KeyW: "up", KeyA: "left", KeyS: "down", KeyD: "right", Space: "space" };
    return byPlace[event.code] ?? event.key.toLowerCase().replace("arrow", "");
}

function listenToKeyboard(held) {
    addEventListener("keydown", (event) => {
        // Shortcuts are the browser's. macOS sends no keyup while Command is down, so let go now.
        if (event.metaKey) held.releaseAll();
        if (event.ctrlKey || event.altKey || event.metaKey) return;
        if (held.hold(event.code, [keyName(event)])) event.preventDefault();
    });
    addEventListener("keyup", (event) => held.hold(event.code, []));
}

function listenToPointers(program, canvas, held, point) {
    const onPicture = new Set(); // the pointers that went down there, oldest first
    const onButtons = new Set();

    const follow = (event) => {
        if (onButtons.has(event.pointerId)) {
            // A finger may slide from one arrow to the next. It holds any other button until it lifts.
            const button = event.target.closest(".arrows")
                ? document.elementFromPoint(event.clientX, event.clientY)?.closest(".arrows button")
                : event.target.closest("button");
            held.hold(event.pointerId, button ? keysOf(button) : []);
            return;
        }
        const isDown = onPicture.has(event.pointerId);
        const isMouse = event.pointerType === "mouse";
        const box = canvas.getBoundingClientRect();
        const at = {
            x: ((event.clientX - box.left) / box.width) * canvasSize.width,
            y: ((event.clientY - box.top) / box.height) * canvasSize.height,
        };
        // Only one finger moves the pointer, or it would jump between them.
        const [oldest] = onPicture;
        const leads = oldest === undefined ? event.pointerType !== "touch" : oldest === event.pointerId;
        if (leads && box.width > 0) point(at);
        if (!isDown) return;
        if (isMouse) held.hold(event.pointerId, event.buttons & 1 ? ["pointer"] : []);
        else held.hold(event.pointerId, program.fingerHolds?.(at) ?? (leads ? ["pointer"] : []));
    };
    const lift = (event) => {
        onPicture.delete(event.pointerId);
        onButtons.delete(event.pointerId);
        held.hold(event.pointerId, []);
    };

    addEventListener("pointerdown", (event) => {
        if (event.target.closest("a")) return;
        (event.target.closest(".pad") ? onButtons : onPicture).add(event.pointerId);
        event.target.setPointerCapture(event.pointerId); // so that a drag may end outside the window
        follow(event);
    });
    addEventListener("pointermove", follow);
    addEventListener("pointerup", lift);
    addEventListener("pointercancel", lift);
    addEventListener("contextmenu", (event) => event.preventDefault()); // a long press would open it
}

/** Passes every input on to the program, by point({x, y}) and setKey(name, down). */
function connectControls(program, canvas, point, setKey) {
    const held = new HeldKeys(setKey);
    listenToKeyboard(held);
    listenToPointers(program, canvas, held, point);
    // The release of a key goes to whichever window has the focus by then.
    addEventListener("blur", () => held.releaseAll());
}
