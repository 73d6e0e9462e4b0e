// Lights the yard with compute passes, and lets Ooze draw goo into it.
import type { Ooze, ViewDef } from "ooze";
import { clipFromEye, matrixOf, type View } from "./camera.js";
import { frameBytes, frameWords, type Renderer } from "./renderer.js";
import type { Slimes } from "./slimes.js";
import { dot, scale } from "./vectors.js";
import { fetchText, loadTextures, meanSky, sun, textureSide } from "./yard.js";

const passNames = ["sun_map", "sky_map", "surfaces", "compose", "present"] as const;
const imageNames = ["depth", "ambient", "direct", "color", "motion", "history", "nextHistory"] as const;
const usage = { copyDestination: 2, sampled: 4, storage: 8, attachment: 16, uniform: 64, bufferDestination: 8 };
/** The Halton sequence in the bases 2 and 3, in pixels. */
const jitters = [
    [0.01, -0.17],
    [-0.25, 0.17],
    [0.25, -0.39],
    [-0.38, -0.06],
    [0.13, 0.28],
    [-0.13, -0.28],
    [0.38, 0.06],
    [-0.44, 0.39],
];

type Pipelines = Record<(typeof passNames)[number], GPUComputePipeline>;
type Images = Record<(typeof imageNames)[number], GPUTexture>;

class WebGpuRenderer implements Renderer {
    readonly #device: GPUDevice;
    readonly #context: GPUCanvasContext;
    readonly #pipelines: Pipelines;
    readonly #frame: GPUBuffer;
    readonly #sampler: GPUSampler;
    readonly #textures: GPUTexture;
    readonly #sunMap: GPUTexture;
    readonly #skyMap: GPUTexture;
    #images?: Images;
    #previous?: View;
    #pictures = 0;
    #unfinished = 0;

