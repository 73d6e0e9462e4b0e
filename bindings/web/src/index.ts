export * from "./api.js";
export { BadArgumentError, FreedError, GpuError, OozeError, SnapshotError } from "./errors.js";
export type { GooMesh } from "./goo_mesh.js";
export { type LoadOptions, load, type Ooze, requestDevice } from "./ooze.js";
export { Handle } from "./world_base.js";
