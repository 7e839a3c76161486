// Where the UI runs: in the desktop shell or in a browser. No other module knows of Tauri.

import { Channel, invoke, isTauri } from "@tauri-apps/api/core";
import type { Attached, PluginSummary } from "./api/schema";

export interface Connection {
  address: string;
  token: string | null;
}

export type Directory = "data" | "cache" | "config";

/** What the shell tells the page. */
export type Signal =
  | { kind: "go"; to: string }
  | { kind: "step"; by: number }
  | { kind: "search" }
  | { kind: "runs_changed" }
  | { kind: "drag"; is_over: boolean }
  | { kind: "drop"; ids: number[] };

const TOKEN_KEY = "token";
const listeners = new Set<(signal: Signal) => void>();
let channel: Channel<Signal> | undefined;

/** What only the desktop app can do; missing in a browser. A cancelled dialog gives null. */
export const shell = isTauri()
  ? {
      installPluginZip: () => invoke<PluginSummary | null>("install_plugin_zip"),
      chooseBackup: () => invoke<string | null>("choose_backup"),
      chooseFolder: () => invoke<string | null>("choose_folder"),
      attachFolder: () => invoke<Attached | null>("attach_folder"),
      attachDropped: (id: number) => invoke<Attached>("attach_dropped", { id }),
      saveExport: (run: string) => invoke<string | null>("save_export", { run }),
      saveBackup: (name: string) => invoke<string | null>("save_backup", { name }),
      saveArtifact: (run: string, artifact: string, name: string) =>
        invoke<string | null>("save_artifact", { run, artifact, name }),
      openReport: (run: string) => invoke<void>("open_report", { run }),
      revealReport: (run: string) => invoke<void>("reveal_report", { run }),
      openDirectory: (directory: Directory) => invoke<void>("open_directory", { directory }),
      listen,
    }
  : undefined;

/** Gives the function that stops listening. */
function listen(listener: (signal: Signal) => void): () => void {
  if (!channel) {
    channel = new Channel((signal) => {
      for (const each of listeners) each(signal);
    });
    invoke("listen", { channel });
  }
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function findConnection(): Promise<Connection> {
  if (shell) return invoke("connect");
  return { address: location.origin, token: sessionStorage.getItem(TOKEN_KEY) };
}

/** Keeps the token that `serve` asks for, until this tab is closed. */
export function rememberToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/** A browser's way to save. The type keeps it from ever showing the content as a page. */
export function download(content: Blob, name: string): void {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
