import { useQuery } from "@tanstack/react-query";
import { capabilitiesQuery } from "../api/queries";
import type { DecimalMark, Limits, Preview } from "../api/schema";
import { Disclosure } from "../parts/Disclosure";
import { ListField, NumberField, type Option, SelectField, TextField } from "../parts/fields";
import { Criteria } from "./Criteria";
import type { Editing } from "./draft";
import { Holdout } from "./Holdout";

export function Advanced({ preview, ...editing }: Editing & { preview?: Preview }) {
  const { study, change } = editing;
  const limit = (key: keyof Limits, label: string) => (
    <NumberField
      label={label}
      whole={key !== "seconds"}
      placeholder={preview?.contract?.budget[key]?.toString()}
      value={study.budget?.[key]}
      onChange={(it) => change({ budget: { ...study.budget, [key]: it } })}
    />
  );
  return (
    <section className="card advanced">
      <Disclosure title="Advanced setup">
        <Holdout {...editing} columns={preview?.table?.columns ?? []} />
        <Criteria {...editing} />
        <fieldset className="fields">
          <legend>Budget</legend>
          {limit("steps", "Steps")}
          {limit("seconds", "Seconds")}
          {limit("evaluations", "Sealed evaluations")}
        </fieldset>
        <Reading {...editing} />
        <fieldset className="fields">
          <legend>Search</legend>
          <NumberField
            whole
            label="Seed"
            placeholder="0"
            value={study.seed}
            onChange={(seed) => change({ seed })}
          />
          <Providers {...editing} />
        </fieldset>
      </Disclosure>
    </section>
  );
}

function Reading({ study, change }: Editing) {
  return (
    <fieldset className="fields pairs">
      <legend>Reading the file</legend>
      <ListField
        label="Missing values"
        placeholder="-9.99; n.d."
        help="Besides empty cells and NA."
        value={study.missing}
        onChange={(missing) => change({ missing })}
      />
      <ListField
        label="Real values"
        help="Those that only look like a code."
        value={study.not_missing}
        onChange={(not_missing) => change({ not_missing })}
      />
      <TextField
        label="Sheet"
        placeholder="Automatic"
        value={study.sheet}
        onChange={(sheet) => change({ sheet })}
      />
      <SelectField
        label="Decimal mark"
        placeholder="Automatic"
        options={[
          ["point", "Point: 1,234.5"],
          ["comma", "Comma: 1.234,5"],
        ]}
        value={study.decimal}
        onChange={(it) => change({ decimal: it as DecimalMark | undefined })}
      />
    </fieldset>
  );
}

/** A picker for each capability that a search needs or that has a choice of providers. */
function Providers({ study, change }: Editing) {
  const offers = useQuery(capabilitiesQuery).data ?? [];
  const optionsFor = (name: string) =>
    offers
      .filter((it) => it.name === name)
      .map((it): Option => [it.provider, `${it.provider} ${it.version}`]);
  const names = [...new Set(offers.map((it) => it.name))].filter(
    (name) => name === "ml.symbolic_regression" || optionsFor(name).length > 1,
  );
  return names.map((name) => {
    const { [name]: chosen, ...others } = study.providers ?? {};
    return (
      <SelectField
        key={name}
        label="Provider"
        help={<code>{name}</code>}
        placeholder="Default"
        options={optionsFor(name)}
        value={chosen}
        onChange={(it) => change({ providers: it ? { ...others, [name]: it } : others })}
      />
    );
  });
}
