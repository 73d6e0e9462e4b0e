import { OozeError } from "./errors.js";
import type { Ooze } from "./ooze.js";
import type { WorldBase } from "./world_base.js";

/** The memory that one call's arguments take, and the lengths that its arrays share. */
export class Call {
    readonly ooze: Ooze;
    readonly world: WorldBase;
    /** By the C name of the field or parameter that holds each. */
    readonly sizes: Record<string, number | undefined> = {};
    /** The address of the first id among the arguments. */
    subject = 0;
    readonly #blocks: number[] = [];

    constructor(world: WorldBase) {
        this.ooze = world.ooze;
        this.world = world;
    }

    /** Zeroed, unless the caller fills it all. */
    allocate(size: number, isFilled = false): number {
        const address = this.ooze.wasm._malloc(Math.max(size, 1)) >>> 0;
        if (address === 0) throw new OozeError("memory ran out");
        this.#blocks.push(address);
        if (!isFilled) new Uint8Array(this.ooze.view.buffer, address, size).fill(0);
        return address;
    }

    pointerAt(address: number): number {
        return this.ooze.view.getUint32(address, true);
    }

    setWord(address: number, value: number): void {
        this.ooze.view.setUint32(address, value, true);
    }

    free(): void {
        for (const address of this.#blocks) this.ooze.wasm._free(address);
    }
}
