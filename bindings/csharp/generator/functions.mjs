// Writes each function twice: in Native exactly as C has it, and as a method that needs no unsafe code.
import { passings } from "./parameters.mjs";
import { blittable, block, camel, indent, isScalar, isText, pascal, pointee, spaced, summary } from "./spelling.mjs";

/**
 * @typedef {import("./model.mjs").Api} Api
 * @typedef {Api["functions"][number]} LibraryFunction
 */

/**
 * Some platforms return a struct of one pointer otherwise than the pointer.
 * @param {import("./model.mjs").Type} type
 */
const isWrappedPointer = (type) => isText(type) || (type.kind === "pointer" && type.to.kind === "opaque");

/** @param {LibraryFunction} func */
function externLines({ name, comment, header, result, parameters }) {
    const list = parameters.map((parameter) => `${blittable(parameter.type)} ${camel(parameter.name)}`).join(", ");
    const library = header === "gltf.h" ? "cairn-gltf" : "cairn";
    return [
        ...summary(comment),
        `[DllImport("${library}", CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]`,
        `public static extern ${isWrappedPointer(result) ? "IntPtr" : blittable(result)} ${name}(${list});`,
    ];
}

/**
 * The object whose method a function is: its first parameter, if that is a world or the like.
 * @param {LibraryFunction} func
 */
function ownerOf({ parameters }) {
    const type = parameters[0]?.type;
    return type?.kind === "pointer" && type.to.kind === "opaque" ? type.to.name : null;
}

/** @param {import("./model.mjs").Type} result @param {string} call */
function returning(result, call) {
    if (isScalar(result, "void")) return `${call};`;
    if (isScalar(result, "bool")) return `return ${call} != 0;`;
    return `return ${isWrappedPointer(result) ? `new ${blittable(result)}(${call})` : call};`;
}

/** @param {Api} api @param {LibraryFunction} func */
function methodLines(api, func) {
    const owner = ownerOf(func);
    const all = passings(api, func);
    if (owner) all[0] = { argument: "this" };
    const call = `Native.${func.name}(${all.map((passing) => passing.argument).join(", ")})`;
    const pins = all.flatMap(({ pin }) => (pin ? [`fixed (${pin})`] : []));
    const statement = [returning(func.result, call)];
    const body = [
        ...all.flatMap(({ check }) => check ?? []),
        ...pins,
        ...(pins.length ? indent(statement) : statement),
    ];
    const result = isText(func.result) ? "string?" : pointee(func.result);
    const name = pascal(func.name, owner && func.name.startsWith(`${owner}_`) ? owner : "cairn");
    const list = all.flatMap(({ declaration }) => declaration ?? []).join(", ");
    const head = `public ${owner ? "" : "static "}${result} ${name}(${list})`;
    return [...summary(func.comment, func.name), ...block(head, body)];
}

/** @param {Api} api @param {string | null} owner */
const methodsOf = (api, owner) =>
    api.functions.filter((func) => ownerOf(func) === owner).map((func) => methodLines(api, func));

/** @param {Api} api @param {Api["opaques"][number]} opaque */
function opaqueLines(api, { name, comment }) {
    const type = pascal(name);
    const pointer = [
        "/// <summary>The C object, or zero.</summary>",
        "public readonly IntPtr Pointer;",
        `public ${type}(IntPtr pointer) => Pointer = pointer;`,
    ];
    const members = spaced([pointer, ...methodsOf(api, name)]);
    return [...summary(comment, name), ...block(`public readonly unsafe partial struct ${type}`, members)];
}

/** @param {Api} api */
export function functionLines(api) {
    return spaced([
        ...api.opaques.map((opaque) => opaqueLines(api, opaque)),
        [
            ...summary("The functions that take no world or other object first."),
            ...block("public static unsafe partial class Api", spaced(methodsOf(api, null))),
        ],
        block("public static unsafe partial class Native", spaced(api.functions.map(externLines))),
    ]);
}
