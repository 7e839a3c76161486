// The requests that change plugins.

import { useIsMutating, useMutation } from "@tanstack/react-query";
import { answer, api, asBody } from "../../api/client";
import { refresh } from "../../api/queries";
import type { PluginAction, PluginSummary } from "../../api/schema";
import { shell } from "../../host";

export const VERBS: Record<PluginAction, string> = {
  install: "Install",
  enable: "Enable",
  disable: "Disable",
  update: "Update",
  uninstall: "Uninstall",
};

const LISTS = ["plugins", "capabilities"];

export function usePluginChange(id: string) {
  const [mutationKey, params] = [["plugins", id], { path: { id } }];
  const { mutate, error } = useMutation({
    mutationKey,
    mutationFn: async (action: PluginAction) =>
      action === "uninstall"
        ? answer(api.DELETE("/api/v1/plugins/{id}", { params }))
        : answer(api.POST(`/api/v1/plugins/{id}/${action}`, { params })),
    // A plugin that is gone has no details to read again.
    onSettled: (_data, _error, action) =>
      action === "uninstall" ? refresh(...LISTS) : refresh(...LISTS, "plugin"),
  });
  // An installation outlasts a look at another page.
  return { mutate, error, isPending: useIsMutating({ mutationKey }) > 0 };
}

/** Installs the file; with none, the shell asks for one. */
export function useZipInstall(onInstalled: (plugin: PluginSummary) => void) {
  const mutationKey = ["zip"];
  const { mutate, error, data } = useMutation({
    mutationKey,
    mutationFn: async (file: File | undefined) =>
      file
        ? answer(api.POST("/api/v1/plugins/zip", await asBody(file)))
        : shell?.installPluginZip(),
    onSuccess: (plugin) => plugin && onInstalled(plugin),
    onSettled: () => refresh(...LISTS, "plugin"),
  });
  return { mutate, error, data, isPending: useIsMutating({ mutationKey }) > 0 };
}
