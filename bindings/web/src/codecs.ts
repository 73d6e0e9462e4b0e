// How each kind of value is checked, written to the library's memory and read from it. tables.ts composes these.
import type { Call } from "./call.js";
import { BadArgumentError, refusal } from "./errors.js";

export interface Codec {
    size: number;
    /** `name` is for errors and for lengths. */
    write(call: Call, address: number, value: unknown, name: string): void;
    read(call: Call, address: number): unknown;
    /** The value as an argument. Without this function, the argument is the value's address. */
    pass?(call: Call, value: unknown, name: string): number | bigint;
}

type Shape = (string | number)[];
type TypedArrayClass =
    | Float32ArrayConstructor
    | Float64ArrayConstructor
    | Uint32ArrayConstructor
    | Uint16ArrayConstructor
    | Uint8ArrayConstructor;
type Element = Codec & { Array: TypedArrayClass };
type Access = "Float32" | "Float64" | "Int32" | "Uint32" | "Uint16" | "Uint8";

export function camelCase(name: string): string {
    return name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function argumentOf(codec: Codec, call: Call, value: unknown, name: string): number | bigint {
    if (codec.pass) return codec.pass(call, value, name);
    const address = call.allocate(codec.size);
    codec.write(call, address, value, name);
    return address;
}

function scalar(
    access: Access,
    encode: (call: Call, value: unknown, name: string) => number,
    decode = (value: number, _: Call): unknown => value,
): Codec {
    const [set, get] = [`set${access}`, `get${access}`] as const;
    return {
        size: Number(access.replace(/\D/g, "")) / 8,
        pass: encode,
        write(call, address, value, name) {
            const encoded = encode(call, value, name); // which may grow the memory
            call.ooze.view[set](address, encoded, true);
        },
        read: (call, address) => decode(call.ooze.view[get](address, true), call),
    };
}

function real(_: Call, value: unknown, name: string): number {
    if (typeof value !== "number") throw refusal(name, value, "a number");
    return value;
}

function whole(least: number, most: number) {
    return (_: Call, value: unknown, name: string): number => {
        if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
        throw refusal(name, value, `a whole number from ${least} to ${most}`);
    };
}

export const float: Element = { ...scalar("Float32", real), Array: Float32Array };
export const double: Element = { ...scalar("Float64", real), Array: Float64Array };
export const uint8: Element = { ...scalar("Uint8", whole(0, 255)), Array: Uint8Array };
export const uint16: Element = { ...scalar("Uint16", whole(0, 65535)), Array: Uint16Array };
export const uint32: Element = { ...scalar("Uint32", whole(0, 2 ** 32 - 1)), Array: Uint32Array };
export const size = uint32;
export const int32 = scalar("Int32", whole(-(2 ** 31), 2 ** 31 - 1));

function onlyRead(bytes: number, read: Codec["read"]): Codec {
    return {
        size: bytes,
        read,
        write(_, __, value, name) {
            throw refusal(name, value, "left out");
        },
    };
}

export const uint64 = onlyRead(8, (call, address) => Number(call.ooze.view.getBigUint64(address, true)));
export const text = onlyRead(4, (call, address) => call.ooze.wasm.UTF8ToString(call.pointerAt(address)));

/** A count that an array gives. */
export const length = scalar("Uint32", (call, _, name) => call.sizes[name] ?? 0);

export const flag = scalar(
    "Int32",
    (_, value, name) => {
        if (typeof value !== "boolean") throw refusal(name, value, "true or false");
        return Number(value);
    },
    (value) => value !== 0,
);

export function choice(values: Record<string, number>): Codec {
    const names = Object.keys(values);
    return scalar(
        "Int32",
        (_, value, name) => {
            if (typeof value === "string" && names.includes(value)) return values[value];
            if (Number.isInteger(value)) return value as number;
            throw refusal(name, value, `one of ${names.join(", ")}`);
        },
        (value) => names.find((name) => values[name] === value) ?? value,
    );
}

function itemsOf(value: unknown, name: string): ArrayLike<unknown> {
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) return value as ArrayLike<unknown>;
    throw refusal(name, value, "an array");
}

