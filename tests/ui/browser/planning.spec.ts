import { expect } from "@playwright/test";
import { call } from "../support/api";
import {
  act,
  ask,
  attach,
  button,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  test,
} from "../support/browser";
import { cepheids, FINISHED, plan, toy } from "../support/studies";

const field = (page, label) => page.getByLabel(label, { exact: true });
const step = (page, number) => page.getByRole("listitem", { name: `Step ${number}`, exact: true });

async function addStep(page, capability) {
  await button(page, "Add a step").click();
  await field(page, "Capability").selectOption(capability);
}

async function startedStudy(page, server) {
  await button(page, "Start study").click();
  await expect(region(page, "Standing")).toBeVisible();
  return call(server, `${new URL(page.url()).pathname}/study`);
}

test("a plan with a sweep and a question is made, reordered and run", async ({ page, server }) => {
  await page.goto("/");
  await field(page, "Reasoner").selectOption("A fixed plan");
  const contract = region(page, "Contract");
  await addStep(page, "toy.evaluate");
  await expect(contract).toContainText("Step 1 needs a value for x");
  await expect(button(page, "Start study")).toBeDisabled();
  await button(page, "Add an input to sweep").click();
  await field(page, "Values of x").fill("0,5");
  await expect(page.getByText("a space after any comma")).toBeVisible();
  await field(page, "Values of x").fill("2.7 to 3.2 by 0.1");
  await expect(field(page, "x")).toBeDisabled();
  await expectAccessible(page);

  await button(page, "Add a question").click();
  await field(page, "Question").fill("Is the <b>oven</b> warm?");
  await button(page, "Move step 2 up").click();
  await field(page, "Reasoner").selectOption("Built-in rules");
  await field(page, "Reasoner").selectOption("A fixed plan");
  await expect(region(page, "Plan")).toContainText("2 steps, 6 jobs");
  await page.getByText("Advanced setup").click();
  await button(page, "Add a criterion").click();
  await field(page, "At most").fill("0.1");
  await expect(contract).toContainText("loss ≤ 0.1");
  expect((await startedStudy(page, server)).reasoner.steps).toEqual([
    { ask: "Is the <b>oven</b> warm?" },
    { capability: "toy.evaluate", sweep: { x: [2.7, 2.8, 2.9, 3, 3.1, 3.2] } },
  ]);
  await page.getByLabel("Your answer").fill("Yes");
  await button(page, "Answer").click();
  await expectStanding(page, "Accepted");
  await expect(region(page, "Sweep").getByRole("row")).toHaveCount(7);
});

test("a plan filters a table, fits it, and runs code on it", async ({ page, server, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "Calibrate the stars");
  await field(page, "Reasoner").selectOption("A fixed plan");
  await field(page, "Target").selectOption("M");

  await addStep(page, "data.transform");
  await button(page, "Add to filter").click();
  await field(page, "column").fill("logP");
  await field(page, "is").selectOption(">");
  await expect(region(page, "Contract")).toContainText("Step 1 needs a value for filter.0.value");
  await field(page, "value").fill("0.5");
  await field(page, "name").fill("long.csv");
  await expectAccessible(page);
  await addStep(page, "execution.local.run");
  await button(page.getByRole("group", { name: "files" }), "Add one").click();
  await field(page, "Name").fill("main.py");
  const code = "rows = open('long.csv').readlines()\nprint(len(rows), 'lines')";
  await field(page, "main.py").fill(code);
  await field(page, "command").fill("python\nmain.py");
  await button(page, "Add an artifact").click();
  await field(page, "Artifact").fill("long.csv");
  await expectAccessible(page);
  await addStep(page, "analysis.fit");
  await field(page, "formula").fill("a*logP + b");
  await field(page, "table").fill("long.csv");
  await page.getByText("Advanced setup").click();
  await button(page, "Add a criterion").click();
  await page.getByLabel("Allow unconfined code").check();

  await expect(region(page, "Contract")).toContainText(/16 of 80 rows.*A plan of 3 steps/);
  const filter = [{ column: "logP", is: ">", value: 0.5 }];
  expect((await startedStudy(page, server)).reasoner.steps).toEqual([
    { capability: "data.transform", inputs: { filter, name: "long.csv" } },
    {
      capability: "execution.local.run",
      inputs: { files: { "main.py": code }, command: ["python", "main.py"] },
      artifacts: { "long.csv": "long.csv" },
    },
    {
      capability: "analysis.fit",
      inputs: { formula: "a*logP + b" },
      artifacts: { table: "long.csv" },
    },
  ]);
  await expectStanding(page, "Accepted");
});

test("a copy's long plan is edited, and the rest of it stays", async ({ page, server }) => {
  const steps = Array.from({ length: 52 }, () => toy());
  await openNewRun(page, server, plan(...steps));
  await expectStanding(page, FINISHED);
  await act(page, "Copy to a new study");
  await button(page, "Later").click();
  await button(page, "Remove step 51").click();
  await step(page, 51).getByRole("button", { expanded: false }).click();
  await field(page, "x").fill("4");
  await expect(region(page, "Contract")).toContainText("A plan of 51 steps");
  expect((await startedStudy(page, server)).reasoner.steps).toEqual([
    ...steps.slice(0, 50),
    { capability: "toy.evaluate", inputs: { x: 4, sleep_seconds: 0 } },
  ]);
});

test("an outside agent gets a study with a private file", async ({ page, server, scratch }) => {
  await page.goto("/");
  await field(page, "Reasoner").selectOption("An outside agent");
  await attach(page, scratch.write("answers.txt", "The answer is 42."));
  await page.getByRole("button", { name: "Keep answers.txt private" }).click();
  await expect(region(page, "Contract")).toContainText("answers.txt, kept private");
  const study = await startedStudy(page, server);
  expect(study.inputs.answers.visibility).toBe("evaluator_private");
  await expectStanding(page, "Waiting for an agent");
});
