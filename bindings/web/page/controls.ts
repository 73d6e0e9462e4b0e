// Mouse, touch and keys.
import { Goo } from "ooze";
import type { Camera } from "./camera.js";
import type { Slimes } from "./slimes.js";
import { add, dot, limit, scale, subtract, type Vector } from "./vectors.js";

interface Pointer {
    x: number;
    y: number;
    /** Missing for a pointer that went down on the ground. */
    grip?: { goo: Goo; point: Vector; from: [number, number]; hand?: number };
}

const keyDirections: Record<string, Vector> = {
    KeyW: [0, 0, -1],
    ArrowUp: [0, 0, -1],
    KeyS: [0, 0, 1],
    ArrowDown: [0, 0, 1],
    KeyA: [-1, 0, 0],
    ArrowLeft: [-1, 0, 0],
    KeyD: [1, 0, 0],
    ArrowRight: [1, 0, 0],
};

export class Controls {
    readonly #slimes: Slimes;
    readonly #camera: Camera;
    readonly #keys = new Set<string>();
    readonly #pointers = new Map<number, Pointer>();

    constructor(canvas: HTMLCanvasElement, slimes: Slimes, camera: Camera, signal: AbortSignal) {
        this.#slimes = slimes;
        this.#camera = camera;
        const placeOf = (event: PointerEvent) => ({
            x: (2 * event.offsetX) / canvas.clientWidth - 1,
            y: 1 - (2 * event.offsetY) / canvas.clientHeight,
        });
        const press = (event: PointerEvent) => {
            canvas.setPointerCapture(event.pointerId);
            this.#press(event.pointerId, placeOf(event));
        };
        const zoom = (event: WheelEvent) => {
            camera.zoom = Math.min(Math.max(camera.zoom * Math.exp(event.deltaY / 1000), 0.45), 1.8);
        };
        const forget = () => {
            this.#keys.clear();
            for (const id of this.#pointers.keys()) this.#lift(id);
        };
        canvas.addEventListener("pointerdown", press, { signal });
        canvas.addEventListener("pointermove", (event) => this.#move(event.pointerId, placeOf(event)), { signal });
        canvas.addEventListener("lostpointercapture", (event) => this.#lift(event.pointerId), { signal });
        canvas.addEventListener("wheel", zoom, { signal, passive: true });
        addEventListener("keydown", (event) => this.#keys.add(event.code), { signal });
        addEventListener("keyup", (event) => this.#keys.delete(event.code), { signal });
        addEventListener("blur", forget, { signal });
    }

    get isInUse(): boolean {
        return this.#keys.size + this.#pointers.size > 0;
    }

    /** Where the player wants the slime to go. The length is up to 1. */
    get direction(): Vector {
        let sum: Vector = [0, 0, 0];
        for (const key of this.#keys) sum = add(sum, keyDirections[key] ?? [0, 0, 0]);
        const { eye } = this.#camera.view;
        for (const { x, y, grip } of this.#pointers.values()) {
            if (grip) continue;
            const ray = this.#camera.rayThrough(x, y);
            const away = subtract(add(eye, ray, eye[1] / Math.max(-ray[1], 0.05)), this.#slimes.center);
            sum = add(sum, [away[0], 0, away[2]], 3);
        }
        return limit(sum, 1);
    }

    #press(id: number, { x, y }: Pointer): void {
        const ray = this.#camera.rayThrough(x, y);
        const { body, point } = this.#slimes.world.castRay(this.#camera.view.eye, ray, 30);
        const grip =
            body instanceof Goo
                ? { goo: body, point: add(point, ray, 0.02), from: [x, y] as [number, number] }
                : undefined;
        this.#pointers.set(id, { x, y, grip });
    }

    #move(id: number, { x, y }: Pointer): void {
        const pointer = this.#pointers.get(id);
        if (!pointer) return;
        Object.assign(pointer, { x, y });
        const { grip } = pointer;
        if (!grip?.goo.exists) return;
        if (grip.hand === undefined) {
            const taken = [...this.#pointers.values()].map((other) => other.grip?.hand);
            const hand = [0, 1, 2, 3].find((each) => !taken.includes(each));
            if (hand === undefined || Math.hypot(x - grip.from[0], y - grip.from[1]) < 0.02) return;
            grip.hand = hand;
            grip.goo.grabWith(hand, grip.point);
        }
        // The hand stays in the upright plane through where it took hold.
        const { eye } = this.#camera.view;
        const ray = this.#camera.rayThrough(x, y);
        const facing: Vector = [0, 0, 1];
        const to = add(eye, scale(ray, dot(subtract(grip.point, eye), facing) / Math.min(dot(ray, facing), -0.1)));
        grip.goo.dragWith(grip.hand, [Math.min(Math.max(to[0], -2), 2), Math.min(Math.max(to[1], 0.08), 2.2), to[2]]);
    }

    #lift(id: number): void {
        const grip = this.#pointers.get(id)?.grip;
        this.#pointers.delete(id);
        if (!grip?.goo.exists) return;
        if (grip.hand === undefined) grip.goo.poke(grip.point, 1.5);
        else grip.goo.releaseWith(grip.hand);
    }
}
