/** The base of every error that Ooze throws. */
export class OozeError extends Error {
    override name = "OozeError";
}

/** An argument or a setting is invalid. The message names it. */
export class BadArgumentError extends OozeError {
    override name = "BadArgumentError";
}

/** An object has been destroyed, or its world has been closed. */
export class FreedError extends OozeError {
    override name = "FreedError";
}

/** The GPU failed, there is none, or a call would have to wait for it. */
export class GpuError extends OozeError {
    override name = "GpuError";
}

/** A snapshot is damaged, or has a version that cannot be loaded. */
export class SnapshotError extends OozeError {
    override name = "SnapshotError";
}

const errorsByResult: Record<number, typeof OozeError> = {
    1: BadArgumentError,
    2: FreedError,
    4: GpuError,
    6: SnapshotError,
};

export function errorOf(result: number, message: string): OozeError {
    return new (errorsByResult[result] ?? OozeError)(message);
}

export function refusal(name: string, value: unknown, wanted: string): BadArgumentError {
    const shown = typeof value === "string" ? `"${value}"` : String(value).slice(0, 60);
    return new BadArgumentError(`${name} is ${shown} but must be ${wanted}`);
}
