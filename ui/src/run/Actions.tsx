// The buttons for what the run's state allows.

import {
  Archive,
  Ban,
  Gauge,
  type LucideIcon,
  Pause,
  Play,
  RotateCcw,
  Share,
  ShieldCheck,
} from "lucide-react";
import { useState } from "react";
import type { Action } from "../api/schema";
import { Notice } from "../parts/Confirm";
import { ProblemNote } from "../parts/ProblemNote";
import { CancelDialog, ExtendDialog, VerifyDialog } from "./dialogs";
import { ArchiveDialog, ExportDialog } from "./keeping";
import { useIntervention, useRun } from "./useRun";

const DIALOGS = {
  cancel: CancelDialog,
  extend: ExtendDialog,
  verify: VerifyDialog,
  export: ExportDialog,
  archive: ArchiveDialog,
};

export function Actions() {
  const { actions } = useRun();
  const intervene = useIntervention();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Dialog = dialog && DIALOGS[dialog];

  function button(action: Action, Icon: LucideIcon, label: string, act: () => void, style = "") {
    if (!actions.includes(action)) return null;
    const click = () => intervene.isPending || act();
    return (
      <button type="button" className={style} aria-disabled={intervene.isPending} onClick={click}>
        <Icon /> {label}
      </button>
    );
  }

  const resume = () => intervene.mutate("resume");
  return (
    <div className="row actions">
      {button("extend", Gauge, "Extend budget", () => setDialog("extend"), "quiet")}
      {button("cancel", Ban, "Cancel", () => setDialog("cancel"), "quiet")}
      {button("archive", Archive, "Archive", () => setDialog("archive"), "quiet")}
      {button("verify", ShieldCheck, "Verify", () => setDialog("verify"))}
      {button("export", Share, "Export", () => setDialog("export"))}
      {/* One place for all three, so that the focus stays as one turns into another. */}
      {button("pause", Pause, "Pause", () => intervene.mutate({ kind: "pause" })) ??
        button("resume", Play, "Resume", resume, "primary") ??
        button("recover", RotateCcw, "Recover", resume, "primary")}
      {Dialog && <Dialog onClose={() => setDialog(undefined)} />}
      {intervene.error && (
        <Notice title="That did not work" onClose={intervene.reset}>
          <ProblemNote error={intervene.error} />
        </Notice>
      )}
    </div>
  );
}
