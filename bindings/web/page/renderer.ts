import type { View } from "./camera.js";
import type { Slimes } from "./slimes.js";
import { boxes, meanSky, sun, textureNames } from "./yard.js";

export interface Renderer {
    /** `seconds` have been simulated since the last picture. */
    draw(slimes: Slimes, view: View, seconds: number): void;
    /** False while the GPU has pictures to finish, so that no more should be queued. */
    readonly isReady: boolean;
}

/** The uniform block of frame.glsl, up to its balls. */
export function frameWords(view: View, previous: View, width: number, height: number, jitter = [0, 0]): number[] {
    const vectors = [view, previous].flatMap(({ eye, forward, right, up }) => [eye, forward, right, up]);
    return [
        ...[...vectors, sun.toward, sun.right, sun.up, sun.irradiance, meanSky].flatMap((vector) => [
            ...vector,
            sun.reach,
        ]),
        ...[width, height, ...jitter],
        ...boxes.flatMap(({ center, size, texture }) => [...center, textureNames.indexOf(texture), ...size, 0]),
    ];
}

/** As kBalls in frame.glsl. */
export const ballCount = 4;
export const frameBytes = 4 * (4 * 14 + 8 * boxes.length + 8 * ballCount);
