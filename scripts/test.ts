// `npm test` runs every stage; `npm test -- NAME [ARGUMENT]...` runs one.
// `npm run test:full` has the slow stages too.

import { Failure, main } from "./commands.ts";
import { SLOW_STAGES, STAGES } from "./stages.ts";

await main(async () => {
  const words = process.argv.slice(2);
  const full = words[0] === "--full";
  const [only, ...args] = words.slice(Number(full));
  const stages: typeof STAGES = full || only ? { ...STAGES, ...SLOW_STAGES } : STAGES;
  const chosen = Object.entries(stages).filter(([name]) => !only || name === only);
  if (chosen.length === 0) {
    throw new Failure(
      `There is no stage \`${only}\`. Choose from ${Object.keys(stages).join(", ")}.`,
    );
  }
  const summary = [];
  const failed = [];
  for (const [name, stage] of chosen) {
    console.log(`\n── ${name} ${"─".repeat(60 - name.length)}`);
    const began = performance.now();
    let outcome: string;
    try {
      const skipped = await stage(args);
      outcome = skipped ? `not run (${skipped})` : "passed";
    } catch (error) {
      console.error(error instanceof Failure ? error.message : error);
      outcome = "FAILED";
      failed.push(name);
    }
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    summary.push(`  ${name.padEnd(9)} ${seconds.padStart(6)} s  ${outcome}`);
  }
  console.log(`\n${summary.join("\n")}`);
  if (failed.length > 0) {
    throw new Failure(
      `Failed: ${failed.join(", ")}. Run one again with \`npm test -- ${failed[0]}\`.`,
    );
  }
});
