// The public API as plain data. Whatever C allows that this has no form for is an error, with its place.
import { basename } from "node:path";

import { commentOf, commentOfMacro, parameterNames, placeOf, sourceOf } from "./source.mjs";

/**
 * @typedef {import("./clang.mjs").Node} Node
 * @typedef {{kind: "scalar" | "enum" | "struct" | "opaque" | "callback", name: string, isConst?: boolean}} Named
 * @typedef {{kind: "pointer", to: Type, isConst?: boolean}} Pointer
 * @typedef {{kind: "array", of: Type, length: number, isConst?: boolean}} Fixed
 * @typedef {Named | Pointer | Fixed} Type A scalar's name is C#'s. A callback stands for the pointer to it.
 * @typedef {{name: string, type: Type, comment?: string, isArray?: boolean}} Variable A field or a parameter.
 * @typedef {{name: string, comment: string, result: Type, parameters: Variable[]}} Signature
 * @typedef {{name: string, comment: string, isUnion: boolean, header: string, fields: Variable[]}} Struct
 * @typedef {{name: string, comment: string, type: string, value: string, parameters?: string[]}} Constant
 * @typedef {object} Api
 * @property {Struct[]} structs
 * @property {{name: string, comment: string}[]} opaques
 * @property {{name: string, comment: string, members: Constant[]}[]} enums
 * @property {Constant[]} constants
 * @property {Signature[]} callbacks
 * @property {(Signature & {header: string})[]} functions
 */

// C's `long` is missing, since its size differs between platforms.
const SCALARS = new Map(
    Object.entries({
        ...{ void: "void", _Bool: "bool", bool: "bool", char: "char", int: "int", float: "float", double: "double" },
        ...{ int8_t: "sbyte", int16_t: "short", int32_t: "int", int64_t: "long", intptr_t: "nint" },
        ...{ uint8_t: "byte", uint16_t: "ushort", uint32_t: "uint", uint64_t: "ulong", uintptr_t: "nuint" },
        size_t: "nuint",
    }),
);

/** @param {Node} node @param {string} what @returns {never} */
function refuse(node, what) {
    throw new Error(`${placeOf(node)}: the C# binding has no form for ${what}`);
}

/** @param {Node} node @param {string} kind */
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/**
 * The tree without what only records how it was spelt.
 * @param {Node} tree
 * @returns {Node}
 */
function bare(tree) {
    const isSpelling = ["TypedefDecl", "TypeOfType", "ParenType", "ElaboratedType", "DecayedType"].includes(tree.kind);
    const inner = tree.inner?.findLast((child) => child.kind.endsWith("Type"));
    return isSpelling && inner ? bare(inner) : tree;
}

/** @param {Node} node @returns {Node[]} */
const withDescendants = (node) => [node, ...(node.inner ?? []).flatMap(withDescendants)];

/** @param {Node} node */
const headerOf = (node) => basename(placeOf(node)).split(":")[0];

class Builder {
    /** @type {Api} */
    api = { structs: [], opaques: [], enums: [], constants: [], callbacks: [], functions: [] };
    /** @type {Map<string, Type>} What each of the API's type names stands for. */
    names = new Map();

    /** @param {import("./clang.mjs").Clang} clang */
    constructor(clang) {
        this.declarations = clang.declarations();
        this.macros = clang.macros();
        const all = this.declarations.flatMap(withDescendants);
        const nested = all.find((node) => node.kind === "RecordDecl" && !this.declarations.includes(node));
        if (nested) refuse(nested, "a struct or union that is declared within another");
        const typed = all.filter((node) => ["FieldDecl", "FunctionDecl"].includes(node.kind));
        this.trees = clang.typeTrees([...new Set(typed.map((node) => node.type.qualType))]);
        const constants = [
            ...all.filter((node) => node.kind === "EnumConstantDecl"),
            ...this.macros.filter((macro) => !macro.parameters),
        ];
        this.values = clang.values(constants.map(({ name }) => name));
    }

    /**
     * @param {Node} spelt A tree of a type.
     * @param {Node} owner The declaration that has it.
     * @param {string} callbackName What to call it, if it is a callback with no name of its own.
     * @returns {Type}
     */
    type(spelt, owner, callbackName) {
        const tree = bare(spelt);
        const inner = () => this.type((tree.inner ?? [])[0], owner, callbackName);
        const name = tree.decl?.name ?? tree.type.qualType;
        const scalar = SCALARS.get(name);
        if (scalar) return { kind: "scalar", name: scalar };
        switch (tree.kind) {
            case "QualType":
                return tree.qualifiers === "const" ? { ...inner(), isConst: true } : refuse(owner, name);
            case "ConstantArrayType":
                return { kind: "array", of: inner(), length: tree.size };
            case "PointerType": {
                const to = inner();
                return to.kind === "callback" ? to : { kind: "pointer", to };
            }
            case "FunctionProtoType":
                this.api.callbacks.push(this.signature(tree, owner, callbackName));
                return { kind: "callback", name: callbackName };
            default:
                return this.names.get(name) ?? refuse(owner, `the type ${name}`);
        }
    }

