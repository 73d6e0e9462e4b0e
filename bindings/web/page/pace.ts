const finestScale = Math.min(1, 1.5 / devicePixelRatio);

/** Keeps the frame rate: goo has a time budget, and the picture has as many pixels as the GPU can draw. */
export class Pace {
    #frames = 0;
    /** The fraction of the screen's pixels, along each axis. */
    #scale = finestScale;
    #smoothReports = 0;
    #lastFrame = 0;
    #frameStart = 0;
    #intervals: number[] = [];
    #busyMs = 0;

    /** For one step of the goo, in a frame of 60 Hz that also holds its mesh. There is none while code is being optimised. */
    get budgetMs(): number {
        return this.#frames > 45 ? 7 : 0;
    }

    /** Sizes the canvas, and returns the seconds to simulate. Time in which the tab was hidden is left out. */
    startFrame(now: number, canvas: HTMLCanvasElement): number {
        const interval = this.#lastFrame > 0 ? now - this.#lastFrame : 0;
        this.#lastFrame = now;
        ++this.#frames;
        this.#frameStart = performance.now();
        this.#intervals.push(interval);
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
            Math.min(Math.max(Math.round(side * devicePixelRatio * this.#scale), 1), 4096),
        );
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        return Math.min(interval / 1000, 2 / 60);
    }

    /** Calls `report` with the frames a second, about twice a second. */
    endFrame(report: (rate: number) => void): void {
        this.#busyMs += performance.now() - this.#frameStart;
        const count = this.#intervals.length;
        if (this.#intervals.reduce((sum, interval) => sum + interval) < 500) return;
        const median = this.#intervals.sort((a, b) => a - b)[(count - 1) >> 1];
        // Fewer pixels help only if it is not the CPU that is late.
        if (count > 2 && median > 22 && this.#busyMs / count < 0.6 * median)
            this.#scale = Math.max(0.85 * this.#scale, 0.4);
        this.#smoothReports = median < 18 ? this.#smoothReports + 1 : 0;
        if (this.#smoothReports % 20 === 19) this.#scale = Math.min(this.#scale / 0.85, finestScale);
        report(1000 / Math.max(median, 1));
        this.#intervals = [];
        this.#busyMs = 0;
    }
}
