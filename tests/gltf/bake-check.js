// bake-check.js CAIRN SCENE... bakes each scene, has the Khronos validator check the file, plays it in three.js, and
// compares the poses there with those that --state wrote.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AnimationMixer, LoopOnce, Matrix4, Mesh, Quaternion, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {{ code: string, message: string, severity: number, pointer?: string }} Finding
 * @type {{ validateBytes(bytes: Uint8Array, options: object): Promise<{ issues: { messages: Finding[] } }> }}
 */
const validator = createRequire(import.meta.url)("gltf-validator");

const STEP = 1 / 60;
const TOLERANCE = 1e-4; // metres, and radians
const WARNING = 1;

/** @param {Uint8Array} bytes */
async function validate(bytes) {
    const externalResourceFunction = () => Promise.reject(new Error("the file must be self-contained"));
    const { issues } = await validator.validateBytes(bytes, { externalResourceFunction, maxIssues: 0 });
    // Tangents are a matter of the source's meshes, which a bake keeps as they are.
    const ours = issues.messages.filter(({ code }) => code !== "MESH_PRIMITIVE_GENERATED_TANGENT_SPACE");
    assert.deepEqual(ours.filter(({ severity }) => severity <= WARNING), []);
}

/** @param {Uint8Array} bytes */
function load(bytes) {
    const loader = new GLTFLoader();
    loader.register(() => ({ name: "no image decoder in Node", loadTexture: () => Promise.resolve(new Texture()) }));
    return loader.parseAsync(new Uint8Array(bytes).buffer, "");
}

/**
 * @param {string} text
 * @returns {{ step: number, node: number, position: Vector3, rotation: Quaternion }[]}
 */
function readState(text) {
    const rows = text.trim().split("\n").slice(1).map((line) => line.split(",").map(Number));
    return rows.map((row) => ({
        step: row[0],
        node: row[1],
        position: new Vector3().fromArray(row, 2),
        rotation: new Quaternion().fromArray(row, 5).normalize(),
    }));
}

/**
 * Each axis of the node must lie along that of the body. A mirroring scale may reverse it.
 * @param {Matrix4} matrix
 * @param {Quaternion} rotation
 * @param {Vector3} scale
 */
function angleError(matrix, rotation, scale) {
    const turned = new Matrix4().makeRotationFromQuaternion(rotation);
    const errors = [0, 1, 2].map((axis) => {
        const actual = new Vector3().setFromMatrixColumn(matrix, axis).normalize();
        const expected = new Vector3().setFromMatrixColumn(turned, axis);
        return actual.distanceTo(expected.multiplyScalar(Math.sign(scale.getComponent(axis))));
    });
    return Math.max(...errors);
}

/**
 * @param {Uint8Array} bytes
 * @param {ReturnType<typeof readState>} rows
 */
async function play(bytes, rows) {
    const gltf = await load(bytes);
    /** @type {Map<number | undefined, import("three").Object3D>} */
    const objects = new Map();
    let meshes = 0;
    gltf.scene.traverse((object) => {
        objects.set(gltf.parser.associations.get(object)?.nodes, object);
        meshes += Number(object instanceof Mesh);
    });
    // A body that is not from the source has its number in its name, and so has a chunk.
    /** @type {Map<number, Matrix4>} */
    const chunkFrames = new Map();
    gltf.scene.traverse((object) => {
        const [kind, number] = object.name.split("_");
        if (kind === "body" || kind === "chunk") objects.set(Number(number), object);
        if (kind === "chunk") chunkFrames.set(Number(number), new Matrix4().compose(object.position, object.quaternion, object.scale).invert());
    });
    assert.ok(meshes > 0 && rows.length > 0, "nothing to see");

    const mixer = new AnimationMixer(gltf.scene);
    const action = mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce, 1);
    action.clampWhenFinished = true;
    for (const { step, node, position, rotation } of rows) {
        action.reset().play();
        mixer.setTime(step * STEP);
        const object = objects.get(node);
        assert.ok(object, `node ${node} is not in the scene`);
        let distance = object.getWorldPosition(new Vector3()).distanceTo(position);
        let angle = angleError(object.matrixWorld, rotation, object.scale);
        // A piece of several chunks has the axes of its structure, which were the world's at the start.
        const toStructure = chunkFrames.get(node);
        if (toStructure && distance >= TOLERANCE) {
            const piece = object.matrixWorld.clone().multiply(toStructure);
            distance = new Vector3().setFromMatrixPosition(piece).distanceTo(position);
            angle = angleError(piece, rotation, object.scale);
        }
        assert.ok(distance < TOLERANCE && angle < TOLERANCE, `node ${node}, step ${step}: ${distance} m, ${angle} rad`);
    }
}

const [cairn, ...scenes] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "cairn-bake-"));
try {
    const [baked, state] = [join(folder, "baked.glb"), join(folder, "state.csv")];
    const sampling = ["--state", state, "--state-every", "13"];
    for (const scene of scenes) {
        console.log(scene);
        execFileSync(cairn, ["run", scene, "--steps", "90", "--drop", "5", "--bake", baked, ...sampling]);
        const bytes = readFileSync(baked);
        await validate(bytes);
        await play(bytes, readState(readFileSync(state, "utf8")));
    }
} finally {
    rmSync(folder, { recursive: true });
}