    /** @param {Node} tree @param {Node} owner @param {string} name @returns {Signature} */
    signature(tree, owner, name) {
        if (tree.kind !== "FunctionProtoType" || tree.variadic)
            refuse(owner, "a function without a fixed list of parameters");
        const [result, ...types] = tree.inner ?? [];
        const declared = children(owner, "ParmVarDecl");
        const isNested = owner.kind !== "FunctionDecl" && !name.endsWith(owner.name);
        const names = isNested ? [] : declared.length ? declared.map((node) => node.name) : parameterNames(owner);
        const parameters = types.map((type, i) => {
            const own = names[i] || `argument${i + 1}`;
            const isArray = declared[i] && sourceOf(declared[i]).endsWith("]");
            return { name: own, type: this.type(type, declared[i] ?? owner, `${name}_${own}`), isArray };
        });
        return { name, comment: isNested ? "" : commentOf(owner), result: this.type(result, owner, name), parameters };
    }

    /** @param {Node} node */
    treeOf(node) {
        return bare(this.trees.get(node.type.qualType) ?? refuse(node, node.type.qualType));
    }

    /** @param {Node} node @param {string} struct @returns {Variable} */
    field(node, struct) {
        if (node.isBitfield) refuse(node, "a bit-field");
        if (node.inner?.some((child) => child.kind.endsWith("Attr"))) refuse(node, "a field with an attribute");
        const type = this.type(this.treeOf(node), node, `${struct}_${node.name}`);
        return { name: node.name, type, comment: commentOf(node) };
    }

    /** @param {string} name @param {string} comment @returns {Constant} */
    constant(name, comment) {
        return { name, comment, type: "", value: "", ...this.values.get(name) };
    }

    /** Names come first, since a struct may point to one that is defined later. */
    nameTypes() {
        for (const node of this.declarations) {
            if (node.kind === "EnumDecl" && node.name) this.names.set(node.name, { kind: "enum", name: node.name });
            if (node.kind === "RecordDecl" && (node.completeDefinition || !this.names.has(node.name)))
                this.names.set(node.name, { kind: node.completeDefinition ? "struct" : "opaque", name: node.name });
        }
    }

    /** @param {Node} node */
    addRecord(node) {
        const [name, comment] = [node.name ?? refuse(node, "a struct with no tag"), commentOf(node)];
        if (node.inner?.some((child) => child.kind.endsWith("Attr"))) refuse(node, "a packed or aligned struct");
        const fields = children(node, "FieldDecl").map((field) => this.field(field, name));
        if (node.completeDefinition)
            this.api.structs.push({ name, comment, fields, isUnion: node.tagUsed === "union", header: headerOf(node) });
        else if (this.names.get(name)?.kind === "opaque") this.api.opaques.push({ name, comment });
    }

    /**
     * An enum with no name lists the bits of a uint32_t.
     * @param {Node} node
     */
    addEnum(node) {
        const members = children(node, "EnumConstantDecl").map((member) =>
            this.constant(member.name, commentOf(member)),
        );
        const comment = commentOf(node);
        if (node.name) this.api.enums.push({ name: node.name, comment, members });
        else
            this.api.constants.push(
                ...members.map((member) => ({ ...member, type: "uint", comment: member.comment || comment })),
            );
    }

    /** @param {Node} node */
    add(node) {
        if (node.kind === "RecordDecl") {
            this.addRecord(node);
        } else if (node.kind === "EnumDecl") {
            this.addEnum(node);
        } else if (node.kind === "TypedefDecl") {
            this.names.set(node.name, this.type(node, node, node.name));
        } else if (node.kind === "FunctionDecl" && children(node, "CompoundStmt").length === 0) {
            this.api.functions.push({ ...this.signature(this.treeOf(node), node, node.name), header: headerOf(node) });
        } else if (node.kind !== "StaticAssertDecl") {
            refuse(node, `${node.name}, which is no type and no function of the library`);
        }
    }

    /** A macro with parameters must be arithmetic on uint32_t, which C# writes alike. */
    addMacros() {
        for (const macro of this.macros) {
            const { name, parameters, body, file } = macro;
            const constant = this.constant(name, commentOfMacro(macro));
            const words = body.match(/\b[a-z_]\w*/gi) ?? [];
            if (parameters && words.some((word) => !parameters.includes(word) && !this.values.has(word)))
                throw new Error(`${file}: the C# binding has no form for the macro ${name}`);
            this.api.constants.push(parameters ? { ...constant, type: "uint", value: body, parameters } : constant);
        }
    }
}

/** @param {import("./clang.mjs").Clang} clang @returns {Api} */
export function readApi(clang) {
    const builder = new Builder(clang);
    builder.nameTypes();
    for (const node of builder.declarations) builder.add(node);
    builder.addMacros();
    return builder.api;
}
