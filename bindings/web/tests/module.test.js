// The packaged module under Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as ooze from "../../../build/dist/web/ooze/index.js";

const library = await ooze.load({ threads: false });
const near = (value, wanted, slack) => assert.ok(Math.abs(value - wanted) <= slack, `${value} is not ${wanted}`);

function worldAfter(steps, fill, def = {}, from = library) {
    const world = new ooze.World(from, { cellSize: 0.06, ...def });
    const made = fill(world);
    for (let i = 0; i < steps; ++i) world.step(1 / 60);
    return [world, made];
}

test("goo falls freely, and its mesh holds its volume", () => {
    const [, goo] = worldAfter(30, (world) => world.addGoo({ position: [0, 5, 0], shape: "sphere" }));
    near(goo.state.velocity[1], -9.81 / 2, 0.02);
    const { positions, indices, normals, info } = goo.mesh("medium", goo.state.center);
    let volume = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = [0, 1, 2].map((k) => positions.subarray(3 * indices[i + k]));
        volume +=
            (a[0] * (b[1] * c[2] - b[2] * c[1]) +
                a[1] * (b[2] * c[0] - b[0] * c[2]) +
                a[2] * (b[0] * c[1] - b[1] * c[0])) /
            6;
    }
    near(volume, 0.05, 0.0015);
    assert.equal(normals.length, 3 * info.vertexCount);
});

test("threads give the same run", async () => {
    const centers = [library, await ooze.load({ threads: true })].map(
        (from) => worldAfter(20, (world) => world.addGoo({ velocity: [1, 0, 0] }), {}, from)[1].state.center,
    );
    assert.deepEqual(centers[0], centers[1]);
});

test("events and rays give the bodies themselves", () => {
    const mesh = { positions: [-2, 1, -2, -2, 1, 3, 3, 1, -2], indices: new Uint32Array([0, 1, 2]) };
    const [world, [shelf, soft]] = worldAfter(0, (made) => [
        made.addCollider({ mesh }),
        made.addSoftBody({ box: [0.2, 0.2, 0.2], position: [0, 1.5, 0] }),
    ]);
    const events = Array.from({ length: 40 }, () => world.step(1 / 60) ?? world.events).flat();
    const landed = events.find((event) => event.kind === "landed");
    assert.ok(landed.body === soft && landed.other === shelf);
    const hit = world.castRay([0, 3, 0], [0, -1, 0], 9);
    assert.equal(hit.body, soft);
    near(hit.point[1], 1.2, 0.03);
    assert.equal(world.castRay([0, 3, 0], [0, -1, 0], 9, { ignored: soft }).body, null);
    assert.ok(soft.readSkin().positions instanceof Float64Array);
});

test("a crawler finds its way, and images and lists are taken", () => {
    const [world, crawler] = worldAfter(0, (made) => made.addCrawler());
    crawler.goTo([1, 0, 1], 0.05);
    for (let i = 0; i < 240; ++i) world.step(1 / 60);
    near(crawler.state.root[0], 1, 0.2);
    const sheet = world.addSheet({ pixels: new Uint8Array(4 * 8 * 6).fill(255), width: 8, height: 6 });
    assert.deepEqual(world.addSprite({ sheet, flip: [true, false] }).state.flip, [true, false]);
    assert.throws(
        () => world.addTexture(new Uint8Array(12), 2, 2),
        /pixels has 12 values but must have 2 times 2 times 4/,
    );
});

test("a world and a body are saved and loaded", () => {
    const [world, goo] = worldAfter(5, (made) => made.addGoo({ position: [0, 3, 0] }));
    const [snapshot, own, before] = [world.save(), goo.save(), goo.state.center];
    for (const restore of [() => world.load(snapshot), () => goo.load(own)]) {
        world.step(2 / 60);
        restore();
        near(goo.state.center[1], before[1], 1e-6);
    }
    assert.throws(() => world.load(snapshot.subarray(0, 100)), ooze.SnapshotError);
});

test("a snapshot that a 64-bit release saved is loaded", () => {
    const [world] = worldAfter(0, () => {});
    world.load(gunzipSync(readFileSync(new URL("../../../tests/world/version_1/cpu.ooze.gz", import.meta.url))));
    assert.ok(world.stats.steps > 0);
});

test("tuning keeps the settings that are not given", () => {
    const [, goo] = worldAfter(0, (world) => world.addGoo({ ior: 1.6 }));
    goo.tune({ absorption: [1, 2, 3] });
    const { ior, absorption } = goo.getMeshInfo("low");
    near(ior, 1.6, 1e-6);
    assert.deepEqual(absorption, [1, 2, 3]);
});

test("a mistake is named", () => {
    const [world, goo] = worldAfter(0, (made) => made.addGoo());
    for (const [mistake, message] of [
        [() => world.addGoo({ volum: 1 }), /no field named volum/],
        [() => world.addGoo({ material: "tar" }), /material is "tar" but must be one of slime/],
        [() => world.addGoo({ volume: -1 }), /volume is -1/],
        [() => goo.move([1, 0]), /velocity is 1,0 but must be 3 values/],
        [() => goo.jump("3"), /speed is "3" but must be a number/],
        [() => goo.merge(worldAfter(0, (other) => other.addGoo())[1]), /a Goo of the same world/],
    ])
        assert.throws(mistake, { name: "BadArgumentError", message });
    assert.throws(() => new ooze.World(library, { backend: "gpu" }), ooze.GpuError);
    goo.destroy();
    assert.throws(() => goo.state, ooze.FreedError);
    world.close();
    assert.throws(() => world.step(0), ooze.FreedError);
});

test("a goo's particles are one flat array of positions and velocities", () => {
    const [, goo] = worldAfter(30, (world) => world.addGoo({ position: [0, 5, 0] }));
    const particles = goo.readParticles();
    assert.equal(particles.length, 6 * goo.state.particleCount);
    near(particles.at(-5), goo.state.center[1], 0.3);
    near(particles.at(-2), -9.81 / 2, 0.1);
    assert.equal(goo.readColors().length, 3 * goo.state.particleCount);
});
