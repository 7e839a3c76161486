// What the study may call, and from which providers.

import { useQuery } from "@tanstack/react-query";
import { capabilitiesQuery } from "../api/queries";
import type { Contract, ProviderInfo } from "../api/schema";
import { CheckField, ListField, type Option, SelectField } from "../parts/fields";
import type { Editing } from "./draft";

/** These are leased by the criteria that they score. */
const isImplied = (it: ProviderInfo) => it.provider === "core.evaluation";

export function Capabilities({
  study,
  change,
  contract,
}: Editing & { contract?: Contract | null }) {
  const offers = useQuery(capabilitiesQuery).data?.filter((it) => !isImplied(it)) ?? [];
  const providersOf = (name: string) => offers.filter((it) => it.name === name);
  // Only a study file or a copy names any, and the field stays while it is emptied.
  const hasPlugins = study.plugins !== undefined;
  const listed = study.capabilities ?? [];
  const leased = contract?.capabilities.map((it) => it.name) ?? [];
  const chosen = listed.length ? listed : leased.filter((it) => providersOf(it).length > 0);
  const names = [...new Set([...offers.map((it) => it.name), ...listed])].sort();
  const toggle = (name: string, isOn: boolean) =>
    change({ capabilities: isOn ? [...chosen, name] : chosen.filter((it) => it !== name) });
  function provider(name: string) {
    const { [name]: picked, ...others } = study.providers ?? {};
    const options = providersOf(name).map(
      (it): Option => [it.provider, `${it.provider} ${it.version}`],
    );
    return (
      (picked || (options.length > 1 && chosen.includes(name))) && (
        <SelectField
          key={name}
          label={`Provider of ${name}`}
          placeholder="Default"
          options={options}
          value={picked}
          onChange={(it) => change({ providers: it ? { ...others, [name]: it } : others })}
        />
      )
    );
  }
  return (
    <fieldset className="choices">
      <legend>Capabilities</legend>
      <p className="row soft">
        {listed.length ? "Only these may be called." : "Chosen from the request and the data."}
        {listed.length > 0 && (
          <button type="button" className="link end" onClick={() => change({ capabilities: [] })}>
            Choose for me
          </button>
        )}
      </p>
      <div className="capabilities">
        {names.map((name) => (
          <CheckField
            key={name}
            label={<code title={providersOf(name)[0]?.description}>{name}</code>}
            help={
              providersOf(name).some((it) => it.access_role === "trusted_evaluator") &&
              "Reads sealed data"
            }
            value={chosen.includes(name)}
            onChange={(isOn) => toggle(name, isOn)}
          />
        ))}
      </div>
      {names.map(provider)}
      {hasPlugins && (
        <ListField
          label="Plugins"
          help="By id. A plugin’s folder must be installed first, under Settings."
          value={study.plugins}
          onChange={(plugins) => change({ plugins: plugins ?? [] })}
        />
      )}
    </fieldset>
  );
}
