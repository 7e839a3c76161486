import { expect, test } from "vitest";
import { logsOf, plainHint, plainMessage } from "./problem";

test("a hint loses only its sentences about the command line", () => {
  const hint =
    "Did you mean `M`? Name it with `--target` (in a study file, `target`). Or rename it.";
  expect(plainHint({ hint })).toBe("Did you mean `M`? Or rename it.");
});

test("a program's log is taken out of a problem, whole", () => {
  const log = "usage: solver --steps N.\n  Bad `N`.";
  const problem = { message: `It failed.\nThe end of its stderr:\n${log}`, hint: "Fix it." };
  expect([plainMessage(problem), plainHint(problem)]).toEqual(["It failed.", "Fix it."]);
  expect(logsOf(problem)).toEqual([["The end of its stderr", log]]);
});
