// The game: a slime, the pieces that it splits into, and a tap.
import { type Goo, type GooDef, type Material, type Ooze, type Tap, World } from "ooze";
import { ballCount } from "./renderer.js";
import { limit, subtract, type Vector } from "./vectors.js";
import { bounds, boxes, spout } from "./yard.js";

/** Each has the strength with which it holds its shape. */
export const materials = { slime: 1, jelly: 1, honey: 0, water: 0 } satisfies Partial<Record<Material, number>>;
export const colors = {
    teal: { css: "#2cc", absorption: [7, 0.7, 1], scattering: 0 },
    lime: { css: "#6d2", absorption: [3.5, 0.3, 11], scattering: 0 },
    amber: { css: "#fa2", absorption: [0.3, 2.8, 14], scattering: 0 },
    pink: { css: "#f4a", absorption: [0.2, 9, 2.5], scattering: 0 },
    milk: { css: "#eee", absorption: [0.2, 0.3, 0.6], scattering: 22 },
};

const volume = 0.05; // m³
const speed = 1.3; // m/s

export class Slimes {
    readonly world: World;
    goos: Goo[] = [];
    material: keyof typeof materials = "slime";
    color: keyof typeof colors = "teal";
    #tap: Tap | null = null;
    #isGathering = false;
    readonly #commands = new WeakMap<Goo, string>();

    constructor(ooze: Ooze, backend: "cpu" | "gpu") {
        this.world = new World(ooze, { backend, bounds });
        for (const { center, size } of boxes) this.world.addCollider({ box: size, position: center });
    }

    get isPouring(): boolean {
        return this.#tap !== null;
    }

    get center(): Vector {
        return this.goos[0].state.center;
    }

    reset(position: Vector = [0, 0.5, 0.2]): void {
        if (this.#tap) this.toggleTap();
        for (const goo of this.goos) goo.destroy();
        this.goos = [
            this.world.addGoo({ position, volume, maxVolume: 2 * volume, eyes: true, bubbles: 14, ...this.#look() }),
        ];
    }

    restyle(): void {
        for (const goo of this.goos) goo.tune(this.#look());
    }

    jump(): void {
        for (const goo of this.goos) goo.jump(3.2);
    }

    split(): void {
        if (this.goos.length === ballCount) return;
        const largest = this.goos.reduce((a, b) => (b.state.mass > a.state.mass ? b : a));
        const half = largest.split([1, 0, 0]);
        const kick = 0.9 * half.state.mass; // N s
        largest.nudge([-kick, kick, 0]);
        half.nudge([kick, kick, 0]);
        this.goos.push(half);
        this.#isGathering = false;
    }

    /** The pieces walk to the first, and join it. */
    merge(): void {
        for (const goo of this.goos.slice(1)) this.goos[0].merge(goo);
        this.#isGathering = true;
    }

    toggleTap(): void {
        this.#tap?.destroy();
        this.#tap = this.#tap
            ? null
            : this.world.addTap({ goo: this.goos[0], position: spout, radius: 0.035, velocity: [0, -0.9, 0] });
    }

    /** `direction` has a length of up to 1. */
    step(seconds: number, direction: Vector, budgetMs: number): void {
        for (const [i, goo] of this.goos.entries()) {
            const [x, , z] =
                i > 0 && this.#isGathering
                    ? limit(subtract(this.center, goo.state.center), 0.4).map((part) => 2.5 * part)
                    : direction;
            // A command wakes goo, so only a change is sent.
            if (this.#commands.get(goo) !== `${x} ${z}`) goo.move([speed * x, 0, speed * z]);
            this.#commands.set(goo, `${x} ${z}`);
        }
        this.world.adapt({ budgetMs });
        this.world.step(seconds);
        this.goos = this.goos.filter((goo) => goo.exists);
    }

    #look(): GooDef {
        const { absorption, scattering } = colors[this.color];
        return { material: this.material, hold: materials[this.material], absorption, scattering };
    }
}
