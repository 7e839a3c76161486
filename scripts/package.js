// `npm run package`: builds this system's installer.

import { statSync } from "node:fs";
import { main } from "./commands.js";
import { buildInstaller } from "./installer.js";

await main(() => {
  const installer = buildInstaller();
  console.log(`\n${installer} (${(statSync(installer).size / 2 ** 20).toFixed(1)} MiB)`);
});
