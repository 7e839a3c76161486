// Which rows are sealed.

import { useState } from "react";
import { attach } from "../api/client";
import type { ColumnOutline } from "../api/schema";
import { NumberField, type Option, SelectField } from "../parts/fields";
import { ProblemNote } from "../parts/ProblemNote";
import { type Editing, withFile, withoutFile } from "./draft";
import { FilePicker } from "./FilePicker";
import { updateDraft } from "./useDraft";
import { useUpload } from "./useUpload";

const KINDS = [
  ["group_by", "Whole groups"],
  ["order_by", "The last rows"],
  ["input", "A separate, private file"],
] as const;

export function Holdout({ study, change, columns }: Editing & { columns: ColumnOutline[] }) {
  const holdout = study.holdout ?? {};
  const [wantsFile, setWantsFile] = useState(false);
  const kind = KINDS.find(([key]) => holdout[key])?.[0] ?? (wantsFile ? "input" : undefined);
  const upload = useUpload((draft, file) => withFile(draft, file, true));

  function choose(next?: string) {
    const { input, share } = holdout;
    // A file that was attached as private must never turn into a public one.
    if (input) updateDraft((draft) => withoutFile(draft, input));
    setWantsFile(next === "input");
    const likely = columns.find((it) => (it.kind === "text") === (next === "group_by"));
    const column = (likely ?? columns[0])?.name;
    change({ holdout: next === "input" ? {} : { share, ...(next && { [next]: column }) } });
  }

  return (
    <fieldset className="fields">
      <legend>Sealed rows</legend>
      <SelectField
        label="Seal"
        placeholder="At random"
        options={KINDS.map((it): Option => [...it])}
        value={kind}
        onChange={choose}
      />
      {kind && kind !== "input" && (
        <SelectField
          label={kind === "group_by" ? "Grouped by" : "In order of"}
          options={columns.map((it): Option => [it.name, it.label])}
          value={holdout[kind]}
          onChange={(it) => change({ holdout: { ...holdout, [kind]: it } })}
        />
      )}
      {kind !== "input" && (
        <NumberField
          label="Share of the rows"
          placeholder="0.2"
          value={holdout.share}
          onChange={(share) => change({ holdout: { ...holdout, share } })}
        />
      )}
      {kind === "input" && !holdout.input && (
        <FilePicker
          className="slim"
          busy={upload.isPending}
          onFiles={(all) => upload.mutate(all.map((it) => () => attach(it)))}
        >
          Choose the sealed file
        </FilePicker>
      )}
      <ProblemNote error={upload.error} />
    </fieldset>
  );
}
