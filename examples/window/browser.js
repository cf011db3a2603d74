// The functions that browser.cpp calls. Each passes the call on to the page, in JavaScript's own types.
mergeInto(LibraryManager.library, {
    page_open: function (name, controls) {
        Module["onOpen"](UTF8ToString(name), UTF8ToString(controls));
    },
    page_present: function (rgba, columns, rows) {
        Module["onPresent"](new ImageData(new Uint8ClampedArray(HEAPU8.buffer, rgba, 4 * columns * rows), columns));
    },
    page_close: function () {
        Module["onClose"]();
    },
});
