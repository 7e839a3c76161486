// `npm run icons`: draws each size of the app's icon from icons/icon.svg.

import { copyFileSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { main, packaged, ROOT, run } from "./commands.ts";
import { ensurePackages } from "./setup/packages.ts";

/** Tauri also draws icons for phones and app stores, which the app has no use for. */
const KEPT = ["32x32.png", "128x128.png", "128x128@2x.png", "icon.png", "icon.icns", "icon.ico"];

await main(() => {
  ensurePackages();
  using drawn = mkdtempDisposableSync(join(tmpdir(), "icons-"));
  run([...packaged("@tauri-apps/cli", "tauri"), "icon", "icons/icon.svg", "--output", drawn.path]);
  for (const name of KEPT) copyFileSync(join(drawn.path, name), join(ROOT, "icons", name));
});
