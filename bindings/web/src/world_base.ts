import type { World, WorldDef } from "./api.js";
import { Call } from "./call.js";
import { argumentOf, type Codec, noteSizes, readItems } from "./codecs.js";
import { FreedError, GpuError, refusal } from "./errors.js";
import type { Ooze } from "./ooze.js";
import { bodyKinds, structs, worldDef } from "./tables.js";

/** @internal A function whose first parameter is the world. */
export interface Signature {
    name: string;
    inputs: [string, Codec][];
    output?: Codec;
    /** The output is a list of objects or a flat array, the output's size is passed too, or the function returns a flag and no result. */
    form?: "list" | "flat" | "sized" | "flag";
}

/** A reference to an object of a world. */
export class Handle {
    readonly world: World;
    /** @internal */
    readonly index: number;
    /** @internal */
    readonly generation: number;

    /** @internal */
    constructor(world: World, index: number, generation: number) {
        this.world = world;
        this.index = index;
        this.generation = generation;
    }
}

export class WorldBase {
    readonly ooze: Ooze;
    #address = 0;
    readonly #classes: Record<string, typeof Handle>;
    readonly #handles = new Map<string, Handle>();

    /** @internal */
    constructor(ooze: Ooze, def: WorldDef, classes: Record<string, typeof Handle>) {
        if (def.backend === "gpu" && ooze.runner === 0) throw new GpuError("the GPU back end needs load({ device })");
        this.ooze = ooze;
        this.#classes = classes;
        this.withCall((call) => {
            const threads = ooze.threads > 1 ? def.threads || ooze.threads : 1;
            const address = Number(argumentOf(structs.WorldDef, call, { ...def, threads }, "def"));
            const made = call.allocate(4);
            call.setWord(address + worldDef.gpu, ooze.runner);
            call.setWord(address + worldDef.log, ooze.wasm._ooze_web_logger());
            ooze.check(ooze.wasm._ooze_world_create(address, made));
            this.#address = call.pointerAt(made);
        });
    }

    /** Frees the world and everything in it. Any later use of them throws a `FreedError`. */
    close(): void {
        if (this.#address !== 0) this.ooze.wasm._ooze_world_destroy(this.#address);
        this.#address = 0;
    }

    /** @internal */
    get address(): number {
        if (this.#address === 0) throw new FreedError("the world has been closed");
        return this.#address;
    }

    /** @internal */
    withCall<Result>(work: (call: Call) => Result): Result {
        const call = new Call(this);
        try {
            return work(call);
        } finally {
            call.free();
        }
    }

    /** @internal */
    invoke({ name, inputs, output, form }: Signature, values: unknown[]): unknown {
        return this.withCall((call) => {
            for (const [i, [parameter]] of inputs.entries()) noteSizes(call, parameter, values[i]);
            const given = inputs.map(([parameter, codec], i) => argumentOf(codec, call, values[i], parameter));
            const made = output ? call.allocate(Math.max(output.size, 8)) : 0;
            const hasCount = form === "list" || form === "flat";
            if (output) given.push(made, ...(hasCount ? [made + 4] : form === "sized" ? [output.size] : []));
            const result = this.ooze.wasm[`_${name}`](this.address, ...given);
            if (form === "flag") return result !== 0;
            this.ooze.check(result);
            if (output && form === "list")
                return readItems(output, call, call.pointerAt(made), call.pointerAt(made + 4));
            if (form === "flat") call.sizes.count = call.pointerAt(made + 4);
            return output?.read(call, made);
        });
    }

    /** @internal Null for the zero id. */
    handleOf(kind: string, index: number, generation: number): Handle | null {
        if (generation === 0) return null;
        const known = this.#handles.get(`${kind}${index}`);
        if (known?.generation === generation) return known;
        const made = new this.#classes[kind](this as unknown as World, index, generation);
        // An event may name an object whose place has since been taken.
        if (!known || generation > known.generation) this.#handles.set(`${kind}${index}`, made);
        return made;
    }

    /** @internal */
    checked(value: unknown, kind: string, name: string): Handle {
        if (value instanceof this.#classes[kind] && (value.world as WorldBase) === this) return value;
        throw refusal(name, value, `a ${kind} of the same world`);
    }

    /** @internal The name of a body's class, and its OozeBodyKind. */
    kindOfBody(value: unknown, name: string): [string, number] {
        const found = Object.entries(bodyKinds).find(
            ([kind]) => kind in this.#classes && value instanceof this.#classes[kind],
        );
        if (!found) throw refusal(name, value, "a body");
        return found;
    }

    /** @internal */
    nameOfKind(number: number): string {
        return Object.keys(bodyKinds).find((kind) => bodyKinds[kind] === number) ?? "";
    }
}
