// The loaders that Emscripten writes.
declare module "*/ooze_plain.js" {
    export default function instantiate(options: object): Promise<import("./ooze.js").Wasm>;
}
declare module "*/ooze_threads.js" {
    export { default } from "*/ooze_plain.js";
}
declare module "*/ooze_webgpu.js" {
    export { default } from "*/ooze_plain.js";
}
