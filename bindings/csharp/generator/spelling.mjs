// How C's names, types and comments are written in C#.

/** @typedef {import("./model.mjs").Type} Type */

const KEYWORDS = new Set(
    `abstract as base bool byte catch checked class decimal delegate event explicit false finally fixed foreach implicit
     in interface internal is lock namespace new null object operator out override params private protected public
     readonly ref sbyte sealed stackalloc string this throw true try typeof uint ulong unchecked unsafe ushort using
     virtual`.split(/\s+/),
);

/** @param {string} name */
const wordsOf = (name) => name.toLowerCase().split("_");

/**
 * PascalCase, without the words that the name shares with the start of `scope`.
 * @param {string} name
 */
export function pascal(name, scope = "cairn") {
    const [words, outer] = [wordsOf(name), wordsOf(scope)];
    let shared = 0;
    while (shared < words.length - 1 && words[shared] === outer[shared] && !/^\d/.test(words[shared + 1])) shared++;
    return words
        .slice(shared)
        .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
        .join("");
}

/**
 * Fields are camelCase, as Unity's are, since C# would allow no Mass.Mass.
 * @param {string} name
 */
export function camel(name) {
    const word = pascal(name, "").replace(/^./, (first) => first.toLowerCase());
    return KEYWORDS.has(word) ? `@${word}` : word;
}

/**
 * The name that a count of these has.
 * @param {string} plural
 */
export function countOf(plural) {
    const singular = plural
        .replace(/ies$/, "y")
        .replace(/ices$/, "ex")
        .replace(/(sh|ch|x|ss)es$/, "$1");
    return `${singular === plural ? plural.replace(/s$/, "") : singular}_count`;
}

/** @param {Type} type @param {string} name */
export const isScalar = (type, name) => type.kind === "scalar" && type.name === name;

/** @param {Type} type */
export const isText = (type) => type.kind === "pointer" && isScalar(type.to, "char") && Boolean(type.to.isConst);

/**
 * The type as it lies in memory. A bool in a field or passed by value is a byte, or the runtime would widen it.
 * @param {Type} type
 * @returns {string}
 */
export function blittable(type) {
    if (type.kind === "array") return `${elementName(type.of)}Array${type.length}`;
    if (type.kind === "callback") return "IntPtr";
    if (type.kind === "scalar") return type.name === "bool" || type.name === "char" ? "byte" : type.name;
    if (type.kind === "opaque") throw new Error(`the C# binding has no form for a ${type.name} by value`);
    if (type.kind !== "pointer") return pascal(type.name);
    if (isText(type)) return "Text";
    if (type.to.kind === "opaque") return pascal(type.to.name);
    return isScalar(type.to, "void") ? "IntPtr" : `${pointee(type.to)}*`;
}

/**
 * Behind a pointer nothing is converted, and C#'s bool is one byte too.
 * @param {Type} type
 */
export const pointee = (type) => (isScalar(type, "bool") ? "bool" : blittable(type));

/** @param {Type} type */
function elementName(type) {
    if (type.kind === "scalar") return pascal(type.name);
    if (blittable(type).endsWith("*")) throw new Error(`the C# binding has no form for an array of ${blittable(type)}`);
    return blittable(type);
}

/** @param {string[]} lines */
export const indent = (lines) => lines.map((line) => (line ? `    ${line}` : line));

/** @param {string} head @param {string[]} body */
export const block = (head, body) => [head, "{", ...indent(body), "}"];

/**
 * Joins groups of lines with blank ones.
 * @param {string[][]} groups
 */
export const spaced = (groups) => groups.flatMap((group, i) => (i ? ["", ...group] : group));

/** @param {string | undefined} comment @param {string} [name] What C calls it. */
export function summary(comment, name) {
    const escaped = (comment ?? "").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    const text = escaped.replace(/`([^`]*)`/g, "<c>$1</c>");
    const lines = [
        ...(text ? `<summary>${text}</summary>`.split("\n") : []),
        ...(name ? [`<remarks>In C: <c>${name}</c>.</remarks>`] : []),
    ];
    return lines.map((line) => `/// ${line}`);
}
