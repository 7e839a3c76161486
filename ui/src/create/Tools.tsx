// What kind of result the study makes, and whether it leaves a tool behind or applies one.

import { CheckField, type Option, SelectField } from "../parts/fields";
import { usePredictors } from "./Applying";
import { appliedTool, type Editing, NO_TOOL } from "./draft";

export function Tools({ study, change }: Editing) {
  const published = usePredictors().map(
    ({ id, card }): Option => [id, `${card.output.label} (${id})`],
  );
  const either = (key: "predictor" | "reusable", label: string, no: string, yes: string) => (
    <SelectField
      label={label}
      placeholder="As the request says"
      options={[
        ["false", no],
        ["true", yes],
      ]}
      value={study[key]?.toString()}
      onChange={(it) => change({ [key]: it && it === "true" })}
    />
  );
  return (
    <fieldset className="fields pairs">
      <legend>Predictors and tools</legend>
      {!appliedTool(study) && (
        <>
          {either("predictor", "Result", "A formula", "A trained predictor")}
          {either("reusable", "Make it a reusable tool", "No", "Yes")}
          <div className="across">
            <CheckField
              label="Allow reusable plugin publishing"
              help="An accepted tool is then installed as a plugin, and enabled for later studies."
              value={study.permissions?.publish_plugins}
              onChange={(publish_plugins) =>
                change({ permissions: { ...study.permissions, publish_plugins } })
              }
            />
          </div>
        </>
      )}
      {(published.length > 0 || study.tool) && (
        <div className="across">
          <SelectField
            label="Apply a published predictor"
            placeholder="As the request says"
            options={[[NO_TOOL, "None"], ...published]}
            value={study.tool}
            onChange={(tool) => change({ tool })}
          />
        </div>
      )}
    </fieldset>
  );
}
