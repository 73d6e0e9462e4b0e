// Plays at once on WebGL 2, and moves to WebGPU when that has compiled its kernels. "?path=webgl" stays on WebGL 2, and
// "?path=webgpu" takes a software device too.
import { load, requestDevice } from "ooze";
import { Camera } from "./camera.js";
import { Game, type Path } from "./game.js";
import { openWebGl } from "./webgl.js";

const status = document.getElementById("status") as HTMLElement;
const wanted = new URLSearchParams(location.search).get("path");
const camera = new Camera();
let note = "";

const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

async function webGlPath(): Promise<Path> {
    const canvas = document.createElement("canvas");
    const [ooze, renderer] = await Promise.all([load(), openWebGl(canvas)]);
    const name = `WebGL 2: simulated on ${ooze.threads} thread${ooze.threads > 1 ? "s" : ""} of the CPU`;
    return { name, canvas, ooze, renderer, device: null };
}

async function webGpuPath(): Promise<Path | null> {
    const device = await requestDevice(wanted === "webgpu");
    if (!device) return null;
    note = " · preparing WebGPU";
    const canvas = document.createElement("canvas");
    const [ooze, renderer] = await Promise.all([
        load({ device, lazy: device.adapterInfo.isFallbackAdapter }),
        import("./webgpu.js").then((module) => module.openWebGpu(canvas, device)),
    ]);
    return { name: "WebGPU: simulated and ray-traced on the GPU", canvas, ooze, renderer, device };
}

function play(path: Path, before?: Game): Game {
    const report = (text: string) => {
        status.textContent = text + note;
    };
    const game = new Game(path, camera, report, before);
    game.lost.catch(fail);
    // For the browser's console, and for tests.
    Object.assign(globalThis, { slimes: game.slimes, camera, device: path.device });
    return game;
}

function fail(error: unknown): void {
    status.textContent = `The slime has stopped: ${error instanceof Error ? error.message : error}`;
    console.error(error);
}

async function main(): Promise<void> {
    const mostTries = wanted === "webgl" ? 0 : 3;
    const floor = await webGlPath();
    let game = play(floor);
    for (let tries = 0; tries < mostTries; ++tries) {
        const better = await webGpuPath().catch(() => null);
        note = "";
        if (better) {
            while (game.controls.isInUse) await sleep(100);
            game = play(better, game);
            await game.lost;
            game = play(floor, game);
        }
        await sleep(1000); // a browser that has just started, or lost its GPU, may have no adapter yet
    }
}

main().catch(fail);
