export type Vector = [number, number, number];

export const add = (a: Vector, b: Vector, times = 1): Vector => [
    a[0] + times * b[0],
    a[1] + times * b[1],
    a[2] + times * b[2],
];
export const subtract = (a: Vector, b: Vector): Vector => add(a, b, -1);
export const scale = (a: Vector, times: number): Vector => add([0, 0, 0], a, times);
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vector, b: Vector): Vector => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
];
export const lengthOf = (a: Vector): number => Math.hypot(...a);
export const normalize = (a: Vector): Vector => scale(a, 1 / (lengthOf(a) || 1));
export const limit = (a: Vector, most: number): Vector => scale(a, Math.min(most / (lengthOf(a) || 1), 1));
