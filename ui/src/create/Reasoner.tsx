// Who chooses each step: the built-in rules, a saved model, or what a study file or a copy names.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useMemo } from "react";
import { profilesQuery } from "../api/queries";
import type { ReasonerSpec, Study } from "../api/schema";
import { count } from "../format";
import { RawJson } from "../parts/Disclosure";
import { type Option, SelectField } from "../parts/fields";
import { hasModel, withoutProposal } from "./draft";
import { updateDraft } from "./useDraft";

/** No profile has this name, since names are trimmed. */
const GIVEN = " given";

/** A reasoner that the form cannot make, and so passes on as it is. */
function given({ reasoner }: Study): ReasonerSpec | undefined {
  return !reasoner?.profile && (reasoner?.provider ?? "auto") !== "auto" ? reasoner : undefined;
}

/** The study, with the default reasoner unless one that still exists was chosen. */
export function useReasoned(study: Study): Study {
  const profiles = useQuery(profilesQuery).data ?? [];
  const wanted = study.reasoner?.profile;
  const picked = profiles.find((it) => (study.reasoner ? it.name === wanted : it.is_default));
  const profile = picked?.name;
  return useMemo(() => ({ ...study, reasoner: given(study) ?? { profile } }), [study, profile]);
}

export function Reasoner({ study }: { study: Study }) {
  const profiles = useQuery(profilesQuery).data ?? [];
  const own = given(study);
  const options = profiles.map(({ name }): Option => [name, name]);
  const choose = (profile?: string) =>
    updateDraft((draft) => {
      const { study, ...rest } = withoutProposal(draft);
      return { ...rest, study: { ...study, reasoner: { profile } } };
    });
  return (
    <>
      <div className="reasoner">
        <SelectField
          label="Reasoner"
          placeholder="Built-in rules"
          options={own ? [[GIVEN, title(own)], ...options] : options}
          value={own ? GIVEN : study.reasoner?.profile}
          onChange={choose}
        />
        <small>
          {hasModel(study) && "The model chooses each step, and never sees sealed rows."}
          {own && !hasModel(study) && "It came with the study, and goes if you choose another."}
          {!own && !hasModel(study) && "They need no key, and send your data nowhere."}{" "}
          {!own && profiles.length === 0 && <Link to="/settings/models">Add a model</Link>}
        </small>
      </div>
      {own?.steps && (
        <section className="card">
          <RawJson title="The plan’s steps" of={own.steps} />
        </section>
      )}
    </>
  );
}

function title({ provider, steps = [], model }: ReasonerSpec): string {
  if (provider === "plan") return `A plan of ${count(steps.length, "step")}`;
  if (provider === "external") return "An outside agent";
  return provider === "plugin" ? "The plugin’s own" : (model ?? `${provider}`);
}
