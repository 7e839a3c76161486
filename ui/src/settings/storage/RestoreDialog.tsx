import { useMutation } from "@tanstack/react-query";
import { answer, api, attach } from "../../api/client";
import { refresh } from "../../api/queries";
import type { Restored } from "../../api/schema";
import { count } from "../../format";
import { Confirm, Notice } from "../../parts/Confirm";
import { Facts } from "../../parts/Facts";
import { Names } from "../../parts/Names";
import { Working } from "../../parts/Working";

interface Props {
  /** A path on the Runtime's machine, or a file to upload. */
  source: string | File;
  onClose: () => void;
}

export function RestoreDialog({ source, onClose }: Props) {
  const isPath = typeof source === "string";
  const restore = useMutation({
    async mutationFn() {
      const body = isPath ? { path: source } : { attachment: (await attach(source)).id };
      return answer(api.POST("/api/v1/storage/restore", { body }));
    },
    onSettled: () => refresh("storage", "run", "runs", "plugins"),
  });
  if (restore.data) {
    const { restored, plugins } = restore.data;
    const isIdle = restored.length + plugins.length === 0;
    const title = isIdle ? "No run was restored" : `Restored ${count(restored.length, "run")}`;
    return (
      <Notice title={title} onClose={onClose}>
        <Outcome of={restore.data} />
      </Notice>
    );
  }
  return (
    <Confirm
      title="Restore this backup?"
      verb="Restore"
      request={restore}
      onConfirm={restore.mutate}
      onClose={onClose}
    >
      <code>{isPath ? source : source.name}</code>
      <p>
        All of it is checked first. Runs that are missing or damaged here come back, and nothing is
        overwritten. Plugins come back as Installed, so none of their code runs.
      </p>
      {restore.isPending && <Working subject="storage">Restoring…</Working>}
    </Confirm>
  );
}

function Outcome({ of }: { of: Restored }) {
  const names = (all: string[]) => all.length > 0 && <Names of={all} />;
  return (
    <Facts
      of={[
        ["Brought back", count(of.restored.length, "run")],
        ["Here already", count(of.present.length, "run")],
        ["Different here, and left alone", names(of.conflicts)],
        ["Replaced copies set aside in", names(of.set_aside)],
        ["Plugins to enable", names(of.plugins)],
      ]}
    />
  );
}
