import { useMutation } from "@tanstack/react-query";
import { FolderOpen, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { refresh } from "../../api/queries";
import type { Moved, Storage } from "../../api/schema";
import { count, size } from "../../format";
import { shell } from "../../host";
import { Confirm, Notice } from "../../parts/Confirm";
import { CheckField, TextField } from "../../parts/fields";
import { Note } from "../../parts/Note";
import { Working } from "../../parts/Working";

export function MoveDialog({ storage, onClose }: { storage: Storage; onClose: () => void }) {
  const [path, setPath] = useState<string>();
  const [remove_old, setRemoveOld] = useState(false);
  const move = useMutation({
    mutationFn: (path: string) =>
      answer(api.POST("/api/v1/storage/move", { body: { path, remove_old } })),
    onSettled: () => refresh("storage", "run", "runs"),
  });
  const given = storage.data_dir_is_given && (
    <Note icon={TriangleAlert} tone="warn">
      <p>
        <code>SCIENTIFIC_AGENT_DATA_DIR</code> or <code>--data-dir</code> names the old folder.
        Point it at the new one before the next start.
      </p>
    </Note>
  );
  if (move.data) {
    return (
      <Notice title="The research data has moved" onClose={onClose}>
        <Outcome of={move.data} />
        {given}
      </Notice>
    );
  }
  return (
    <Confirm
      title="Move the research data"
      verb="Move"
      disabled={!path}
      request={move}
      onConfirm={() => path && move.mutate(path)}
      onClose={onClose}
    >
      <p>
        All {size(storage.bytes.total)} is copied and checked before the app switches to it. Pause
        any runs and make a backup first, and choose a disk that stays connected.
      </p>
      <div className="destination">
        <TextField code label="An empty or new folder" value={path} onChange={setPath} />
        {shell && (
          <button
            type="button"
            onClick={async () => setPath((await shell?.chooseFolder()) ?? path)}
          >
            <FolderOpen /> Choose…
          </button>
        )}
      </div>
      <CheckField
        label="Remove the old copy"
        help="Only once the new one is checked and in use."
        value={remove_old}
        onChange={setRemoveOld}
      />
      {given}
      {move.isPending && <Working subject="storage">Moving…</Working>}
    </Confirm>
  );
}

function Outcome({ of }: { of: Moved }) {
  return (
    <p>
      Copied and checked {count(of.files, "file")} in <code>{of.path}</code>. The old copy{" "}
      {of.old_removed ? "was removed from" : "is still in"} <code>{of.from}</code>.
    </p>
  );
}
