import { useMutation, useQuery } from "@tanstack/react-query";
import { Lock, Plus, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { backupsQuery, refresh } from "../../api/queries";
import type { BackupFile } from "../../api/schema";
import { count, moment, size } from "../../format";
import { shell } from "../../host";
import { BusyButton } from "../../parts/BusyButton";
import { Loaded } from "../../parts/Loaded";
import { Note } from "../../parts/Note";
import { ProblemNote } from "../../parts/ProblemNote";
import { StateMark } from "../../parts/StateMark";
import { Working } from "../../parts/Working";
import { ZipButton } from "../../parts/ZipButton";
import { RestoreDialog } from "./RestoreDialog";

export function Backups() {
  const backups = useQuery(backupsQuery);
  const [source, setSource] = useState<string | File | null>();
  const create = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/storage/backups")),
    onSettled: () => refresh("storage"),
  });
  return (
    <section className="card" aria-label="Backups">
      <div className="setting">
        <h2>Backups</h2>
        <ZipButton
          label="Restore from a file…"
          busy={create.isPending}
          onChoose={async (file) => setSource(file ?? (await shell?.chooseBackup()))}
        />
        <BusyButton className="primary" busy={create.isPending} onClick={() => create.mutate()}>
          <Plus /> Create backup
        </BusyButton>
      </div>
      <Note icon={Lock}>
        <p>
          <strong>A backup holds private data</strong>, sealed rows included, and is not encrypted.
          It is on the same disk as your research, so keep a copy somewhere else.
        </p>
      </Note>
      {create.isPending && <Working subject="storage">Backing up…</Working>}
      <ProblemNote error={create.error} />
      <Loaded query={backups}>
        {(all) =>
          all.length === 0 ? (
            <p className="soft">No backups yet. Archived runs appear here too.</p>
          ) : (
            <ul className="backups divided">
              {all.map((it) => (
                <Backup key={it.path} of={it} onRestore={() => setSource(it.path)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {source && <RestoreDialog source={source} onClose={() => setSource(null)} />}
    </section>
  );
}

function Backup({ of, onRestore }: { of: BackupFile; onRestore: () => void }) {
  const verify = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/storage/verify", { body: { path: of.path } })),
  });
  const save = useMutation({ mutationFn: async () => shell?.saveBackup(of.name) });
  const checked = verify.data;
  return (
    <li>
      <div className="setting">
        <div>
          {moment(of.created_at)} <span className="soft">· {size(of.size)}</span>
          {/* A browser is never sent a backup, so it says where to find one. */}
          <code className="soft">{shell ? of.name : of.path}</code>
        </div>
        <BusyButton busy={verify.isPending} onClick={verify.mutate}>
          Verify
        </BusyButton>
        {shell && (
          <BusyButton busy={save.isPending} onClick={save.mutate}>
            Save a copy…
          </BusyButton>
        )}
        <button type="button" onClick={onRestore}>
          Restore…
        </button>
      </div>
      {verify.isPending && <Working subject="storage">Checking…</Working>}
      {save.isPending && <Working subject="copy">Saving a copy…</Working>}
      {checked && (
        <p role="status">
          <StateMark look={{ icon: ShieldCheck, tone: "good", word: "Whole." }} /> Checked{" "}
          {count(checked.files, "file")} and {count(checked.runs.length, "run")}.
          {checked.damaged_runs.length > 0 &&
            ` Damaged already when backed up: ${checked.damaged_runs.join(", ")}.`}
        </p>
      )}
      {save.data && (
        <p role="status">
          Saved as <code>{save.data}</code>
        </p>
      )}
      <ProblemNote error={verify.error} />
      <ProblemNote error={save.error} />
    </li>
  );
}
