import type { DecimalMark, Preview } from "../api/schema";
import { Disclosure } from "../parts/Disclosure";
import { ListField, NumberField, SelectField, TextField } from "../parts/fields";
import { LimitFields } from "../parts/LimitFields";
import { Capabilities } from "./Capabilities";
import { Cluster } from "./Cluster";
import { Criteria } from "./Criteria";
import { appliedTool, type Editing, hasModel } from "./draft";
import { Holdout } from "./Holdout";
import { Permissions } from "./Permissions";
import { Tools } from "./Tools";

export function Advanced({ preview, ...editing }: Editing & { preview?: Preview }) {
  const { study, change } = editing;
  const hasData = Object.keys(study.inputs ?? {}).length > 0;
  const isScored = !appliedTool(study);
  // A holdout that keeps the table from being read must stay in reach.
  const hasRows = preview?.table || Object.values(study.holdout ?? {}).some(Boolean);
  const labels = {
    steps: "Steps",
    seconds: "Seconds",
    evaluations: "Sealed evaluations",
    tokens: hasModel(study) && "Tokens",
    cost_usd: hasModel(study) && "Cost in US$",
  };
  return (
    <section className="card advanced">
      <Disclosure title="Advanced setup">
        {hasRows && <Holdout {...editing} columns={preview?.table?.columns ?? []} />}
        {isScored && <Criteria {...editing} preview={preview} />}
        <Tools {...editing} />
        <fieldset className="fields">
          <legend>Budget</legend>
          <LimitFields
            labels={labels}
            placeholder={(it) => preview?.contract?.budget[it]?.toString()}
            value={study.budget}
            onChange={(budget) => change({ budget })}
          />
        </fieldset>
        {isScored && <Capabilities {...editing} contract={preview?.contract} />}
        <Permissions {...editing} />
        <Cluster {...editing} />
        {hasData && <Reading {...editing} />}
        <fieldset className="fields">
          <legend>Randomness</legend>
          <NumberField
            whole
            label="Seed"
            placeholder="0"
            value={study.seed}
            onChange={(seed) => change({ seed })}
          />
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
