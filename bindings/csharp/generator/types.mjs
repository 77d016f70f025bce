// Writes the API's structs, enums, callbacks and constants.
import { blittable, block, camel, countOf, isScalar, isText, pascal, pointee, spaced, summary } from "./spelling.mjs";

/**
 * @typedef {import("./model.mjs").Api} Api
 * @typedef {import("./model.mjs").Struct} Struct
 * @typedef {import("./model.mjs").Type} Type
 * @typedef {import("./model.mjs").Variable} Variable
 */

/**
 * A read-only array with a count beside it is also offered as a span.
 * @param {Variable} field
 * @param {Struct} struct
 */
function spanProperty({ name, type, comment }, { fields }) {
    if (type.kind !== "pointer" || !type.to.isConst || !name.endsWith("s") || !blittable(type).endsWith("*")) return [];
    const isOnlyArray = fields.filter((field) => field.type.kind === "pointer").length === 1;
    const count = fields.find((field) => field.name === countOf(name) || (isOnlyArray && field.name === "count"));
    if (!count) return [];
    const [span, pointer] = [`ReadOnlySpan<${pointee(type.to)}>`, camel(name)];
    const value = `${pointer} == null ? default : new ${span}(${pointer}, checked((int)${camel(count.name)}))`;
    return [...summary(comment), `public readonly ${span} ${pointer}Span => ${value};`];
}

/** @param {Variable} field @param {Struct} struct */
function fieldLines(field, struct) {
    const [name, offset] = [camel(field.name), struct.isUnion ? "[FieldOffset(0)] " : ""];
    const callback = field.type.kind === "callback" ? `A Callback of ${pascal(field.type.name)}. ` : "";
    const comment = summary((callback + field.comment).trim());
    if (!isScalar(field.type, "bool"))
        return [...comment, `${offset}public ${blittable(field.type)} ${name};`, ...spanProperty(field, struct)];
    const stored = `_${name.replace("@", "")}`;
    return [
        `${offset}private byte ${stored};`,
        ...comment,
        `public bool ${name} { readonly get => ${stored} != 0; set => ${stored} = value ? (byte)1 : (byte)0; }`,
    ];
}

/** @param {Struct} struct */
function constructor({ name, fields }) {
    const names = fields.map((field) => camel(field.name));
    const parameters = fields.map((field, i) => `${blittable(field.type)} ${names[i]}`);
    return block(
        `public ${pascal(name)}(${parameters.join(", ")})`,
        names.map((own) => `this.${own} = ${own};`),
    );
}

/** @param {string} type */
const handleEquality = (type) => [
    `public readonly bool Equals(${type} other) => index == other.index && stamp == other.stamp;`,
    `public override readonly bool Equals(object? obj) => obj is ${type} other && Equals(other);`,
    "public override readonly int GetHashCode() => (int)index;",
    `public static bool operator ==(${type} left, ${type} right) => left.Equals(right);`,
    `public static bool operator !=(${type} left, ${type} right) => !left.Equals(right);`,
];

/**
 * Only the structs of base.h never gain a field, so only they get a constructor.
 * @param {Struct} struct
 */
function structLines(struct) {
    const type = pascal(struct.name);
    const isHandle = struct.fields.map((field) => field.name).join() === "index,stamp";
    const members = [struct.fields.flatMap((field) => fieldLines(field, struct))];
    if (struct.header === "base.h") members.push(constructor(struct));
    if (isHandle) members.push(handleEquality(type));
    return [
        ...summary(struct.comment, struct.name),
        `[StructLayout(LayoutKind.${struct.isUnion ? "Explicit" : "Sequential"})]`,
        ...block(`public unsafe partial struct ${type}${isHandle ? ` : IEquatable<${type}>` : ""}`, spaced(members)),
    ];
}

/**
 * C#'s own fixed buffers hold only numbers, and need unsafe code.
 * @param {import("./model.mjs").Fixed} array
 */
