// `npm run generate`: rewrites the UI's API types.

import { writeFileSync } from "node:fs";
import { main } from "./commands.ts";
import { SCHEMA_FILE, schemaText } from "./schema.ts";
import { needPrograms } from "./stages.ts";

await main(async () => {
  needPrograms();
  writeFileSync(SCHEMA_FILE, await schemaText());
});