    constructor(context: GPUCanvasContext, device: GPUDevice, pipelines: Pipelines, images: ImageBitmap[][]) {
        this.#device = device;
        this.#context = context;
        this.#pipelines = pipelines;
        context.configure({ device, format: "rgba8unorm", usage: usage.storage });
        this.#frame = device.createBuffer({ size: frameBytes, usage: usage.uniform | usage.bufferDestination });
        this.#sampler = device.createSampler({
            addressModeU: "repeat",
            addressModeV: "repeat",
            magFilter: "linear",
            minFilter: "linear",
            mipmapFilter: "linear",
        });
        this.#textures = device.createTexture({
            size: [textureSide, textureSide, images.length],
            mipLevelCount: images[0].length,
            format: "rgba8unorm-srgb",
            usage: usage.sampled | usage.copyDestination | usage.attachment,
        });
        for (const [layer, levels] of images.entries()) {
            for (const [mipLevel, source] of levels.entries())
                device.queue.copyExternalImageToTexture(
                    { source },
                    { texture: this.#textures, mipLevel, origin: [0, 0, layer] },
                    [source.width, source.width],
                );
        }
        this.#sunMap = this.#image(1024, 1024, "r32float");
        this.#skyMap = this.#image(256, 128, "rgba16float");
    }

    get isReady(): boolean {
        return this.#unfinished < 3;
    }

    draw({ world }: Slimes, view: View, seconds: number): void {
        const target = this.#context.getCurrentTexture();
        const { width, height } = target;
        const images = this.#imagesFor(world.ooze, width, height);
        const previous = this.#previous ?? view;
        const jitter = jitters[this.#pictures % jitters.length];
        this.#device.queue.writeBuffer(
            this.#frame,
            0,
            new Float32Array(frameWords(view, previous, width, height, jitter)),
        );
        if (this.#pictures++ === 0) {
            this.#run("sun_map", this.#sunMap, { 2: this.#sunMap });
            this.#run("sky_map", this.#skyMap, { 1: this.#textures, 2: this.#skyMap });
        }
        this.#run("surfaces", target, {
            1: this.#textures,
            2: images.depth,
            3: images.ambient,
            4: images.direct,
            5: images.motion,
        });
        const sunRow = (axis: typeof sun.up, gain: number, constant: number): [typeof sun.up, number] => [
            scale(axis, gain / sun.reach),
            constant + (gain * dot(axis, view.eye)) / sun.reach,
        ];
        const sunMatrix = matrixOf([
            sunRow(sun.right, 1, 0),
            sunRow(sun.up, 1, 0),
            sunRow(sun.toward, 0.5, 0.5),
            [[0, 0, 0], 1],
        ]);
        const def: ViewDef = {
            ...{ width, height, jitter, seconds, reversedDepth: true },
            eye: view.eye,
            clipFromEye: clipFromEye(view, [(2 * jitter[0]) / width, (2 * jitter[1]) / height]),
            previousEye: previous.eye,
            previousClipFromEye: clipFromEye(previous),
            sky: [...scale(meanSky, 1 / 0.282095), ...Array(24).fill(0)],
            skyImage: this.#skyMap,
            lights: [{ kind: "sun", direction: scale(sun.toward, -1), intensity: sun.irradiance, shadowCount: 1 }],
            shadows: [{ clipFromEye: sunMatrix, area: [0, 0, 1, 1] }],
            shadowMap: this.#sunMap,
            ...{
                color: images.color,
                outColor: images.color,
                depth: images.depth,
                outDepth: images.depth,
                outMotion: images.motion,
            },
        };
        world.drawAmbient(def, images.ambient);
        world.drawShadows(def, 0, images.direct);
        this.#run("compose", target, { 1: images.ambient, 2: images.direct, 3: images.color });
        world.draw(def);
        this.#run("present", target, {
            1: images.color,
            2: images.motion,
            3: images.history,
            4: images.nextHistory,
            5: target,
        });
        [images.history, images.nextHistory] = [images.nextHistory, images.history];
        this.#previous = view;
        ++this.#unfinished;
        const finish = () => --this.#unfinished;
        this.#device.queue.onSubmittedWorkDone().then(finish, finish);
    }

    #image(width: number, height: number, format: GPUTextureFormat): GPUTexture {
        return this.#device.createTexture({ size: [width, height], format, usage: usage.storage | usage.sampled });
    }

    #imagesFor(ooze: Ooze, width: number, height: number): Images {
        if (this.#images?.color.width === width && this.#images.color.height === height) return this.#images;
        for (const image of Object.values(this.#images ?? {})) {
            ooze.release(image);
            image.destroy();
        }
        const entries = imageNames.map((name) => [
            name,
            this.#image(width, height, name === "depth" ? "r32float" : "rgba16float"),
        ]);
        this.#images = Object.fromEntries(entries) as Images;
        return this.#images;
    }

    /** Slot 0 is the frame's block, if the pass has it. A slot's binding is 3 times its number, and its sampler's the next. */
    #run(name: keyof Pipelines, over: GPUTexture, slots: Record<number, GPUTexture>): void {
        const entries: GPUBindGroupEntry[] =
            name === "compose" ? [] : [{ binding: 0, resource: { buffer: this.#frame } }];
        for (const [slot, texture] of Object.entries(slots)) {
            entries.push({ binding: 3 * Number(slot), resource: texture.createView() });
            if (texture === this.#textures || texture === this.#images?.history)
                entries.push({ binding: 3 * Number(slot) + 1, resource: this.#sampler });
        }
        const encoder = this.#device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(this.#pipelines[name]);
        pass.setBindGroup(
            0,
            this.#device.createBindGroup({ layout: this.#pipelines[name].getBindGroupLayout(0), entries }),
        );
        pass.dispatchWorkgroups(Math.ceil(over.width / 8), Math.ceil(over.height / 8));
        pass.end();
        this.#device.queue.submit([encoder.finish()]);
    }
}

export async function openWebGpu(canvas: HTMLCanvasElement, device: GPUDevice): Promise<Renderer> {
    const compile = async (label: string) => {
        const module = device.createShaderModule({ code: await fetchText(`${label}.wgsl`) });
        return [label, await device.createComputePipelineAsync({ label, layout: "auto", compute: { module } })];
    };
    const [pipelines, images] = await Promise.all([Promise.all(passNames.map(compile)), loadTextures()]);
    return new WebGpuRenderer(
        canvas.getContext("webgpu") as GPUCanvasContext,
        device,
        Object.fromEntries(pipelines),
        images,
    );
}
