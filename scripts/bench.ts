// `npm run bench` builds the command for release and runs the benchmarks that need no data;
// `npm run bench -- NAME [ARGUMENT]...` runs one of `bench/`.

import { buildForRelease } from "./build.ts";
import { main, run } from "./commands.ts";
import { checkEach } from "./python.ts";
import { ensureRust } from "./setup/rust.ts";
import { ensureUv } from "./setup/uv.ts";

await main(() => {
  const [only, ...args] = process.argv.slice(2);
  ensureRust();
  const program = buildForRelease("scientific-agent");
  const python = [
    ensureUv(),
    "run",
    "--no-project",
    "--with-requirements",
    "bench/requirements.txt",
  ];
  checkEach(only ? [only] : ["steps", "backup", "scale"], (name) =>
    run([...python, `bench/${name}.py`, ...args], {
      SCIENTIFIC_AGENT: program,
    }),
  );
});
