// The level, which is both collided with and ray-traced. Metres.
import { cross, normalize, type Vector } from "./vectors.js";

export const textureNames = ["flagstones", "bricks", "leaves", "planks"] as const;
export const textureSide = 512;

export interface Box {
    center: Vector;
    size: Vector;
    texture: (typeof textureNames)[number];
}

/** As many as kBoxes in frame.glsl. */
export const boxes: Box[] = [
    { center: [0, 0.7, -1.6], size: [4.8, 1.4, 0.3], texture: "bricks" },
    { center: [-2.25, 0.3, 0], size: [0.3, 0.6, 3.2], texture: "leaves" },
    { center: [2.25, 0.3, 0], size: [0.3, 0.6, 3.2], texture: "leaves" },
    { center: [-1.35, 0.05, -0.95], size: [1.5, 0.1, 1], texture: "planks" },
    { center: [-1.55, 0.1, -1.1], size: [1.1, 0.2, 0.7], texture: "planks" },
    { center: [1.2, 0.18, -0.35], size: [0.36, 0.36, 0.36], texture: "planks" },
    { center: [0.3, 0.68, -1.0], size: [0.11, 0.09, 0.9], texture: "planks" },
];
export const bounds = [-2.1, 0, -1.45, 2.1, 2.5, 1.5];
export const spout: Vector = [0.3, 0.6, -0.62];

const toward = normalize([-0.55, 0.75, 0.3]);
const right = normalize(cross([0, 1, 0], toward));
/** The sun's map reaches `reach` metres from the origin along each of its axes. */
export const sun = { toward, right, up: cross(toward, right), reach: 3, irradiance: [3.1, 2.9, 2.55] as Vector };
export const meanSky: Vector = [0.42, 0.5, 0.62];

export async function fetchText(path: string): Promise<string> {
    const response = await fetch(new URL(path, import.meta.url));
    if (!response.ok) throw new Error(`${path} could not be fetched`);
    return response.text();
}

/** The mip levels of each texture. */
export function loadTextures(): Promise<ImageBitmap[][]> {
    const levelsOf = async (name: string) => {
        const levels = [await createImageBitmap(await (await fetch(new URL(`${name}.webp`, import.meta.url))).blob())];
        for (let side = textureSide; side >= 1; side /= 2) {
            const size = { resizeWidth: side, resizeHeight: side, resizeQuality: "medium" } as const;
            levels.push(await createImageBitmap(levels[levels.length - 1], size));
        }
        return levels.slice(1);
    };
    return Promise.all(textureNames.map(levelsOf));
}
