// Who chooses each step: the built-in rules, or a saved model.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useMemo } from "react";
import { profilesQuery } from "../api/queries";
import type { Study } from "../api/schema";
import { type Option, SelectField } from "../parts/fields";
import { withoutProposal } from "./draft";
import { updateDraft } from "./useDraft";

/** The study, with the default reasoner unless one that still exists was chosen. */
export function useReasoned(study: Study): Study {
  const profiles = useQuery(profilesQuery).data ?? [];
  const wanted = study.reasoner?.profile;
  const picked = profiles.find((it) => (study.reasoner ? it.name === wanted : it.is_default));
  const profile = picked?.name;
  return useMemo(() => ({ ...study, reasoner: { profile } }), [study, profile]);
}

export function Reasoner({ study }: { study: Study }) {
  const profiles = useQuery(profilesQuery).data ?? [];
  const choose = (profile?: string) =>
    updateDraft((draft) => {
      const { study, ...rest } = withoutProposal(draft);
      return { ...rest, study: { ...study, reasoner: { profile } } };
    });
  return (
    <div className="reasoner">
      <SelectField
        label="Reasoner"
        placeholder="Built-in rules"
        options={profiles.map(({ name }): Option => [name, name])}
        value={study.reasoner?.profile}
        onChange={choose}
      />
      <small>
        {study.reasoner?.profile
          ? "The model chooses each step, and never sees sealed rows."
          : "They find a table’s law, with no key and no network."}{" "}
        {profiles.length === 0 && <Link to="/settings/models">Add a model</Link>}
      </small>
    </div>
  );
}
