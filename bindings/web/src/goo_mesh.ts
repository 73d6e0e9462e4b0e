import type { Goo, GooMeshInfo, MeshDetail } from "./api.js";
import { argumentOf, choice, double, id, vector } from "./codecs.js";
import { meshDef, names } from "./tables.js";

/** A goo's closed surface. Each array but `indices` has three numbers for each vertex, and `thicknesses` one. */
export interface GooMesh {
    /** In metres, from the origin that was asked for. */
    positions: Float32Array<ArrayBuffer>;
    normals: Float32Array<ArrayBuffer>;
    /** In metres a second. */
    velocities: Float32Array<ArrayBuffer>;
    /** The colour, as the absorption of red, green and blue light in each metre. */
    absorptions: Float32Array<ArrayBuffer>;
    /** Metres of goo behind the vertex, against its normal. */
    thicknesses: Float32Array<ArrayBuffer>;
    /** The vertex in the goo's shape at rest, in radii, for projecting a pattern. */
    restPositions: Float32Array<ArrayBuffer>;
    /** u and v, from 0 to 1 across and down the face, and the face's opacity. */
    faceCoordinates: Float32Array<ArrayBuffer>;
    /** Three vertices for each triangle, counter-clockwise from outside. */
    indices: Uint32Array<ArrayBuffer>;
    /** The goo's centre and look. */
    info: GooMeshInfo;
}

export function readMesh(goo: Goo, detail: MeshDetail, origin: ArrayLike<number>): GooMesh {
    const info = goo.getMeshInfo(detail);
    return goo.world.withCall((call) => {
        const def = call.allocate(meshDef.size);
        call.setWord(def, meshDef.size);
        vector(double, 3).write(call, def + meshDef.origin, origin, "origin");
        choice(names.MeshDetail).write(call, def + meshDef.detail, detail, "detail");
        call.setWord(def + meshDef.vertex_capacity, info.vertexCount);
        call.setWord(def + meshDef.triangle_capacity, info.triangleCount);
        const stream = (offset: number, words = 3 * info.vertexCount) => {
            const address = call.allocate(4 * words, true);
            call.setWord(def + offset, address);
            return () => new Float32Array(call.ooze.view.buffer, address, words).slice();
        };
        const positions = stream(meshDef.positions);
        const normals = stream(meshDef.normals);
        const velocities = stream(meshDef.velocities);
        const absorptions = stream(meshDef.absorptions);
        const thicknesses = stream(meshDef.thicknesses, info.vertexCount);
        const restPositions = stream(meshDef.rest_positions);
        const faceCoordinates = stream(meshDef.face_coordinates);
        const indices = stream(meshDef.indices, 3 * info.triangleCount);
        call.ooze.check(
            call.ooze.wasm._ooze_goo_write_mesh(goo.world.address, argumentOf(id("Goo"), call, goo, "goo"), def),
        );
        return {
            positions: positions(),
            normals: normals(),
            velocities: velocities(),
            absorptions: absorptions(),
            thicknesses: thicknesses(),
            restPositions: restPositions(),
            faceCoordinates: faceCoordinates(),
            indices: new Uint32Array(indices().buffer),
            info,
        };
    });
}
