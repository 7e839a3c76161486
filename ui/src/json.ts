// Values whose shape a plugin or a person decides.

export type JsonMap = Record<string, unknown>;

export function isMap(value: unknown): value is JsonMap {
  return value instanceof Object && !Array.isArray(value);
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Undefined if the text is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
