import { add, cross, dot, normalize, scale, subtract, type Vector } from "./vectors.js";

/** In metres, as in frame.glsl. */
export const near = 0.05;

/** `right` and `up` reach the picture's edges from 1 m ahead. */
export interface View {
    eye: Vector;
    forward: Vector;
    right: Vector;
    up: Vector;
}

export class Camera {
    zoom = 1;
    #target: Vector = [0, 0.25, 0];
    view = this.#viewAt(1);

    follow(point: Vector, seconds: number, aspect: number): void {
        const wanted: Vector = [0.8 * point[0], 0.25 + 0.2 * point[1], 0.8 * point[2]];
        this.#target = add(this.#target, subtract(wanted, this.#target), 1 - Math.exp(-2.5 * seconds));
        this.view = this.#viewAt(aspect);
    }

    /** `x` and `y` run from -1 to 1, to the right and up. */
    rayThrough(x: number, y: number): Vector {
        return normalize(add(add(this.view.forward, this.view.right, x), this.view.up, y));
    }

    #viewAt(aspect: number): View {
        const back = scale([0, 0.95, 2.1], this.zoom);
        const forward = normalize(scale(back, -1));
        const right = normalize(cross(forward, [0, 1, 0]));
        const height = 0.33 / Math.min(aspect, 1) ** 0.7;
        return {
            eye: add(this.#target, back),
            forward,
            right: scale(right, height * aspect),
            up: scale(cross(right, forward), height),
        };
    }
}

/** A column-major matrix with rows that are each a direction and a constant. */
export function matrixOf(rows: [Vector, number][]): number[] {
    return [0, 1, 2, 3].flatMap((column) => rows.map(([direction, constant]) => direction[column] ?? constant));
}

/** Ooze's matrix for a view, with reversed depth. `shift` is in clip space. */
export function clipFromEye({ forward, right, up }: View, shift = [0, 0]): number[] {
    return matrixOf([
        [add(scale(right, 1 / dot(right, right)), forward, shift[0]), 0],
        [add(scale(up, -1 / dot(up, up)), forward, shift[1]), 0],
        [[0, 0, 0], near],
        [forward, 0],
    ]);
}
