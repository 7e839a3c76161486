import "./storage.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderInput, FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import { refresh, storageQuery } from "../../api/queries";
import type { Storage } from "../../api/schema";
import { size } from "../../format";
import { type Directory, shell } from "../../host";
import { BusyButton } from "../../parts/BusyButton";
import { Loaded } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { Working } from "../../parts/Working";
import { Backups } from "./Backups";
import { CheckZip } from "./CheckZip";
import { MoveDialog } from "./MoveDialog";
import { Sizes } from "./Sizes";

export function StoragePage() {
  const [isMoving, setMoving] = useState(false);
  return (
    <Loaded query={useQuery(storageQuery)}>
      {(storage) => (
        <>
          <section className="card" aria-label="Research data">
            <Folder directory="data" title="Research data" path={storage.data_dir}>
              <button type="button" onClick={() => setMoving(true)}>
                <FolderInput /> Move…
              </button>
            </Folder>
            <Sizes bytes={storage.bytes} />
          </section>
          <Backups />
          <CheckZip />
          <p className="apart">These hold no research</p>
          <Cache storage={storage} />
          <section className="card" aria-label="Configuration">
            <Folder directory="config" title="Configuration" path={storage.config_dir} />
          </section>
          {isMoving && <MoveDialog storage={storage} onClose={() => setMoving(false)} />}
        </>
      )}
    </Loaded>
  );
}

function Cache({ storage }: { storage: Storage }) {
  const clear = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/storage/clear-cache")),
    onSettled: () => refresh("storage"),
  });
  return (
    <section className="card" aria-label="Cache">
      <Folder directory="cache" title="Cache" path={storage.cache_dir}>
        <BusyButton busy={clear.isPending} onClick={() => clear.mutate()}>
          Clear cache
        </BusyButton>
      </Folder>
      <p className="soft">
        {size(storage.bytes.cache)} of plugins’ environments and indexes, which are made again when
        needed. That may take the network.
      </p>
      {clear.isPending && <Working subject="storage">Clearing…</Working>}
      {clear.data && <p role="status">Freed {size(clear.data.freed_bytes)}.</p>}
      <ProblemNote error={clear.error} />
    </section>
  );
}

interface Props {
  directory: Directory;
  title: string;
  path: string;
  children?: ReactNode;
}

function Folder({ directory, title, path, children }: Props) {
  const open = useMutation({ mutationFn: async () => shell?.openDirectory(directory) });
  return (
    <>
      <div className="setting">
        <div>
          <h2>{title}</h2>
          <code className="soft">{path}</code>
        </div>
        {shell && (
          <button type="button" onClick={() => open.mutate()}>
            <FolderOpen /> Open folder
          </button>
        )}
        {children}
      </div>
      <ProblemNote error={open.error} />
    </>
  );
}
