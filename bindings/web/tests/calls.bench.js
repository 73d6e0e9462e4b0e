// Times the calls of bench/peers/interfaces.py through the packaged module.
import { load, World } from "../../../build/dist/web/ooze/index.js";

const ROUNDS = 15;
const library = await load({ threads: false });
for (const scale of [1, 10]) {
    const world = new World(library, { sleep: false, cellSize: Math.cbrt(0.4 / (16000 * scale)) });
    const goo = world.addGoo({ position: [0, 0.19, 0] });
    const calls = {
        step: () => world.step(1 / 60),
        move: () => goo.move([0, 0, 0]),
        state: () => goo.state,
        events: () => world.events,
        ray: () => world.castRay([0, 1, 0], [0, -1, 0], 5),
        particles: () => goo.readParticles(),
        mesh: () => goo.mesh(),
        save_and_load: () => goo.load(goo.save()),
        create_and_destroy: () => world.addGoo({ position: [3, 0.19, 0] }).destroy(),
    };
    for (const [name, call] of Object.entries(calls)) {
        const times = Array.from({ length: ROUNDS }, () => {
            world.step(1 / 60);
            const start = performance.now();
            call();
            return performance.now() - start;
        }).sort((a, b) => a - b);
        console.log("CALL", name, scale, times[ROUNDS >> 1], times.at(-1));
    }
    world.close();
}
