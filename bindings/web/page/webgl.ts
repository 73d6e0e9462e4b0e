// Draws goo as a mesh with WebGL 2. Its refracted rays are traced through the yard.
import type { Eye, GooMesh } from "ooze";
import type { View } from "./camera.js";
import { ballCount, frameBytes, frameWords, type Renderer } from "./renderer.js";
import type { Slimes } from "./slimes.js";
import { fetchText, loadTextures, textureSide } from "./yard.js";

const shadowSide = 1024;
/** As kBubbles in goo.frag. */
const bubbleCount = 16;
const shaderFiles = [
    "frame.glsl",
    "yard.glsl",
    "goo_light.glsl",
    "../ooze/ooze_goo.glsl",
    "screen.vert",
    "yard.frag",
    "goo.vert",
    "goo.frag",
    "caustic.vert",
    "caustic.frag",
    "eye.vert",
    "eye.frag",
];

interface Assets {
    sources: Record<string, string>;
    images: ImageBitmap[][];
}

class Program {
    readonly #gl: WebGL2RenderingContext;
    readonly #handle: WebGLProgram;
    readonly #locations = new Map<string, WebGLUniformLocation | null>();

    constructor(gl: WebGL2RenderingContext, sources: Record<string, string>, vertex: string, fragment: string) {
        const expand = (name: string): string =>
            sources[name].replace(/^#include "(.*)"$/gm, (_, file) => expand(file));
        this.#gl = gl;
        this.#handle = gl.createProgram();
        let log = "";
        for (const [type, name] of [
            [gl.VERTEX_SHADER, vertex],
            [gl.FRAGMENT_SHADER, fragment],
        ] as const) {
            const shader = gl.createShader(type);
            if (!shader) continue;
            gl.shaderSource(shader, expand(name));
            gl.compileShader(shader);
            gl.attachShader(this.#handle, shader);
            log += gl.getShaderInfoLog(shader);
        }
        gl.linkProgram(this.#handle);
        if (!gl.getProgramParameter(this.#handle, gl.LINK_STATUS) && !gl.isContextLost())
            throw new Error(`${vertex} and ${fragment}: ${log}${gl.getProgramInfoLog(this.#handle)}`);
        gl.useProgram(this.#handle);
        gl.uniform1i(gl.getUniformLocation(this.#handle, "goo_shadows"), 1);
    }

    /** Every uniform is a vec4, or an array of them. */
    use(uniforms: Record<string, number[]> = {}): void {
        this.#gl.useProgram(this.#handle);
        for (const [name, values] of Object.entries(uniforms)) {
            if (!this.#locations.has(name)) this.#locations.set(name, this.#gl.getUniformLocation(this.#handle, name));
            this.#gl.uniform4fv(this.#locations.get(name) ?? null, values);
        }
    }
}

class MeshBuffers {
    readonly #gl: WebGL2RenderingContext;
    readonly #array: WebGLVertexArrayObject;
    readonly #buffers: WebGLBuffer[];
    #count = 0;

    constructor(gl: WebGL2RenderingContext) {
        this.#gl = gl;
        this.#array = gl.createVertexArray();
        this.#buffers = Array.from({ length: 5 }, () => gl.createBuffer());
    }

    fill(mesh: GooMesh): void {
        const gl = this.#gl;
        gl.bindVertexArray(this.#array);
        for (const [i, stream] of [mesh.positions, mesh.normals, mesh.absorptions, mesh.thicknesses].entries()) {
            gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[i]);
            gl.bufferData(gl.ARRAY_BUFFER, stream, gl.STREAM_DRAW);
            gl.enableVertexAttribArray(i);
            gl.vertexAttribPointer(i, stream === mesh.thicknesses ? 1 : 3, gl.FLOAT, false, 0, 0);
        }
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#buffers[4]);
        gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, gl.STREAM_DRAW);
        this.#count = mesh.indices.length;
    }

    draw(): void {
        this.#gl.bindVertexArray(this.#array);
        this.#gl.drawElements(this.#gl.TRIANGLES, this.#count, this.#gl.UNSIGNED_INT, 0);
    }
}

/** All that a lost context takes with it. */
class Passes {
    readonly #gl: WebGL2RenderingContext;
    readonly #programs: Record<"yard" | "goo" | "caustic" | "eye", Program>;
    readonly #meshes: MeshBuffers[];
    readonly #shadows: WebGLFramebuffer;

    constructor(gl: WebGL2RenderingContext, { sources, images }: Assets) {
        this.#gl = gl;
        this.#programs = {
            yard: new Program(gl, sources, "screen.vert", "yard.frag"),
            goo: new Program(gl, sources, "goo.vert", "goo.frag"),
            caustic: new Program(gl, sources, "caustic.vert", "caustic.frag"),
            eye: new Program(gl, sources, "eye.vert", "eye.frag"),
        };
        this.#meshes = Array.from({ length: ballCount }, () => new MeshBuffers(gl));
        gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
        gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
        gl.texStorage3D(
            gl.TEXTURE_2D_ARRAY,
            images[0].length,
            gl.SRGB8_ALPHA8,
            textureSide,
            textureSide,
            images.length,
        );
        gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        for (const [layer, levels] of images.entries()) {
            for (const [level, image] of levels.entries())
                gl.texSubImage3D(
                    gl.TEXTURE_2D_ARRAY,
                    level,
                    0,
                    0,
                    layer,
                    image.width,
                    image.width,
                    1,
                    gl.RGBA,
                    gl.UNSIGNED_BYTE,
                    image,
                );
        }
        const shadowMap = gl.createTexture();
        gl.activeTexture(gl.TEXTURE1);
        gl.bindTexture(gl.TEXTURE_2D, shadowMap);
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, shadowSide, shadowSide);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        this.#shadows = gl.createFramebuffer();
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadows);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, shadowMap, 0);
        gl.blendFunc(gl.ONE, gl.ONE);
    }

    draw(slimes: Slimes, view: View): void {
        const gl = this.#gl;
        const goos = slimes.goos.map((goo, i) => ({
            goo,
            state: goo.state,
            mesh: goo.mesh(),
            buffers: this.#meshes[i],
        }));
        const words = new Float32Array(frameBytes / 4);
        const balls = goos.flatMap(({ state: { min, max, color }, mesh }) => [
            ...[...mesh.info.center, Math.cbrt((max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2])) / 2],
            ...[...color, Math.min((max[1] - min[1]) / (max[0] - min[0]), 1) ** 2],
        ]);
        words.set([...frameWords(view, view, gl.drawingBufferWidth, gl.drawingBufferHeight), ...balls]);
        gl.bufferData(gl.UNIFORM_BUFFER, words, gl.STREAM_DRAW);

        gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadows);
        gl.viewport(0, 0, shadowSide, shadowSide);
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.enable(gl.BLEND);
        gl.disable(gl.CULL_FACE);
        for (const { state, mesh, buffers } of goos) {
            buffers.fill(mesh);
            for (const isBent of [0, 1]) {
                this.#programs.caustic.use({
                    lens: [mesh.info.ior, mesh.info.scattering, Math.max(state.min[1] - 0.3, 0), isBent],
                });
                buffers.draw();
            }
        }

        gl.bindFramebuffer(gl.FRAMEBUFFER, null);
        gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
        gl.clear(gl.DEPTH_BUFFER_BIT);
        gl.disable(gl.BLEND);
        gl.enable(gl.CULL_FACE);
        gl.enable(gl.DEPTH_TEST);
        for (const { goo, mesh, buffers } of goos) {
            const bubbles = goo.readBubbles().flatMap(({ position, radius }) => [...position, radius]);
            this.#programs.goo.use({
                look: [mesh.info.ior, mesh.info.scattering, mesh.info.roughness, 0],
                bubbles: Array.from({ length: 4 * bubbleCount }, (_, i) => bubbles[i] ?? 0),
            });
            buffers.draw();
            for (const eye of goo.readEyes()) this.#drawEye(eye);
        }
        this.#programs.yard.use();
        gl.drawArrays(gl.TRIANGLES, 0, 3);
    }

    #drawEye(eye: Eye): void {
        const vertices = 6 * 16 * 16; // see eye.vert
        this.#gl.bindVertexArray(null);
        this.#programs.eye.use({
            eye: [...eye.position, eye.openness, ...eye.orientation, ...eye.radii, 0, ...eye.pupil, 0, 0],
        });
        this.#gl.drawArrays(this.#gl.TRIANGLES, 0, vertices);
    }
}

export async function openWebGl(canvas: HTMLCanvasElement): Promise<Renderer> {
    const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl) throw new Error("this browser has no WebGL 2");
    const [texts, images] = await Promise.all([Promise.all(shaderFiles.map(fetchText)), loadTextures()]);
    const assets = { sources: Object.fromEntries(shaderFiles.map((name, i) => [name, texts[i]])), images };
    let passes = new Passes(gl, assets);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
        passes = new Passes(gl, assets);
    });
    return {
        draw: (slimes, view) => passes.draw(slimes, view),
        get isReady() {
            return !gl.isContextLost();
        },
    };
}
