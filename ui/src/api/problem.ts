// Every failure, in the one shape that the pages show.

import type { Code, Problem } from "./schema";

export type Trouble = Omit<Problem, "code"> & { code: Code | "unreachable" };

export const UNREACHABLE: Trouble = {
  code: "unreachable",
  message: "Scientific Agent does not answer.",
  hint: "Check that it is still running. Nothing recorded is lost.",
};

export function unreadable(name: string): Trouble {
  return {
    code: "invalid_input",
    message: `Cannot read ${name}.`,
    hint: "Check that it is still there, and that you may read it.",
  };
}

export function troubleOf(error: unknown): Trouble {
  if (error instanceof Object && "hint" in error) return error as Trouble;
  return {
    code: "internal",
    message: error instanceof Error ? error.message : String(error),
    hint: "This is a fault in Scientific Agent. Please report it.",
  };
}

/** The hint without its sentences on flags and study files, which a form has no use for. */
export function plainHint({ hint }: Trouble): string {
  const sentences = hint.split(/(?<=[.?]) (?=[A-Z`])/);
  return sentences.filter((it) => !/(^|[\s`(])--[a-z]|study file/.test(it)).join(" ");
}
