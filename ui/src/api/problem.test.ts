import { expect, test } from "vitest";
import { plainHint } from "./problem";

test("a hint loses only its sentences about the command line", () => {
  const hint =
    "Did you mean `M`? Name it with `--target` (in a study file, `target`). Or rename it.";
  expect(plainHint({ hint })).toBe("Did you mean `M`? Or rename it.");
});
