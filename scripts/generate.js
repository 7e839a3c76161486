// `npm run generate`: rewrites the UI's API types.

import { writeFileSync } from "node:fs";
import { main } from "./commands.js";
import { SCHEMA_FILE, schemaText } from "./schema.js";
import { needPrograms } from "./stages.js";

await main(async () => {
  needPrograms();
  writeFileSync(SCHEMA_FILE, await schemaText());
});
