// What kind of value an input takes, read from its capability's JSON Schema.

import type { CapabilitySpec } from "../../api/schema";
import { isMap } from "../../json";

export type Shape = { description?: string; usual?: unknown } & (
  | { kind: "choice"; options: unknown[] }
  | { kind: "number"; whole: boolean; bounds: Bounds }
  | { kind: "text" }
  | { kind: "list"; of: Shape }
  | ({ kind: "group" } & Group)
  | { kind: "any" }
);

export interface Group {
  fields: Map<string, Shape>;
  required: string[];
  /** The shape of any further names, if it takes them. */
  others?: Shape;
}

export type Bounds = Pick<Schema, "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum">;

/** The keywords that a form can use. The Runtime checks each call against all of them. */
interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  oneOf?: Schema[];
  anyOf?: Schema[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

export const ANY: Shape = { kind: "any" };

/** A plugin need not give a schema. Its example and its required inputs then name the fields. */
export function inputsOf(spec?: CapabilitySpec): Group {
  const { fields, required, others } = groupOf(spec?.input_schema ?? {});
  const needed = [...new Set([...required, ...(spec?.required_inputs ?? [])])];
  const names = [...needed, ...Object.keys(spec?.example ?? {}), ...fields.keys()];
  const all = new Map(names.map((name) => [name, fields.get(name) ?? ANY]));
  return { fields: all, required: needed, others };
}

function groupOf(schema: Schema): Group {
  const { properties = {}, required = [], additionalProperties: more = true } = schema;
  const names = [...required, ...Object.keys(properties)];
  const fields = new Map(names.map((name) => [name, shapeOf(properties[name] ?? {})]));
  if (more instanceof Object) return { fields, required, others: shapeOf(more) };
  return { fields, required, others: more || schema.patternProperties ? ANY : undefined };
}

function shapeOf(schema: Schema): Shape {
  const said = { description: schema.description, usual: schema.default ?? undefined };
  const branches = (schema.oneOf ?? schema.anyOf)?.filter((it) => it.type !== "null");
  const [only, second] = branches ?? [];
  if (only && !second) return shapeOf({ ...only, ...schema, oneOf: only.oneOf, anyOf: only.anyOf });
  const named = (schema.enum ? [schema] : (branches ?? [])).flatMap((it) => it.enum ?? [it.const]);
  if (named.length > 0 && !named.some((it) => it === undefined || it instanceof Object)) {
    return { ...said, kind: "choice", options: named.filter((it) => it !== null) };
  }
  const types = [schema.type ?? []].flat().filter((it) => it !== "null");
  switch (types.join()) {
    case "boolean":
      return { ...said, kind: "choice", options: [true, false] };
    case "integer":
    case "number":
      return { ...said, kind: "number", whole: types[0] === "integer", bounds: schema };
    // A command's words may be numbers, and mean the same as text.
    case "string,number":
    case "string":
      return { ...said, kind: "text" };
    case "array":
      return { ...said, kind: "list", of: shapeOf(schema.items ?? {}) };
    case "object":
      return { ...said, kind: "group", ...groupOf(schema) };
    default:
      return { ...said, kind: "any" };
  }
}

/** Whether the shape's field can show this value. A study file may hold anything. */
export function fits(shape: Shape, value: unknown): boolean {
  if (value === undefined) return true;
  switch (shape.kind) {
    case "choice":
      return shape.options.includes(value);
    case "number":
      return typeof value === "number";
    case "text":
      return typeof value === "string";
    case "list":
      return Array.isArray(value) && value.every((it) => fits(shape.of, it));
    case "group":
      return isMap(value);
    case "any":
      return true;
  }
}

/** Each single value that a sweep can vary, by its path, such as `bodies.0.mass`. */
export function leaves(shape: Shape, value: unknown, path: string[] = []): [string, Shape][] {
  const within = (name: string, part: Shape, it: unknown) => leaves(part, it, [...path, name]);
  if (Array.isArray(value)) {
    const part = shape.kind === "list" ? shape.of : ANY;
    return value.flatMap((it, place) => within(String(place), part, it));
  }
  if (isMap(value)) {
    const group = shape.kind === "group" ? shape : undefined;
    const names = new Set([...(group?.fields.keys() ?? []), ...Object.keys(value)]);
    const part = (name: string) => group?.fields.get(name) ?? group?.others ?? ANY;
    // A dot in a name would be read as a step of the path.
    return [...names].flatMap((it) => (it.includes(".") ? [] : within(it, part(it), value[it])));
  }
  return shape.kind === "list" || shape.kind === "group" ? [] : [[path.join("."), shape]];
}
