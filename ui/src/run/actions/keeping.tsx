// Taking a run that has ended out of the app: its export, and its archive.

import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { answer, api } from "../../api/client";
import { queryClient, refresh } from "../../api/queries";
import { download, shell } from "../../host";
import { Confirm, Notice } from "../../parts/Confirm";
import { Working } from "../../parts/Working";
import { useRun } from "../useRun";

interface Props {
  onClose: () => void;
}

export function ExportDialog({ onClose }: Props) {
  const { id } = useRun();
  const save = useMutation({
    async mutationFn() {
      if (shell) return shell.saveExport(id);
      const request = { params: { path: { id } }, parseAs: "blob" } as const;
      download(await answer(api.GET("/api/v1/runs/{id}/export", request)), `${id}-export.zip`);
      onClose();
      return null;
    },
  });
  if (save.data) {
    return (
      <Notice title="The export is saved" onClose={onClose}>
        <code>{save.data}</code>
      </Notice>
    );
  }
  return (
    <Confirm
      title="Export for reviewers"
      verb="Save as…"
      request={save}
      onConfirm={save.mutate}
      onClose={onClose}
    >
      <p>
        One ZIP, an RO-Crate, with the report, the result, the contract and the whole log. It holds
        nothing private, and anyone can check it offline with <code>scientific-agent verify</code>.
      </p>
      {save.isPending && <Working subject="storage">Exporting…</Working>}
    </Confirm>
  );
}

export function ArchiveDialog({ onClose }: Props) {
  const { id } = useRun();
  const navigate = useNavigate();
  const archive = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/runs/{id}/archive", { params: { path: { id } } })),
    async onSuccess() {
      await navigate({ to: "/settings/storage" });
      queryClient.removeQueries({ queryKey: ["run", id] });
      await refresh("runs", "storage");
    },
  });
  return (
    <Confirm
      title="Archive this run?"
      verb="Archive"
      request={archive}
      onConfirm={archive.mutate}
      onClose={onClose}
    >
      <p>
        It leaves the list, and becomes a backup of its own, which is checked first and holds its
        private data too. Restore it from Settings → Storage.
      </p>
      {archive.isPending && <Working subject="storage">Archiving…</Working>}
    </Confirm>
  );
}
