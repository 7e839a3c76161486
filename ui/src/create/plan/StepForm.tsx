// One step of a plan: a question, or a call with its inputs, artifacts and sweep.

import type { CapabilitySpec, Step } from "../../api/schema";
import type { JsonMap } from "../../json";
import { Disclosure } from "../../parts/Disclosure";
import { type Option, ParsedField, SelectField, TextField } from "../../parts/fields";
import { Prose } from "../../parts/Prose";
import { GroupFields } from "./Inputs";
import { Named } from "./Named";
import { printSeries, readSeries } from "./notation";
import { ANY, type Group, inputsOf, leaves } from "./shape";

const LONGEST_HELP = 200;
const ANY_FILES = { "*": "*" };

interface Editing {
  step: Step;
  onChange: (step: Step) => void;
}

interface Props extends Editing {
  offers: CapabilitySpec[];
  /** The names of the artifacts that are known to exist by then. */
  artifacts: string[];
}

export function StepForm({ offers, artifacts, ...editing }: Props) {
  const { step, onChange } = editing;
  if (step.ask != null) {
    return (
      <div className="step stack">
        <TextField
          label="Question"
          help="The run waits here until someone answers."
          value={step.ask || undefined}
          onChange={(ask = "") => onChange({ ask })}
        />
      </div>
    );
  }
  const specOf = (name?: string | null) => offers.find((it) => it.name === name);
  const spec = specOf(step.capability);
  const names = [...new Set(offers.map((it) => it.name))].sort();
  const group = inputsOf(spec);
  const description = spec && <Prose text={spec.description} />;
  const isBrief = (spec?.description.length ?? 0) <= LONGEST_HELP;
  return (
    <div className="step stack">
      <SelectField
        label="Capability"
        placeholder="Choose one"
        help={isBrief && description}
        options={names.map((it): Option => [it, it])}
        value={step.capability}
        onChange={(capability) => onChange({ capability })}
      />
      {step.capability && (
        <div className="stack" key={step.capability}>
          {!isBrief && (
            <Disclosure title="What it does">
              <small>{description}</small>
            </Disclosure>
          )}
          {spec && <Example {...editing} of={spec.example} />}
          <GroupFields
            group={group}
            swept={Object.keys(step.sweep ?? {})}
            value={step.inputs}
            onChange={(inputs) => onChange({ ...step, inputs })}
          />
          <Artifacts {...editing} declared={spec?.artifact_inputs ?? ANY_FILES} known={artifacts} />
          <Sweep {...editing} group={group} />
        </div>
      )}
    </div>
  );
}

function Example({ step, onChange, of }: Editing & { of: JsonMap }) {
  if (Object.keys(of).length === 0) return null;
  // It stays while it is of no use, so that the fields below do not move as one types.
  const isTouched = Object.keys(step.inputs ?? {}).length > 0;
  return (
    <button
      type="button"
      className="link"
      disabled={isTouched}
      onClick={() => onChange({ ...step, inputs: of })}
    >
      Start from its example
    </button>
  );
}

interface ArtifactsProps extends Editing {
  declared: CapabilitySpec["artifact_inputs"];
  known: string[];
}

function Artifacts({ step, onChange, declared, known }: ArtifactsProps) {
  const given = step.artifacts ?? {};
  const set = (artifacts: Step["artifacts"]) => onChange({ ...step, artifacts });
  const inputs = Object.keys({ ...declared, ...given });
  if (inputs.length === 0) return null;
  function field(input: string) {
    const { [input]: name, ...others } = given;
    const types = declared[input]?.replace("?", "").split("|").join(" or ") ?? "*";
    return (
      <TextField
        key={input}
        label={input}
        placeholder={types === "*" ? "Its name" : `The newest ${types}`}
        suggestions={known}
        value={name}
        onChange={(it) => set(it ? { ...others, [input]: it } : others)}
      />
    );
  }
  return (
    <fieldset>
      <legend>Artifacts that it reads</legend>
      {"*" in declared ? (
        <Named
          noun="an artifact"
          blank=""
          value={given}
          onChange={set}
          row={([file, name], change) => (
            <>
              <TextField
                label="Artifact"
                suggestions={known}
                value={name}
                onChange={(it = "") => change([file === name ? it : file, it])}
              />
              <TextField
                code
                label="As the file"
                value={file}
                onChange={(it = "") => change([it, name])}
              />
            </>
          )}
        />
      ) : (
        <div className="fields inputs">{inputs.map(field)}</div>
      )}
    </fieldset>
  );
}

function Sweep({ step, onChange, group }: Editing & { group: Group }) {
  const sweep = step.sweep ?? {};
  const shapes = new Map(leaves({ kind: "group", ...group }, step.inputs ?? {}));
  const unswept = [...shapes.keys()].filter((it) => !Object.hasOwn(sweep, it));
  if (shapes.size === 0 && Object.keys(sweep).length === 0) return null;
  return (
    <fieldset>
      <legend>Sweep: a job for each combination</legend>
      <Named<unknown[]>
        noun="an input to sweep"
        next={unswept[0] ?? null}
        blank={[]}
        value={sweep}
        onChange={(it) => onChange({ ...step, sweep: it })}
        row={([path, values], change) => {
          const shape = shapes.get(path) ?? ANY;
          const hint = shape.kind === "choice" ? shape.options.join(", ") : "a, b, c";
          return (
            <>
              <SelectField
                label="Vary"
                options={[path, ...unswept].map((it): Option => [it, it])}
                value={path}
                onChange={(it = path) => change([it, []])}
              />
              <ParsedField
                code
                label={`Values of ${path}`}
                placeholder={
                  ["number", "any"].includes(shape.kind) ? "1, 2 or 0 to 1 by 0.1" : hint
                }
                value={values.length > 0 ? values : undefined}
                print={(it) => printSeries(it, shape)}
                parse={(it) => readSeries(it, shape)}
                onChange={(it = []) => change([path, it])}
              />
            </>
          );
        }}
      />
    </fieldset>
  );
}
