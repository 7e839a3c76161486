// What the desktop adds to the pages. In a browser the hooks do nothing.

import { shell } from "../host";

export { useNative } from "./useNative";
export { useNativeDrop } from "./useNativeDrop";

/** Asks for a solver's folder, and attaches it. Null if the person cancels. */
export async function chooseFolder() {
  return (await shell?.attachFolder()) ?? null;
}

/** Shows a run's report in the file manager. */
export async function revealReport(runId: string): Promise<void> {
  await shell?.revealReport(runId);
}
