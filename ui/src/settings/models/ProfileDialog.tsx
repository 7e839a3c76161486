// Adding or editing a model profile.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import type { Trouble } from "../../api/problem";
import { keychainQuery, refresh } from "../../api/queries";
import type { ModelProfile, Prices, ReasonerSpec } from "../../api/schema";
import { Confirm } from "../../parts/Confirm";
import { Disclosure } from "../../parts/Disclosure";
import { NumberField, type Option, SelectField, TextField } from "../../parts/fields";
import { KeyFields, type KeySource } from "./KeyFields";
import { FIRST, PRESETS, type Preset, presetOf } from "./presets";

interface Props {
  profile?: ModelProfile;
  /** The names of all profiles. */
  taken: string[];
  onClose: () => void;
}

export function ProfileDialog({ profile, taken, onClose }: Props) {
  const [preset, setPreset] = useState(profile ? presetOf(profile.reasoner) : FIRST);
  const [spec, setSpec] = useState<ReasonerSpec>(profile?.reasoner ?? { base_url: FIRST.address });
  const [prices, setPrices] = useState<Partial<Prices>>(spec.prices ?? {});
  const [typedName, setTypedName] = useState<string>();
  // Set once the profile exists, which it may even if its key was then refused.
  const [savedName, setSavedName] = useState(profile?.name);
  const [chosen, setChosen] = useState<KeySource | null | undefined>(
    spec.auth_env ? "variable" : profile?.credential,
  );
  const [key, setKey] = useState("");
  const noKeychain = useQuery(keychainQuery).data?.problem;
  const source = chosen ?? (noKeychain ? "memory" : "keychain");
  const name = savedName ?? typedName ?? preset.title;
  const change = (keys: ReasonerSpec) => setSpec({ ...spec, ...keys });

  const save = useMutation({
    async mutationFn() {
      if (!savedName && taken.includes(name)) {
        throw invalid(`There is a model named \`${name}\` already.`, "Choose another name.");
      }
      const keep = preset.key === "none" ? undefined : source;
      const params = { path: { name } };
      const auth_env = keep === "variable" ? spec.auth_env : undefined;
      const body = { ...spec, provider: preset.provider, auth_env, prices: whole(prices) };
      await answer(api.PUT("/api/v1/model-profiles/{name}", { params, body }));
      setSavedName(name);
      if (!key.trim() || !keep || keep === "variable") return;
      const credential = { params, body: { key, keep } };
      await answer(api.PUT("/api/v1/model-profiles/{name}/credential", credential));
    },
    onSuccess: onClose,
    onSettled: () => refresh("profiles", "keychain"),
    // It has seen the key.
    gcTime: 0,
  });

  const limit = (of: "context_tokens" | "max_output_tokens" | "timeout_seconds", label: string) => (
    <NumberField
      label={label}
      whole={of !== "timeout_seconds"}
      placeholder="Default"
      value={spec[of]}
      onChange={(it) => change({ [of]: it })}
    />
  );
  const price = (of: keyof Prices, label: string) => (
    <NumberField
      label={label}
      placeholder="Needed for a cost limit"
      help="US$ per million tokens"
      value={prices[of]}
      onChange={(it) => setPrices({ ...prices, [of]: it })}
    />
  );
  return (
    <Confirm
      title={savedName ? `Edit ${savedName}` : "Add a model"}
      verb="Save"
      request={save}
      onConfirm={save.mutate}
      onClose={onClose}
    >
      <div className="fields pairs">
        <SelectField
          label="Service"
          help={preset.help}
          options={PRESETS.map(({ title }): Option => [title, title])}
          value={preset.title}
          onChange={(title) => {
            const next = PRESETS.find((it) => it.title === title) ?? FIRST;
            setPreset(next);
            // Nothing that was meant for one service may reach another.
            setSpec({ base_url: next.address });
            setPrices({});
            setKey("");
          }}
        />
        {!savedName && (
          <TextField label="Name" placeholder={name} value={typedName} onChange={setTypedName} />
        )}
        <TextField
          label="Model"
          placeholder={preset.key === "none" ? "Codex’s default" : "As the service names it"}
          value={spec.model}
          onChange={(model) => change({ model })}
        />
        {preset.key !== "none" && (
          <>
            <div className={savedName ? "across" : undefined}>
              <TextField
                label="Address"
                value={spec.base_url}
                onChange={(base_url) => change({ base_url })}
              />
            </div>
            <KeyFields
              source={source}
              onSource={setChosen}
              noKeychain={noKeychain}
              secret={key}
              onSecret={setKey}
              placeholder={keyHint(profile, spec, source, preset.key)}
              variable={spec.auth_env}
              onVariable={(auth_env) => change({ auth_env })}
            />
          </>
        )}
      </div>
      <div className="fields pairs">
        {price("input", "Input price")}
        {price("output", "Output price")}
      </div>
      <Disclosure title="Limits">
        <div className="fields">
          {limit("context_tokens", "Context tokens")}
          {limit("max_output_tokens", "Reply tokens")}
          {limit("timeout_seconds", "Seconds per reply")}
        </div>
      </Disclosure>
    </Confirm>
  );
}

function keyHint(
  saved: ModelProfile | undefined,
  spec: ReasonerSpec,
  source: KeySource,
  need: Preset["key"],
): string {
  if (!saved?.credential) return need === "optional" ? "Only if it needs one" : "Paste the key";
  if (saved.credential !== source) return "Paste it again to keep it there";
  const isSameAddress = saved.reasoner.base_url === spec.base_url;
  return isSameAddress ? "Saved; type to replace it" : "A new address needs it again";
}

function whole({ input, output }: Partial<Prices>): Prices | undefined {
  if (input !== undefined && output !== undefined) return { input, output };
  if (input === output) return undefined;
  throw invalid("Only one price is given.", "Give both, or neither.");
}

function invalid(message: string, hint: string): Trouble {
  return { code: "invalid_input", message, hint };
}
