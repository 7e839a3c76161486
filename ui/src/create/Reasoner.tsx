// Who chooses each step: the built-in rules, a plan, an outside agent or a saved model.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useMemo } from "react";
import { profilesQuery } from "../api/queries";
import type { ReasonerKind, ReasonerSpec, Study } from "../api/schema";
import { type Option, SelectField } from "../parts/fields";
import { hasModel, withoutProposal } from "./draft";
import { updateDraft } from "./useDraft";

/** A provider's option begins with a space, as no profile's name does. */
const option = (provider?: ReasonerKind) => ` ${provider}`;

const HELP: Partial<Record<ReasonerKind, string>> = {
  auto: "They need no key, and send your data nowhere.",
  plan: "Your steps run in order, and stop at the first that fails.",
  external: "The run waits for each decision to come through the Control API.",
  plugin: "It came with the study, and goes if you choose another.",
};

/** The study, with the default reasoner unless one that still exists was chosen. */
export function useReasoned(study: Study): Study {
  const profiles = useQuery(profilesQuery).data ?? [];
  const wanted = study.reasoner?.profile;
  const picked = profiles.find((it) => (study.reasoner ? it.name === wanted : it.is_default));
  const profile = picked?.name;
  return useMemo(() => ({ ...study, reasoner: unsaved(study) ?? { profile } }), [study, profile]);
}

/** A reasoner that is neither the built-in rules nor a saved model. */
function unsaved({ reasoner }: Study): ReasonerSpec | undefined {
  if (!reasoner || reasoner.profile || (reasoner.provider ?? "auto") === "auto") return undefined;
  return reasoner.provider === "plan" ? reasoner : { ...reasoner, steps: undefined };
}

export function Reasoner({ study }: { study: Study }) {
  const profiles = useQuery(profilesQuery).data ?? [];
  const own = unsaved(study);
  const options = new Map<string, string>([
    [option("plan"), "A fixed plan"],
    ...profiles.map(({ name }): Option => [name, name]),
    [option("external"), "An outside agent"],
  ]);
  const value = own ? option(own.provider) : study.reasoner?.profile;
  // Only a study file or a copy can name these.
  if (value && !options.has(value)) options.set(value, own?.model ?? value.trim());
  return (
    <div className="reasoner">
      <SelectField
        label="Reasoner"
        placeholder="Built-in rules"
        options={[...options]}
        value={value}
        onChange={choose}
      />
      <small>
        {hasModel(study)
          ? "The model chooses each step, and never sees sealed rows."
          : HELP[own?.provider ?? "auto"]}{" "}
        {!own && profiles.length === 0 && <Link to="/settings/models">Add a model</Link>}
      </small>
    </div>
  );
}

function choose(value?: string) {
  const chosen = value?.startsWith(" ")
    ? { provider: value.trim() as ReasonerKind }
    : { profile: value };
  updateDraft((draft) => {
    const { study, files } = withoutProposal(draft);
    // The draft keeps a plan's steps, so that a look at another reasoner loses none.
    return { files, study: { ...study, reasoner: { ...chosen, steps: study.reasoner?.steps } } };
  });
}
