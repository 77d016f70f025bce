// What the syntax tree leaves out, read from the headers' text at the places that it gives: comments, and the names of
// a callback's parameters.
import { readFileSync } from "node:fs";

/** @typedef {import("./clang.mjs").Node} Node */

/** @type {Map<string, string>} */
const texts = new Map();

/**
 * One character for each byte, as Clang's offsets count.
 * @param {string} file
 */
function textOf(file) {
    const text = texts.get(file) ?? readFileSync(file, "latin1");
    texts.set(file, text);
    return text;
}

/** @param {Node} node */
function extent(node) {
    const [begin, end] = [node.range.begin, node.range.end].map((place) => place.expansionLoc ?? place);
    return { file: begin.file ?? "", begin: begin.offset ?? 0, end: (end.offset ?? 0) + (end.tokLen ?? 0) };
}

/** @param {Node} node */
export function sourceOf(node) {
    const { file, begin, end } = extent(node);
    return textOf(file).slice(begin, end);
}

/** @param {Node} node */
export function placeOf(node) {
    const { file, begin } = extent(node);
    return `${file}:${textOf(file).slice(0, begin).split("\n").length}`;
}

/** @param {string | undefined} comment What stands between its marks. */
function unwrap(comment) {
    const lines = Buffer.from(comment ?? "", "latin1")
        .toString()
        .split("\n");
    return lines
        .map((line) => line.replace(/^\s*\*( |$)/, "").trim())
        .join("\n")
        .trim();
}

/**
 * The last comment above, on lines of its own, with no blank line and no brace since.
 * @param {string} before
 */
function leadingComment(before) {
    const paragraph = before.slice(before.lastIndexOf("\n\n") + 1);
    const last = [...paragraph.matchAll(/^ *\/\*(.*?)\*\/|\/\*.*?\*\/|[{}]/gms)].findLast(
        (match) => match[1] !== undefined || match[0].length === 1,
    );
    return { text: unwrap(last?.[1]), adjoins: !paragraph.slice((last?.index ?? 0) + (last?.[0].length ?? 0)).trim() };
}

/**
 * A declaration's comment is the one after it on its line, and the one just above it. Functions and macros that stand
 * together share the comment above the first.
 * @param {string} file @param {number} begin @param {number} end @param {boolean} shares
 */
function commentAt(file, begin, end, shares) {
    const text = textOf(file);
    const above = leadingComment(text.slice(0, text.lastIndexOf("\n", begin) + 1));
    const beside = unwrap(/^[^\n{}]*?\/\*(.*?)\*\//s.exec(text.slice(end))?.[1]);
    return [above.adjoins || shares ? above.text : "", beside].filter(Boolean).join("\n");
}

/** @param {Node} node */
export function commentOf(node) {
    const { file, begin, end } = extent(node);
    return commentAt(file, begin, end, node.kind === "FunctionDecl");
}

/** @param {import("./clang.mjs").Macro} macro */
export function commentOfMacro({ file, name }) {
    const begin = textOf(file).search(new RegExp(`#define ${name}\\b`));
    return commentAt(file, begin, begin, true);
}

/**
 * The names in the outermost parameter list of a callback's declaration.
 * @param {Node} node
 */
export function parameterNames(node) {
    let text = sourceOf(node).replace(/^[^(]*\(\*\w+\)/, "");
    text = text.slice(text.indexOf("(") + 1, text.lastIndexOf(")")).replace(/\(\*(\w+)\)\([^)]*\)/g, "$1");
    return text.split(",").map((parameter) => /(\w+)\s*$/.exec(parameter)?.[1] ?? "");
}
