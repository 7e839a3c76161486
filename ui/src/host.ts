// Where the UI runs: in the desktop shell or in a browser. No other module knows of Tauri.

import { invoke, isTauri } from "@tauri-apps/api/core";
import type { PluginSummary } from "./api/schema";

export interface Connection {
  address: string;
  token: string | null;
}

export type Directory = "data" | "cache" | "config";

const TOKEN_KEY = "token";

/** What only the desktop app can do; missing in a browser. A cancelled dialog gives null. */
export const shell = isTauri()
  ? {
      installPluginZip: () => invoke<PluginSummary | null>("install_plugin_zip"),
      chooseBackup: () => invoke<string | null>("choose_backup"),
      chooseFolder: () => invoke<string | null>("choose_folder"),
      saveExport: (run: string) => invoke<string | null>("save_export", { run }),
      saveBackup: (name: string) => invoke<string | null>("save_backup", { name }),
      saveArtifact: (run: string, artifact: string, name: string) =>
        invoke<string | null>("save_artifact", { run, artifact, name }),
      openReport: (run: string) => invoke<void>("open_report", { run }),
      openDirectory: (directory: Directory) => invoke<void>("open_directory", { directory }),
    }
  : undefined;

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
