// The attached table's columns, and the part that each plays.

import type { ColumnOutline, Study, TableOutline, TableStudy, Variable } from "../api/schema";
import { count } from "../format";
import { type Option, SelectField, TextField, ValuesField } from "../parts/fields";
import { Names } from "../parts/Names";
import { assigned, type Editing, hasModel, isPlan, NO_TARGET, toggled } from "./draft";

const NOTHING_SEALED = "None: seal nothing";

interface Props extends Editing {
  outline: TableOutline;
  /** What the Runtime made of the study, unless it has a problem. */
  chosen?: TableStudy | null;
}

export function Columns({ change, outline, chosen, ...props }: Props) {
  const study = byNames(props.study, outline);
  const numeric = outline.columns.filter((it) => it.kind === "number");
  const texts = outline.columns.filter((it) => it.kind === "text");
  const usableFirst = [...numeric, ...outline.columns.filter((it) => it.kind !== "number")];
  const option = (it: ColumnOutline): Option => [it.name, it.label];
  const options = numeric.map(option);
  // While the study has a problem, the request may yet turn out to ask for a predictor.
  const takesText = !study.formula && (study.predictor ?? chosen?.predictor ?? true);
  const targets = [...options, ...(takesText ? texts.map(option) : [])];
  const isOpenEnded = hasModel(study) || study.reasoner?.provider === "external";
  const target = study.target ?? chosen?.target.name;
  const uncertainty = study.uncertainty ?? chosen?.uncertainty?.name;
  const named = study.features?.length ? study.features : chosen?.features.map((it) => it.name);
  const features = (named ?? []).filter((it) => !study.ignore?.includes(it));
  const automatic = (picked?: string | null, variable?: Variable | null) =>
    picked || !chosen ? "Automatic" : `${variable?.label ?? "None"} – automatic`;

  const targetField = (placeholder: string, help?: string) => (
    <SelectField
      label="Target"
      help={help}
      placeholder={placeholder}
      options={isOpenEnded ? [...targets, [NO_TARGET, NOTHING_SEALED]] : targets}
      value={study.target}
      onChange={(name) => {
        change(assigned(study, "target", name));
        if (texts.some((it) => it.name === name)) change({ predictor: true });
      }}
    />
  );
  if (isPlan(study) && !study.target && !chosen) {
    const help = "With a target, some rows are sealed, and a criterion can be scored on them.";
    return (
      <section className="card">
        {targetField(NOTHING_SEALED, help)}
        <p className="soft">
          The steps know the columns as <Names of={outline.columns.map((it) => it.name)} />.
        </p>
      </section>
    );
  }

  function role({ name, label }: ColumnOutline) {
    if (name === target) return <span className="tag">Target</span>;
    if (name === uncertainty) return <span className="tag">Error bars</span>;
    if (features.includes(name)) return "Feature";
    const reason = chosen?.left_out_columns.find((it) => it.column === label)?.reason;
    return (
      <span className="soft">
        {reason ? "Left out" : "–"}
        {reason && <span className="reason">: {reason}</span>}
      </span>
    );
  }

  return (
    <section className="card">
      <header className="row">
        <h2>Columns</h2>
        <span className="soft">
          {count(outline.rows, "row")}, {count(outline.columns.length, "column")}
        </span>
        {Boolean(study.features?.length || study.ignore?.length) && (
          <button
            type="button"
            className="link end"
            onClick={() => change({ features: [], ignore: [] })}
          >
            Reset features
          </button>
        )}
      </header>
      <div className="fields">
        {targetField(isPlan(study) ? NOTHING_SEALED : automatic(study.target, chosen?.target))}
        <SelectField
          label="Error bars"
          placeholder={automatic(study.uncertainty, chosen?.uncertainty)}
          options={[["none", "None"], ...options.filter(([name]) => name !== target)]}
          value={study.uncertainty}
          onChange={(it) => change(assigned(study, "uncertainty", it))}
        />
      </div>
      <div className="columns">
        <table>
          <thead>
            <tr>
              <th>Feature</th>
              <th>Unit</th>
              <th className="number">Missing</th>
              <th>Role</th>
            </tr>
          </thead>
          <tbody>
            {usableFirst.map((column) => (
              <tr key={column.name}>
                <td>
                  <label className="row">
                    <input
                      type="checkbox"
                      checked={features.includes(column.name)}
                      disabled={
                        (column.kind === "text" && !takesText) ||
                        column.name === target ||
                        column.name === study.uncertainty
                      }
                      onChange={() => change(toggled(study, features, column.name))}
                    />
                    <span>
                      {column.label}
                      {column.kind !== "text" && column.name !== column.label && (
                        <code>{column.name}</code>
                      )}
                    </span>
                  </label>
                </td>
                <td className="soft unit">
                  {column.unit ?? (column.kind !== "number" && <i>{column.kind}</i>)}
                </td>
                <td className="soft number">{column.missing || ""}</td>
                <td className="role">{role(column)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {!takesText && !study.formula && texts.length > 0 && (
        <small>
          A formula takes numbers only.{" "}
          <button type="button" className="link" onClick={() => change({ predictor: true })}>
            Train a predictor instead
          </button>
        </small>
      )}
      {!(study.predictor ?? chosen?.predictor) || study.formula ? (
        <TextField
          code
          label="Your own formula (optional)"
          placeholder={`a * ${features[0] ?? "x"}**n + b`}
          help="Names that are not columns are fitted, with their errors. Leave it empty to search."
          value={study.formula}
          onChange={(formula) => change(formula ? { formula } : { formula, start: undefined })}
        />
      ) : (
        <small>
          A predictor can use text, and rows with gaps.{" "}
          <button type="button" className="link" onClick={() => change({ predictor: false })}>
            Search for a formula instead
          </button>
        </small>
      )}
      {study.formula && (
        <ValuesField
          label="Starting values (optional)"
          placeholder="a = 1; n = 2"
          help="Those that you leave out are found for you."
          value={study.start}
          onChange={(start) => change({ start })}
        />
      )}
    </section>
  );
}

/** A study file may name a column by its label. */
function byNames(study: Study, { columns }: TableOutline): Study {
  const name = (given: string) =>
    (columns.find((it) => it.name === given) ?? columns.find((it) => it.label === given))?.name ??
    given;
  return {
    ...study,
    target: study.target && name(study.target),
    uncertainty: study.uncertainty && name(study.uncertainty),
    features: study.features?.map(name),
    ignore: study.ignore?.map(name),
  };
}
