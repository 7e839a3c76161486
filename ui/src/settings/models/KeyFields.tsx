import { useId } from "react";
import type { Keeping, Problem } from "../../api/schema";
import { type Option, SelectField, TextField } from "../../parts/fields";

export type KeySource = Keeping | "variable";

const SOURCES: Option[] = [
  ["keychain", "In the keychain"],
  ["memory", "In memory until exit"],
  ["variable", "In a variable"],
];

interface Props {
  source: KeySource;
  onSource: (source: KeySource) => void;
  noKeychain?: Problem | null;
  /** What is being typed. A saved key is never read back. */
  secret: string;
  onSecret: (secret: string) => void;
  placeholder: string;
  variable?: string | null;
  onVariable: (name?: string) => void;
}

/** Where a profile's key is kept, and the key or its variable. */
export function KeyFields({ source, noKeychain, ...props }: Props) {
  const id = useId();
  return (
    <>
      <SelectField
        label="Keep the key"
        options={SOURCES.filter(([it]) => it !== "keychain" || !noKeychain || it === source)}
        value={source}
        onChange={(it) => props.onSource(it as KeySource)}
      />
      {source === "variable" ? (
        <TextField
          code
          label="Variable’s name"
          placeholder="LAB_MODEL_API_KEY"
          value={props.variable}
          onChange={props.onVariable}
        />
      ) : (
        <div className="field">
          <label htmlFor={id}>Key</label>
          <input
            id={id}
            type="password"
            autoComplete="off"
            placeholder={props.placeholder}
            value={props.secret}
            onChange={(event) => props.onSecret(event.target.value)}
          />
        </div>
      )}
      <small className="across key-help">
        {noKeychain?.message} A key is never shown again, and the app writes it to no file.
      </small>
    </>
  );
}