function writeItems(element: Codec, call: Call, address: number, items: ArrayLike<unknown>, name: string): void {
    for (let i = 0; i < items.length; ++i) element.write(call, address + i * element.size, items[i], `${name}[${i}]`);
}

export function readItems(element: Codec, call: Call, address: number, count: number): unknown[] {
    const items = [];
    for (let i = 0; i < count; ++i) items.push(element.read(call, address + i * element.size));
    return items;
}

export function vector(element: Codec, count: number): Codec {
    return {
        size: count * element.size,
        write(call, address, value, name) {
            const items = itemsOf(value, name);
            if (items.length !== count) throw refusal(name, value, `${count} values`);
            writeItems(element, call, address, items, name);
        },
        read: (call, address) => readItems(element, call, address, count),
    };
}

function countOf(call: Call, shape: Shape): number {
    return shape.reduce<number>(
        (count, axis) => count * (typeof axis === "number" ? axis : (call.sizes[axis] ?? 1)),
        1,
    );
}

/** Checks a flat array's length against its shape, and notes an axis that is not yet known. */
function fitShape(call: Call, shape: Shape, count: number, name: string): void {
    const unknown = shape.filter((axis) => typeof axis === "string" && call.sizes[axis] === undefined);
    const known = countOf(call, shape);
    if (unknown.length === 1 && count % known === 0) call.sizes[unknown[0]] = count / known;
    else if (unknown.length > 0 || count !== known) {
        const axes = shape.map((axis) => call.sizes[axis] ?? camelCase(String(axis)));
        throw new BadArgumentError(`${name} has ${count} values but must have ${axes.join(" times ")}`);
    }
}

export function array(element: Element, shape: Shape): Codec {
    const viewOf = (call: Call, address: number, count: number) =>
        new element.Array(call.ooze.view.buffer as ArrayBuffer, address, count);
    return scalar(
        "Uint32",
        (call, value, name) => {
            const items = itemsOf(value, name);
            fitShape(call, shape, items.length, name);
            const address = call.allocate(items.length * element.size, true);
            const isSame = items instanceof element.Array || (element === uint8 && items instanceof Uint8ClampedArray);
            if (isSame) viewOf(call, address, items.length).set(items as ArrayLike<number>);
            else writeItems(element, call, address, items, name);
            return address;
        },
        (address, call) => viewOf(call, address, address !== 0 ? countOf(call, shape) : 0).slice(),
    );
}

export function list(element: Codec, shape: Shape): Codec {
    return scalar("Uint32", (call, value, name) => {
        const items = itemsOf(value, name);
        fitShape(call, shape, items.length, name);
        const address = call.allocate(items.length * element.size);
        writeItems(element, call, address, items, name);
        return address;
    });
}

export const bytes: Codec = {
    size: 8,
    write(call, address, value, name) {
        if (!(value instanceof Uint8Array)) throw refusal(name, value, "a Uint8Array");
        const data = call.allocate(value.length, true);
        new Uint8Array(call.ooze.view.buffer).set(value, data);
        call.setWord(address, data);
        call.setWord(address + 4, value.length);
    },
    read: (call, address) =>
        new Uint8Array(call.ooze.view.buffer, call.pointerAt(address), call.pointerAt(address + 4)).slice(),
};

export function id(kind: string): Codec {
    return {
        size: 8,
        write(call, address, value, name) {
            const { index, generation } = call.world.checked(value, kind, name);
            call.setWord(address, index);
            call.setWord(address + 4, generation);
            call.subject ||= address;
        },
        read: (call, address) => call.world.handleOf(kind, call.pointerAt(address), call.pointerAt(address + 4)),
    };
}

