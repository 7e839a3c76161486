// How a plan's values are typed: one value, or a series such as `1, 2, 5` or `0 to 1 by 0.1`.

import { parseNumber } from "../../format";
import { isSame, parseJson } from "../../json";
import { split } from "../../parts/fields";
import type { Bounds, Shape } from "./shape";

const MOST_POINTS = 100_000;
const RANGE = /^(\S+)\s+to\s+(\S+)(?:\s+by\s+(\S+))?$/;

/** The text as a value of this shape. Throws what is wrong with it, in words. */
export function readValue(text: string, shape: Shape): unknown {
  if (shape.kind === "text") return text;
  if (shape.kind === "choice") {
    const chosen = shape.options.find((it) => String(it) === text);
    if (chosen === undefined) throw `Choose from ${shape.options.join(", ")}.`;
    return chosen;
  }
  const number = parseNumber(text);
  if (shape.kind === "number") return checked(number, shape);
  if (!Number.isNaN(number)) return number;
  const value = parseJson(text);
  if (value === undefined && /^\s*["[{]/.test(text)) throw "This begins as JSON, but is not JSON.";
  return value === undefined ? text : value;
}

/** Plainly where that reads back as the same value, and else as JSON. */
export function printValue(value: unknown, shape: Shape): string {
  const plain = typeof value === "string" && value.trim() === value && value;
  return plain && readsAs(() => readValue(plain, shape), value) ? plain : JSON.stringify(value);
}

/** Values apart by commas or semicolons, any of them a range; or a list in JSON. */
export function readSeries(text: string, shape: Shape): unknown[] {
  const listed = parseJson(text);
  if (Array.isArray(listed)) return listed;
  return split(text).flatMap((item) => {
    const points = shape.kind === "number" || shape.kind === "any" ? range(item) : undefined;
    if (!points) return [readValue(item, shape)];
    return shape.kind === "number" ? points.map((it) => checked(it, shape)) : points;
  });
}

export function printSeries(values: unknown[], shape: Shape): string {
  const [first, second] = values;
  const step = tidy(Number(second) - Number(first));
  const short = values.length > 5 ? [`${first} to ${values.at(-1)} by ${step}`] : [];
  const ways = [...short, values.join(", ")];
  return ways.find((it) => readsAs(() => readSeries(it, shape), values)) ?? JSON.stringify(values);
}

function range(text: string): number[] | undefined {
  const [, ...parts] = RANGE.exec(text) ?? [];
  const [from = NaN, to = NaN, by = NaN] = parts.map((it) => parseNumber(it ?? "1"));
  if ([from, to, by].some(Number.isNaN)) return undefined;
  const step = to < from ? -Math.abs(by) : Math.abs(by);
  const length = Math.floor(tidy((to - from) / step)) + 1;
  if (!(length <= MOST_POINTS)) throw "A range may have up to 100,000 points.";
  const points = Array.from({ length }, (_, it) => tidy(from + it * step));
  return points.map((it) => (Math.abs(it / step) < 1e-9 ? 0 : it));
}

/** Without the error of binary fractions, by which 0.1 + 0.2 is not 0.3. */
function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

function checked(value: number, { whole, bounds }: { whole: boolean; bounds: Bounds }): number {
  const { minimum = -Infinity, exclusiveMinimum = -Infinity } = bounds;
  const { maximum = Infinity, exclusiveMaximum = Infinity } = bounds;
  if (Number.isNaN(value)) throw "Write numbers as 0.5, with a space after any comma.";
  if (whole && !Number.isInteger(value)) throw "It must be a whole number.";
  if (value < minimum) throw `It must be at least ${minimum}.`;
  if (value > maximum) throw `It must be at most ${maximum}.`;
  if (value <= exclusiveMinimum) throw `It must be above ${exclusiveMinimum}.`;
  if (value >= exclusiveMaximum) throw `It must be below ${exclusiveMaximum}.`;
  return value;
}

function readsAs(read: () => unknown, value: unknown): boolean {
  try {
    return isSame(read(), value);
  } catch {
    return false;
  }
}
