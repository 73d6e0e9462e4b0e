import { errorOf, GpuError, OozeError } from "./errors.js";

/** @internal What Emscripten's loader gives. */
export type Wasm = Record<`_${string}`, (...values: (number | bigint)[]) => number> & {
    wasmMemory: WebAssembly.Memory;
    UTF8ToString(address: number): string;
    WebGPU: { mgrTexture: { create(texture: GPUTexture): number; release(handle: number): void } };
};

export interface LoadOptions {
    /** A device from `requestDevice`, for goo on the GPU and for `World.draw`. */
    device?: GPUDevice;
    /** Whether the CPU solver uses threads. By default it does if the page is cross-origin isolated and has no `device`. */
    threads?: boolean;
    /** Compiles each GPU kernel at its first use, which stalls the GPU. By default `load` waits for all, which can take many seconds. */
    lazy?: boolean;
}

/** One instance of the library, which any number of worlds may share. */
export class Ooze {
    /** @internal */
    readonly wasm: Wasm;
    /** @internal The address of the WebGPU runner, or 0. */
    readonly runner: number = 0;
    /** The number of threads that a world uses unless its definition says otherwise. */
    readonly threads: number;
    #view: DataView;
    readonly #textures = new Map<GPUTexture, bigint>();

    /** @internal */
    constructor(wasm: Wasm, threads: number, { device, lazy }: LoadOptions) {
        this.wasm = wasm;
        this.threads = threads;
        this.#view = new DataView(wasm.wasmMemory.buffer);
        if (!device) return;
        this.runner = wasm._ooze_web_open_runner(Number(lazy ?? false));
        if (this.runner === 0) throw new GpuError(wasm.UTF8ToString(wasm._ooze_webgpu_last_error()));
    }

    get version(): string {
        return this.wasm.UTF8ToString(this.wasm._ooze_version());
    }

    /** Forgets a texture that has been in a view. Call it before you destroy the texture. */
    release(texture: GPUTexture): void {
        const id = this.#textures.get(texture);
        if (id !== undefined) this.wasm._ooze_web_release(id);
        this.#textures.delete(texture);
    }

    /** @internal The library's memory. Any call of the library may replace it. */
    get view(): DataView {
        const { buffer } = this.wasm.wasmMemory;
        if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
        return this.#view;
    }

    /** @internal */
    check(result: number): void {
        if (result !== 0) throw errorOf(result, this.wasm.UTF8ToString(this.wasm._ooze_last_error()));
    }

    /** @internal */
    idOf(texture: GPUTexture): bigint {
        let id = this.#textures.get(texture);
        if (id === undefined) {
            const handle = this.wasm.WebGPU.mgrTexture.create(texture);
            id = BigInt(this.wasm._ooze_web_import(handle));
            this.wasm.WebGPU.mgrTexture.release(handle);
            this.#textures.set(texture, id);
        }
        return id;
    }
}

/** Loads the library. Only one of its three builds is fetched: plain, with threads, or with the WebGPU runner. */
export async function load(options: LoadOptions = {}): Promise<Ooze> {
    const mostThreads = 4; // as many as the build starts
    const canShare = globalThis.crossOriginIsolated ?? true;
    const hasThreads = options.threads ?? (canShare && !options.device);
    if (hasThreads && !canShare) throw new OozeError("threads need a page that is cross-origin isolated");
    if (hasThreads && options.device) throw new OozeError("the build with the WebGPU runner has no threads");
    const { default: instantiate } = await (options.device
        ? import("./ooze_webgpu.js")
        : hasThreads
          ? import("./ooze_threads.js")
          : import("./ooze_plain.js"));
    const wasm = await instantiate({ preinitializedWebGPUDevice: options.device });
    const threads = hasThreads ? Math.min(navigator.hardwareConcurrency, mostThreads) : 1;
    const ooze = new Ooze(wasm, threads, options);
    while (options.device && wasm._ooze_web_kernels_compiling() > 0) await new Promise((wake) => setTimeout(wake, 50));
    return ooze;
}

/** Opens a WebGPU device that Ooze can use, or gives null if the browser has none. A software device counts only if asked for. */
export async function requestDevice(allowsSoftware = false): Promise<GPUDevice | null> {
    const storageBuffers = 10;
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter || adapter.limits.maxStorageBuffersPerShaderStage < storageBuffers) return null;
    if (adapter.info.isFallbackAdapter && !allowsSoftware) return null;
    const features: GPUFeatureName[] = ["timestamp-query", "float32-filterable"];
    return adapter.requestDevice({
        requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
        requiredLimits: {
            maxStorageBuffersPerShaderStage: storageBuffers,
            maxStorageBufferBindingSize: adapter.limits.maxStorageBufferBindingSize,
            maxBufferSize: adapter.limits.maxBufferSize,
        },
    });
}
