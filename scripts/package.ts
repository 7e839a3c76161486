// `npm run package`: builds this system's installer.

import { statSync } from "node:fs";
import { main } from "./commands.ts";
import { buildInstaller } from "./installer.ts";

await main(() => {
  const installer = buildInstaller();
  console.log(`\n${installer} (${(statSync(installer).size / 2 ** 20).toFixed(1)} MiB)`);
});
