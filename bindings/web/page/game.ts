import { GpuError, type Ooze } from "ooze";
import { addButtons } from "./buttons.js";
import type { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { Pace } from "./pace.js";
import type { Renderer } from "./renderer.js";
import { Slimes } from "./slimes.js";
import type { Vector } from "./vectors.js";

/** One way to run the page, ready to start. */
export interface Path {
    name: string;
    canvas: HTMLCanvasElement;
    ooze: Ooze;
    renderer: Renderer;
    device: GPUDevice | null;
}

/** Plays on one path until it is stopped. */
export class Game {
    readonly slimes: Slimes;
    readonly controls: Controls;
    /** Settles when the GPU is lost, and rejects on any other error. */
    readonly lost: Promise<unknown>;
    readonly #path: Path;
    readonly #running = new AbortController();
    #center: Vector;

    /** Takes over the slime's look and place from the game `before`, and stops that. */
    constructor(path: Path, camera: Camera, report: (text: string) => void, before?: Game) {
        this.#path = path;
        this.slimes = new Slimes(path.ooze, path.device ? "gpu" : "cpu");
        this.#center = [0, 0.4, 0.2];
        if (before) {
            Object.assign(this.slimes, { material: before.slimes.material, color: before.slimes.color });
            this.#center = [before.#center[0], before.#center[1] + 0.1, before.#center[2]];
            before.#stop();
        }
        this.slimes.reset(this.#center);
        document.body.prepend(path.canvas);
        this.controls = new Controls(path.canvas, this.slimes, camera, this.#running.signal);
        addButtons(this.slimes, this.#running.signal);
        this.lost = new Promise((resolve, reject) => {
            const pace = new Pace();
            const frame = (now: number) => {
                if (this.#running.signal.aborted) return;
                try {
                    if (path.renderer.isReady) this.#playFrame(now, pace, camera, report);
                    requestAnimationFrame(frame);
                } catch (error) {
                    (error instanceof GpuError ? resolve : reject)(error);
                }
            };
            requestAnimationFrame(frame);
            path.device?.lost.then(resolve);
        });
    }

    #playFrame(now: number, pace: Pace, camera: Camera, report: (text: string) => void): void {
        const { name, canvas, renderer } = this.#path;
        const seconds = pace.startFrame(now, canvas);
        this.slimes.step(seconds, this.controls.direction, pace.budgetMs);
        this.#center = this.slimes.center;
        camera.follow(this.#center, seconds, canvas.width / canvas.height);
        renderer.draw(this.slimes, camera.view, seconds);
        pace.endFrame((rate) => {
            const particles = this.slimes.goos.reduce((sum, goo) => sum + goo.state.particleCount, 0);
            report(`${name} · ${particles.toLocaleString()} particles · ${rate.toFixed(0)} frames a second`);
        });
    }

    #stop(): void {
        this.#running.abort();
        this.#path.canvas.remove();
        this.slimes.world.close();
        this.#path.device?.destroy();
    }
}
