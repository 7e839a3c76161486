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

/** A program's last words, which a message or a hint may end with. */
const LOG = /\s*(The end of its [\w ]+):\n/;

/** The message, without any log. */
export function plainMessage({ message }: Pick<Trouble, "message">): string {
  return message.split(LOG)[0] ?? "";
}

/** The hint without any log, or its sentences on the command line, which a form has no use for. */
export function plainHint({ hint }: Trouble): string {
  const sentences = plainMessage({ message: hint }).split(/(?<=[.?]) (?=[A-Z`])/);
  return sentences.filter((it) => !/(^|[\s`(])--[a-z]|study file/.test(it)).join(" ");
}

export function logsOf({ message, hint }: Trouble): [title: string, text: string][] {
  return [message, hint].flatMap((whole) => {
    const [, ...parts] = whole.split(LOG);
    return parts.flatMap((it, place): [string, string][] =>
      place % 2 ? [] : [[it, parts[place + 1] ?? ""]],
    );
  });
}
