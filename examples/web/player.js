// Starts one program, fits its picture to the window and runs its frames. The other half is window/browser.cpp.
"use strict";

/**
 * Chooses how many dots to draw along each canvas pixel. It matches the screen's own dots where it can, but the picture
 * is drawn on the CPU, so a machine that cannot keep up gets fewer, and the browser stretches them.
 */
class Density {
    static most = 2.5; // a picture 2,880 dots wide
    static slowFrame = 12; // ms, of the 16.7 in a tick: the browser needs the rest
    static quickFrame = 5; // ms: with twice the dots it would still not be slow
    static slowFramesToHalve = 20; // more than there were others, so a hiccup changes nothing
    static quickFramesToDouble = 120; // in a row
    #limit = Density.most;
    #value = 1;
    #slowFrames = 0;
    #quickFrames = 0;

    choose(dotsAcross) {
        this.#value = Math.max(1, Math.min(this.#limit, dotsAcross / canvasSize.width));
        return this.#value;
    }

    noteFrame(milliseconds) {
        this.#slowFrames = Math.max(0, this.#slowFrames + (milliseconds > Density.slowFrame ? 1 : -1));
        this.#quickFrames = milliseconds < Density.quickFrame ? this.#quickFrames + 1 : 0;
        if (this.#slowFrames === Density.slowFramesToHalve) this.#setLimit(this.#value * Math.SQRT1_2);
        if (this.#quickFrames === Density.quickFramesToDouble) this.#setLimit(this.#limit * Math.SQRT2);
    }

    #setLimit(limit) {
        this.#limit = Math.max(1, Math.min(Density.most, limit));
        this.#slowFrames = this.#quickFrames = 0;
    }
}

/** Centres the canvas in its parent, as large as fits, on whole dots of the screen. Returns its width in those dots. */
function fit(canvas) {
    const room = canvas.parentElement.getBoundingClientRect();
    const scale = Math.min(room.width / canvasSize.width, room.height / canvasSize.height);
    const width = Math.round(canvasSize.width * scale * devicePixelRatio);
    const height = Math.round((width * canvasSize.height) / canvasSize.width);
    const left = Math.round((room.width * devicePixelRatio - width) / 2);
    const top = Math.round((room.height * devicePixelRatio - height) / 2);
    for (const [name, dots] of Object.entries({ width, height, left, top }))
        canvas.style[name] = `${dots / devicePixelRatio}px`;
    return width;
}

/** Other parameters are ignored, since sites add their own to a link. */
function flagsFromAddress(program) {
    const query = new URLSearchParams(location.search);
    const given = ["seed", ...(program.flags ?? [])].filter((flag) => query.has(flag));
    return given.flatMap((flag) => [`--${flag}`, query.get(flag)]);
}

function play(name) {
    const program = programs[name] ?? programs.default;
    const canvas = document.querySelector("canvas");
    const context = canvas.getContext("2d", { alpha: false });
    const status = document.querySelector("[role=status]");
    const density = new Density();
    let state = "loading"; // then "running", and at last "closed"
    let presented = false;

    const runFrame = (now) => {
        const start = performance.now();
        presented = false;
        module._window_run_frame(now / 1000, density.choose(fit(canvas)));
        if (presented) density.noteFrame(performance.now() - start);
        if (state === "running") requestAnimationFrame(runFrame);
    };

    // Emscripten adds the program's functions to this object.
    const module = {
        arguments: flagsFromAddress(program),
        printErr(line) {
            console.error(line);
            if (state === "loading") status.textContent = line; // such as a bad flag
        },
        onOpen(title, controls) {
            state = "running";
            status.textContent = "";
            canvas.setAttribute("aria-label", `${title}: ${controls}`);
            fit(canvas);
            connectControls(program, canvas, ({ x, y }) => module._window_point(x, y), (key, down) =>
                module.ccall("window_set_key", "number", ["string", "number"], [key, down]));
            requestAnimationFrame(runFrame);
        },
        onPresent(image) {
            if (canvas.width !== image.width || canvas.height !== image.height)
                Object.assign(canvas, { width: image.width, height: image.height });
            context.putImageData(image, 0, 0);
            presented = true;
        },
        onClose() {
            state = "closed";
            location.assign("index.html");
        },
    };

    // The Back button may bring the page back just as it was left, with its program ended.
    addEventListener("pageshow", () => state === "closed" && location.reload());
    addEventListener("error", (event) => (status.textContent = `The program stopped.\n${event.message}`));
    addButtons(program);
    startProgram(module).catch((error) => {
        status.textContent = `The program could not start. It needs a browser with WebAssembly SIMD.\n${error}`;
    });
}
