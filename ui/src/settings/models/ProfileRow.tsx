import { useMutation } from "@tanstack/react-query";
import { CircleCheck, KeyRound, Trash2 } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { refresh } from "../../api/queries";
import type { ModelProfile } from "../../api/schema";
import { count, dollars } from "../../format";
import { BusyButton } from "../../parts/BusyButton";
import { Confirm } from "../../parts/Confirm";
import { IconButton } from "../../parts/IconButton";
import { ProblemNote } from "../../parts/ProblemNote";
import { StateMark } from "../../parts/StateMark";
import { Working } from "../../parts/Working";
import { presetOf } from "./presets";

export function ProfileRow({ profile, onEdit }: { profile: ModelProfile; onEdit: () => void }) {
  const { name, reasoner, credential } = profile;
  const params = { path: { name } };
  const [isRemoving, setRemoving] = useState(false);
  const onSettled = () => refresh("profiles");
  const test = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/model-profiles/{name}/test", { params })),
  });
  const forget = useMutation({
    mutationFn: () => answer(api.DELETE("/api/v1/model-profiles/{name}/credential", { params })),
    onSuccess: test.reset,
    onSettled,
  });
  const remove = useMutation({
    mutationFn: () => answer(api.DELETE("/api/v1/model-profiles/{name}", { params })),
    onSettled,
  });
  const { model, base_url, prices } = reasoner;
  const price =
    prices && `${dollars(prices.input)} in, ${dollars(prices.output)} out per million tokens`;
  return (
    <li className="profile" aria-label={name}>
      <div className="setting">
        <div>
          <h2>
            {name} {profile.is_default && <span className="tag">Default</span>}
          </h2>
          <p className="soft">
            {[model, base_url ?? presetOf(reasoner).title].filter(Boolean).join(" · ")}
          </p>
        </div>
        <BusyButton busy={test.isPending} onClick={() => test.mutate()}>
          Test connection
        </BusyButton>
        <button
          type="button"
          onClick={() => {
            test.reset();
            onEdit();
          }}
        >
          Edit
        </button>
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      </div>
      <div className="row wrap soft">
        <KeyRound /> {keySource(profile)}
        {credential && (
          <button type="button" className="link" onClick={() => forget.mutate()}>
            Forget the key
          </button>
        )}
        {price && <span className="end">{price}</span>}
      </div>
      {test.isPending && <Working subject="model">Asking the model…</Working>}
      {test.data && (
        <p role="status">
          <StateMark look={{ icon: CircleCheck, tone: "good", word: "It answers." }} /> The test
          took {count(test.data.tokens, "token")}.
        </p>
      )}
      <ProblemNote error={test.error} />
      <ProblemNote error={forget.error} />
      {isRemoving && (
        <Confirm
          danger
          title={`Remove ${name}?`}
          verb="Remove"
          request={remove}
          onConfirm={remove.mutate}
          onClose={() => setRemoving(false)}
        >
          <p>Its saved key goes too. Runs that used it keep their records.</p>
        </Confirm>
      )}
    </li>
  );
}

function keySource({ reasoner, credential }: ModelProfile): string {
  if (reasoner.provider === "codex-cli") return "Your Codex login";
  if (reasoner.auth_env) return `Key from the variable ${reasoner.auth_env}`;
  if (credential === "keychain") return "Key in the keychain";
  return credential === "memory" ? "Key in memory until exit" : "No key saved";
}
