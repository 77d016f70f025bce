// How a method takes each parameter of its C function. C does not say whether a pointer is an array, so the headers'
// conventions for names decide; a pointer that fits none of them stays a pointer.
import { blittable, camel, countOf, isScalar, isText, pascal, pointee } from "./spelling.mjs";

/**
 * @typedef {import("./model.mjs").Api} Api
 * @typedef {import("./model.mjs").Signature} Signature
 * @typedef {import("./model.mjs").Type} Type
 * @typedef {import("./model.mjs").Variable} Variable
 * @typedef {object} Passing
 * @property {string} [declaration] The method's parameter, if it has one.
 * @property {string} argument What the C function gets.
 * @property {string} [pin] What a `fixed` statement declares.
 * @property {string} [check] A statement that comes first.
 */

/** @param {Api} api @param {Type} type @returns {Variable[]} */
const fieldsOf = (api, type) =>
    (type.kind === "struct" ? api.structs.find(({ name }) => name === type.name)?.fields : []) ?? [];

/**
 * `hits` is plural, and `cairn_stats *stats` is not.
 * @param {Variable} parameter
 */
function isPlural({ name, type }) {
    return (
        /[^s]s$/.test(name) && !(type.kind === "pointer" && type.to.kind === "struct" && type.to.name.endsWith(name))
    );
}

/**
 * Whether a span may stand for the pointer.
 * @param {Type} type
 */
const hasElements = (type) => type.kind === "pointer" && type.to.kind !== "opaque" && !pointee(type.to).endsWith("*");

/**
 * Whether `next` is the length of the array `parameter`.
 * @param {Variable} parameter
 * @param {Variable | undefined} next
 */
function isLength(parameter, next) {
    const { name, type } = parameter;
    if (!next || type.kind !== "pointer" || !hasElements(type) || next.type.kind !== "scalar") return false;
    if (isScalar(type.to, "void") || isScalar(type.to, "char")) return ["capacity", "size"].includes(next.name);
    return next.name.endsWith("capacity") || (isPlural(parameter) && ["count", countOf(name)].includes(next.name));
}

/** @param {string} name @param {import("./model.mjs").Pointer} type @returns {Passing} */
function asSpan(name, { to }) {
    const element = isScalar(to, "void") ? "byte" : pointee(to);
    const argument = isScalar(to, "void") ? `(IntPtr)${name}_` : `${name}_`;
    return {
        declaration: `${to.isConst ? "ReadOnlySpan" : "Span"}<${element}> ${camel(name)}`,
        pin: `${element}* ${name}_ = ${camel(name)}`,
        argument: isText({ kind: "pointer", to }) ? `new Text((IntPtr)${argument})` : argument,
    };
}

/**
 * A struct that the caller fills in or keeps up is read as well as written.
 * @param {Api} api
 * @param {Signature} owner
 * @param {Type} type
 */
function isUpdated(api, owner, type) {
    if (type.kind !== "struct" || owner.name.includes("_get_") || type.name.endsWith("_def")) return false;
    const hasDefaults = api.functions.some(
        ({ name, result }) => name.endsWith("_defaults") && result.kind === "struct" && result.name === type.name,
    );
    return hasDefaults || fieldsOf(api, type).some((field) => field.type.kind === "pointer" && !field.type.to.isConst);
}

/** @param {Api} api @param {Signature} owner @param {string} name @param {Type} to @returns {Passing} */
function byReference(api, owner, name, to) {
    return {
        declaration: `${to.isConst ? "in" : isUpdated(api, owner, to) ? "ref" : "out"} ${pointee(to)} ${camel(name)}`,
        pin: `${pointee(to)}* ${name}_ = &${camel(name)}`,
        argument: `${name}_`,
    };
}

/** @param {Variable} parameter @returns {Passing} */
function byValue({ name, type }) {
    const own = camel(name);
    if (isScalar(type, "bool")) return { declaration: `bool ${own}`, argument: `${own} ? (byte)1 : (byte)0` };
    if (type.kind === "callback") return { declaration: `Callback<${pascal(type.name)}>? ${own}`, argument: own };
    return { declaration: `${blittable(type)} ${own}`, argument: own };
}

/** @param {Api} api @param {Signature} owner @param {number} i @returns {Passing} */
function passPointer(api, owner, i) {
    const { parameters } = owner;
    const [parameter, next] = [parameters[i], parameters[i + 1]];
    const { name, type } = parameter;
    if (type.kind !== "pointer" || !hasElements(type) || parameter.isArray) return byValue(parameter);
    if (isLength(parameter, next)) return asSpan(name, type);
    if (isText(type)) {
        const pin = `byte* ${name}_ = Text.Encode(${camel(name)})`;
        return { declaration: `string? ${camel(name)}`, pin, argument: `new Text((IntPtr)${name}_)` };
    }
    if (isScalar(type.to, "void") || isScalar(type.to, "char")) return byValue(parameter);

    // A further array has an element for each of the first one's, or as many as its `..._each` says.
    const first = parameters.find((other, k) => isLength(other, parameters[k + 1]));
    if (first && isPlural(parameter)) {
        const factor = next?.name.endsWith("_each") ? ` * (long)${camel(next.name)}` : "";
        const needed = `${camel(first.name)}.Length${factor}`;
        const check = `Spans.CheckLength(${camel(name)}.Length, ${needed}, nameof(${camel(name)}));`;
        return { ...asSpan(name, type), check };
    }
    const isLoneResult =
        type.to.kind === "scalar" && !type.to.isConst && !parameters.some((other) => isScalar(other.type, "uint"));
    return isPlural(parameter) && !isLoneResult ? byValue(parameter) : byReference(api, owner, name, type.to);
}

/** @param {Api} api @param {Signature} owner @returns {Passing[]} */
export function passings(api, owner) {
    const { parameters } = owner;
    // A result with pointers may keep those that it was given, which a span would not keep pinned.
    const mayKeep = fieldsOf(api, owner.result).some((field) => field.type.kind === "pointer");
    return parameters.map((parameter, i) => {
        if (mayKeep) return byValue(parameter);
        if (i > 0 && isLength(parameters[i - 1], parameter))
            return { argument: `(${blittable(parameter.type)})${camel(parameters[i - 1].name)}.Length` };
        return passPointer(api, owner, i);
    });
}
