// The UI's API types, made from the OpenAPI document of the debug build.

import { join } from "node:path";
import { built } from "./build.ts";
import { Failure, output, ROOT } from "./commands.ts";

export const SCHEMA_FILE = join(ROOT, "ui", "src", "api", "schema.ts");

export async function schemaText() {
  const document = output([built("scientific-agent", "debug"), "serve", "--print-openapi"]);
  if (!document) throw new Failure("`scientific-agent serve --print-openapi` failed.");
  // Imported late: a fresh clone has no packages until the set-up has run.
  const { default: generate, astToString } = await import("openapi-typescript");
  const types = await generate(JSON.parse(document), {
    defaultNonNullable: false,
    rootTypes: true,
    rootTypesNoSchemaPrefix: true,
  });
  return `// Written by \`npm run generate\` from the API's OpenAPI document.\n\n${astToString(types)}`;
}