function arrayLines(array) {
    const [stored, element] = [blittable(array.of), pointee(array.of)];
    const span = `MemoryMarshal.CreateSpan(ref e0, ${array.length})`;
    const typed = stored === element ? span : `MemoryMarshal.Cast<${stored}, ${element}>(${span})`;
    const body = [
        `private ${stored} ${Array.from({ length: array.length }, (_, i) => `e${i}`).join(", ")};`,
        `public readonly int Length => ${array.length};`,
        `public ref ${element} this[int index] => ref AsSpan()[index];`,
        "/// <summary>The elements in place. The span must not outlast the variable that holds them.</summary>",
        `public Span<${element}> AsSpan() => ${typed};`,
    ];
    if (isScalar(array.of, "char")) body.push("public override string ToString() => Text.Decode(AsSpan());");
    return [
        ...summary(`A fixed array of ${array.length}.`),
        "[StructLayout(LayoutKind.Sequential)]",
        ...block(`public struct ${blittable(array)}`, body),
    ];
}

/** @param {Type} type @returns {import("./model.mjs").Fixed[]} */
function arraysIn(type) {
    if (type.kind === "array") return [type, ...arraysIn(type.of)];
    return type.kind === "pointer" ? arraysIn(type.to) : [];
}

/**
 * One struct is passed by reference, so that a callback needs no unsafe code.
 * @param {Variable} parameter
 */
function callbackParameter({ name, type }) {
    if (isScalar(type, "bool")) return `[MarshalAs(UnmanagedType.U1)] bool ${camel(name)}`;
    if (type.kind === "pointer" && type.to.kind === "struct" && !name.endsWith("s"))
        return `${type.to.isConst ? "in" : "ref"} ${blittable(type.to)} ${camel(name)}`;
    return `${blittable(type)} ${camel(name)}`;
}

/** @param {import("./model.mjs").Signature} callback */
function callbackLines({ name, comment, result, parameters }) {
    const list = parameters.map(callbackParameter).join(", ");
    return [
        ...summary(comment),
        "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
        ...(isScalar(result, "bool") ? ["[return: MarshalAs(UnmanagedType.U1)]"] : []),
        `public unsafe delegate ${isText(result) ? "IntPtr" : pointee(result)} ${pascal(name)}(${list});`,
    ];
}

/** @param {import("./model.mjs").Constant} constant */
function constantLine({ name, type, value, parameters }) {
    if (type === "bytes") return `public static ReadOnlySpan<byte> ${pascal(name)} => new byte[] { ${value} };`;
    if (!parameters) return `public const ${type} ${pascal(name)} = ${value};`;
    const body = value.replace(/\bCAIRN_\w+/g, (word) => pascal(word));
    const list = parameters.map((parameter) => `uint ${parameter}`).join(", ");
    return `public static uint ${pascal(name)}(${list}) => ${body};`;
}

/** @param {Api["enums"][number]} enumeration */
function enumLines({ name, comment, members }) {
    const body = members.flatMap((member) => [
        ...summary(member.comment, member.name),
        `${pascal(member.name, name)} = ${member.value},`,
    ]);
    return [...summary(comment, name), ...block(`public enum ${pascal(name)}`, body)];
}

/** @param {Api} api */
export function typeLines(api) {
    const arrays = api.structs.flatMap((struct) => struct.fields.flatMap((field) => arraysIn(field.type)));
    const constants = api.constants.flatMap((constant) => [
        ...summary(constant.comment, constant.name),
        constantLine(constant),
    ]);
    return spaced([
        [...summary("The headers' macros and flag bits."), ...block("public static class Constants", constants)],
        ...api.enums.map(enumLines),
        ...api.structs.map(structLines),
        ...[...new Map(arrays.map((array) => [blittable(array), array])).values()].map(arrayLines),
        ...api.callbacks.map(callbackLines),
    ]);
}
