import { expect, test } from "vitest";
import {
  assigned,
  BLANK,
  fixed,
  toggled,
  withFile,
  withoutFile,
  withoutProposal,
  withProposal,
} from "./draft";

const file = (name, id = name) => ({ id, name, sha256: "", size: 1 });

test("a file attached again replaces itself, but a sealed one never replaces the table", () => {
  const again = withFile(withFile(BLANK, file("a.csv")), file("a.csv", "edited"));
  expect(again.study.inputs).toEqual({ a: { attachment: "edited", visibility: "public" } });
  const { study } = withFile(again, file("a.csv", "later"), true);
  expect(study.holdout).toEqual({ input: "a_2" });
  expect(study.inputs.a.attachment).toBe("edited");
  expect(study.inputs.a_2.visibility).toBe("evaluator_private");
});

test("choices about columns go with the last file, and the request stays", () => {
  const draft = withFile({ files: {}, study: { goal: "Why?", target: "y" } }, file("a.csv"));
  expect(withoutFile(draft, "a")).toEqual({ files: {}, study: { goal: "Why?" } });
});

test("a fix adds to a list and sets anything else", () => {
  expect(fixed({ missing: ["x"] }, { key: "missing", values: ["-999"] })).toEqual({
    missing: ["x", "-999"],
  });
  expect(fixed({}, { key: "sheet", values: ["Run 3"] })).toEqual({ sheet: "Run 3" });
});

test("a fix grants one permission, and keeps the others", () => {
  const study = { permissions: { network: true, read_paths: ["/a"] } };
  expect(fixed(study, { key: "permissions.publish_plugins", values: ["true"] })).toEqual({
    permissions: { network: true, read_paths: ["/a"], publish_plugins: true },
  });
  expect(fixed(study, { key: "permissions.read_paths", values: ["/b"] })).toEqual({
    permissions: { network: true, read_paths: ["/a", "/b"] },
  });
});

test("a file that a study file names takes its place, as private as it was to be", () => {
  const inputs = { key: { path: "data/answers.csv", visibility: "evaluator_private" } };
  const { study } = withFile({ files: {}, study: { inputs } }, file("answers.csv"));
  expect(study.inputs).toEqual({
    key: { attachment: "answers.csv", visibility: "evaluator_private" },
  });
});

test("a column has one role, and the last feature can be unticked", () => {
  expect(assigned({ features: ["x", "y"], uncertainty: "y" }, "target", "y")).toEqual({
    target: "y",
    features: ["x"],
  });
  expect(toggled({}, ["x"], "x")).toEqual({ features: [], ignore: ["x"] });
  expect(toggled({ ignore: ["x"] }, [], "x")).toEqual({ features: ["x"], ignore: [] });
});

test("a discarded proposal gives back what the person had chosen, and keeps later typing", () => {
  const acceptance = [{ metric: "r2", at_least: 0.9 }];
  const proposed = { capabilities: ["toy.evaluate"], acceptance: [], proposal: { reason: "Hm" } };
  const draft = withProposal({ files: {}, study: { acceptance } }, proposed);
  expect(draft.study).toEqual(proposed);
  draft.study.goal = "Why?";
  expect(withoutProposal(draft).study).toEqual({ acceptance, goal: "Why?" });
});
