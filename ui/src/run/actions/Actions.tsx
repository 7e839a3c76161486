// The buttons for what the run's state allows.

import { useNavigate } from "@tanstack/react-router";
import {
  Archive,
  Ban,
  Columns2,
  CopyPlus,
  Gauge,
  type LucideIcon,
  Pause,
  Play,
  Repeat,
  RotateCcw,
  Share,
  ShieldCheck,
} from "lucide-react";
import { useState } from "react";
import type { Action } from "../../api/schema";
import { useCopy } from "../../create/useCopy";
import { BusyButton } from "../../parts/BusyButton";
import { Notice } from "../../parts/Confirm";
import { type Choice, MoreMenu } from "../../parts/MoreMenu";
import { ProblemNote } from "../../parts/ProblemNote";
import { Working } from "../../parts/Working";
import { useIntervention, useRun } from "../useRun";
import { CancelDialog, ExtendDialog, ReproduceDialog, VerifyDialog } from "./dialogs";
import { ArchiveDialog, ExportDialog } from "./keeping";

const DIALOGS = {
  cancel: CancelDialog,
  extend: ExtendDialog,
  verify: VerifyDialog,
  export: ExportDialog,
  reproduce: ReproduceDialog,
  archive: ArchiveDialog,
};

export function Actions() {
  const { id, actions, summary } = useRun();
  const intervene = useIntervention();
  const copy = useCopy(id);
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Dialog = dialog && DIALOGS[dialog];
  const failed = [intervene, copy].find((it) => it.error);

  function button(action: Action, Icon: LucideIcon, label: string, act: () => void, style = "") {
    if (!actions.includes(action)) return null;
    return (
      <BusyButton className={style} busy={intervene.isPending} onClick={act}>
        <Icon /> {label}
      </BusyButton>
    );
  }

  const isReadable = summary.state !== "DAMAGED";
  const choices: [boolean, ...Choice][] = [
    [actions.includes("extend"), Gauge, "Extend budget", () => setDialog("extend")],
    [isReadable, CopyPlus, "Copy to a new study", () => copy.mutate()],
    [actions.includes("reproduce"), Repeat, "Reproduce", () => setDialog("reproduce")],
    [
      isReadable,
      Columns2,
      "Compare with…",
      () => navigate({ to: "/compare", search: { runs: id } }),
    ],
    [actions.includes("archive"), Archive, "Archive", () => setDialog("archive")],
  ];
  const resume = () => intervene.mutate("resume");
  return (
    <div className="row actions">
      {copy.isPending && <Working subject="copy">Copying…</Working>}
      {button("cancel", Ban, "Cancel", () => setDialog("cancel"), "quiet")}
      {button("verify", ShieldCheck, "Verify", () => setDialog("verify"))}
      {button("export", Share, "Export", () => setDialog("export"))}
      {/* One place for all three, so that the focus stays as one turns into another. */}
      {button("pause", Pause, "Pause", () => intervene.mutate({ kind: "pause" })) ??
        button("resume", Play, "Resume", resume, "primary") ??
        button("recover", RotateCcw, "Recover", resume, "primary")}

      <MoreMenu choices={choices.filter(([isOn]) => isOn).map(([, ...choice]) => choice)} />

      {Dialog && <Dialog onClose={() => setDialog(undefined)} />}
      {failed && (
        <Notice title="That did not work" onClose={failed.reset}>
          <ProblemNote error={failed.error} />
        </Notice>
      )}
    </div>
  );
}
