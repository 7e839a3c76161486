import "./models.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { keychainQuery, profilesQuery, refresh } from "../../api/queries";
import type { ModelProfile } from "../../api/schema";
import { Empty } from "../../parts/Empty";
import { type Option, SelectField } from "../../parts/fields";
import { Loaded } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { ProfileDialog } from "./ProfileDialog";
import { ProfileRow } from "./ProfileRow";

export function ModelsPage() {
  const profiles = useQuery(profilesQuery);
  const keychain = useQuery(keychainQuery).data;
  const [editing, setEditing] = useState<{ profile?: ModelProfile }>();
  const setDefault = useMutation({
    mutationFn: (name?: string) =>
      answer(api.PUT("/api/v1/default-model-profile", { body: { name } })),
    onSettled: () => refresh("profiles"),
  });
  return (
    <Loaded query={profiles}>
      {(all) => (
        <>
          <div className="setting">
            <p className="soft">
              A language model can run open-ended studies. It never sees sealed rows, and it cannot
              declare success.
            </p>
            <button type="button" className="primary" onClick={() => setEditing({})}>
              <Plus /> Add a model
            </button>
          </div>
          {all.length === 0 ? (
            <div className="card">
              <Empty icon={Bot} title="No models yet">
                Finding a table’s law needs none.
              </Empty>
            </div>
          ) : (
            <ul className="card divided" aria-label="Models">
              {all.map((profile) => (
                <ProfileRow
                  key={profile.name}
                  profile={profile}
                  onEdit={() => setEditing({ profile })}
                />
              ))}
            </ul>
          )}
          <section className="card default-reasoner">
            <SelectField
              label="Default reasoner"
              help="A new study starts with it, and can choose another."
              placeholder="Built-in rules"
              options={all.map(({ name }): Option => [name, name])}
              value={
                setDefault.isPending ? setDefault.variables : all.find((it) => it.is_default)?.name
              }
              onChange={setDefault.mutate}
            />
            <ProblemNote error={setDefault.error} />
          </section>
          {keychain?.problem && (
            <ProblemNote
              tone="warn"
              error={{
                message: keychain.problem.message,
                hint: "A key can come from a variable, or be held in memory until exit. It is never written to a file.",
              }}
            />
          )}
          {editing && (
            <ProfileDialog
              profile={editing.profile}
              taken={all.map((it) => it.name)}
              onClose={() => setEditing(undefined)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