export const body: Codec = {
    size: 12,
    write(call, address, value, name) {
        const [kind, number] = call.world.kindOfBody(value, name);
        call.setWord(address, number);
        id(kind).write(call, address + 4, value, name);
    },
    read: (call, address) => id(call.world.nameOfKind(call.pointerAt(address))).read(call, address + 4),
};

function textureId(call: Call, value: unknown, name: string): bigint {
    if (call.ooze.runner === 0 || !(value instanceof GPUTexture))
        throw refusal(name, value, "a GPUTexture of the device that Ooze was loaded with");
    return call.ooze.idOf(value);
}

export const texture: Codec = {
    ...uint64,
    pass: textureId,
    write(call, address, value, name) {
        const encoded = textureId(call, value, name);
        call.ooze.view.setBigUint64(address, encoded, true);
    },
};

export function optional(codec: Codec): Codec {
    return { ...codec, pass: (call, value, name) => (value === null ? 0 : argumentOf(codec, call, value, name)) };
}

interface StructOptions {
    /** The function that gives the defaults. */
    initializer?: string;
    /** The fields that select a `shape` of their own name. */
    shapes?: string[];
}

export function struct(bytesInAll: number, rows: [string, number, Codec][], options: StructOptions = {}): Codec {
    const fields = rows.map(([cName, offset, codec]) => ({ cName, name: camelCase(cName), offset, codec }));
    const lengths = fields.filter(({ codec }) => codec === length);
    const shown = fields.filter(({ codec }) => codec !== length);
    const byName = new Map(shown.map((field) => [field.name, field]));
    const sizeFields = fields.filter(({ codec }) => codec === length || codec === uint32);
    return {
        size: bytesInAll,
        pass(call, value, name) {
            const address = call.allocate(bytesInAll);
            if (options.initializer) call.ooze.wasm[`_${options.initializer}`](address, bytesInAll);
            this.write(call, address, value, name);
            return address;
        },
        write(call, address, value, name) {
            if (typeof value !== "object" || value === null) throw refusal(name, value, "an object");
            const given: Record<string, unknown> = { ...value };
            const stranger = Object.keys(given).find((key) => !byName.has(key));
            if (stranger) throw new BadArgumentError(`${name} has no field named ${stranger}`);
            if (options.shapes) given.shape ??= options.shapes.find((shape) => given[shape] !== undefined);
            for (const field of lengths) call.sizes[field.cName] = undefined;
            for (const field of shown) noteSizes(call, field.cName, given[field.name]);
            for (const field of shown) {
                if (given[field.name] !== undefined)
                    field.codec.write(call, address + field.offset, given[field.name], field.name);
            }
            for (const field of lengths) length.write(call, address + field.offset, 0, field.cName);
        },
        read(call, address) {
            for (const field of sizeFields) call.sizes[field.cName] = call.pointerAt(address + field.offset);
            const value: Record<string, unknown> = {};
            for (const field of shown) value[field.name] = field.codec.read(call, address + field.offset);
            return value;
        },
    };
}

/** The axes of an image or a field are given, since a flat array cannot tell them. */
export function noteSizes(call: Call, name: string, value: unknown): void {
    if ((name === "width" || name === "height") && typeof value === "number") call.sizes[name] = value;
    if (name !== "counts" || value === undefined) return;
    for (const [axis, count] of Array.from(itemsOf(value, name)).entries())
        call.sizes[`counts[${axis}]`] = Number(count);
}

/** A definition whose other settings come from the body that the call is for. */
export function changes(codec: Codec, getter: string): Codec {
    return {
        ...codec,
        pass(call, value, name) {
            const address = call.allocate(codec.size);
            call.ooze.check(call.ooze.wasm[`_${getter}`](call.world.address, call.subject, address, codec.size));
            codec.write(call, address, value, name);
            return address;
        },
    };
}
