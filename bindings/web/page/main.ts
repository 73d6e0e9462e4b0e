// Takes the best path that the browser has, and keeps it running. "?path=webgl" or "?path=webgpu" chooses one.
import { GpuError, load, requestDevice } from "ooze";
import { addButtons } from "./buttons.js";
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { Pace } from "./pace.js";
import type { Renderer } from "./renderer.js";
import { Slimes } from "./slimes.js";
import type { Vector } from "./vectors.js";

/** What outlives a lost device. */
interface Kept {
    material: Slimes["material"];
    color: Slimes["color"];
    center?: Vector;
}

const status = document.getElementById("status") as HTMLElement;
const camera = new Camera();
let devicesLost = 0;

async function start(kept: Kept): Promise<void> {
    const wanted = new URLSearchParams(location.search).get("path");
    const device = wanted === "webgl" || devicesLost > 1 ? null : await requestDevice(wanted === "webgpu").catch(() => null);
    const canvas = document.createElement("canvas");
    document.querySelector("canvas")?.remove();
    document.body.prepend(canvas);
    const [ooze, renderer] = await Promise.all([
        load({ device: device ?? undefined }),
        device
            ? import("./webgpu.js").then((module) => module.openWebGpu(canvas, device))
            : import("./webgl.js").then((module) => module.openWebGl(canvas)),
    ] satisfies [unknown, Promise<Renderer>]);
    const threads = `${ooze.threads} thread${ooze.threads > 1 ? "s" : ""}`;
    const path = device ? "WebGPU: simulated and ray-traced on the GPU" : `WebGL 2: simulated on ${threads} of the CPU`;

    const slimes = Object.assign(new Slimes(ooze, device ? "gpu" : "cpu"), { material: kept.material, color: kept.color });
    slimes.reset(kept.center);
    const running = new AbortController();
    const controls = new Controls(canvas, slimes, camera, running.signal);
    addButtons(slimes, running.signal);
    // For the browser's console, and for tests.
    Object.assign(globalThis, { slimes, camera, device });

    let center = slimes.center;
    const restart = () => {
        if (running.signal.aborted) return;
        running.abort();
        ++devicesLost;
        status.textContent = "The GPU was lost. Starting again…";
        slimes.world.close();
        device?.destroy();
        start({ material: slimes.material, color: slimes.color, center: [center[0], center[1] + 0.2, center[2]] }).catch(fail);
    };
    device?.lost.then(restart);

    const pace = new Pace();
    const frame = (now: number) => {
        if (running.signal.aborted) return;
        try {
            if (renderer.isReady) {
                const seconds = pace.startFrame(now, canvas);
                slimes.step(seconds, controls.direction, pace.budgetMs);
                center = slimes.center;
                camera.follow(center, seconds, canvas.width / canvas.height);
                renderer.draw(slimes, camera.view, seconds);
                pace.endFrame((rate) => {
                    const particles = slimes.goos.reduce((sum, goo) => sum + goo.state.particleCount, 0);
                    status.textContent = `${path} · ${particles.toLocaleString()} particles · ${rate.toFixed(0)} frames a second`;
                });
            }
            requestAnimationFrame(frame);
        } catch (error) {
            if (error instanceof GpuError) restart();
            else fail(error);
        }
    };
    requestAnimationFrame(frame);
}

function fail(error: unknown): void {
    status.textContent = `The slime has stopped: ${error instanceof Error ? error.message : error}`;
    console.error(error);
}

start({ material: "slime", color: "teal" }).catch(fail);
