// Sends a world's warnings to the browser's console.
#include <emscripten/console.h>
#include <emscripten/emscripten.h>
#include <ooze/ooze.h>

extern "C" EMSCRIPTEN_KEEPALIVE decltype(OozeWorldDef::log) ooze_web_logger() {
    return [](void* /*user*/, const char* warning) { emscripten_console_warnf("Ooze: %s", warning); };
}
