// A study in the making, and each way in which the form changes it.

import type { Attached, Fix, Study } from "../api/schema";

export interface Draft {
  study: Study;
  /** By input name. */
  files: Record<string, Attached>;
  /** What a model's proposal replaced. */
  own?: Study;
}

/** A part of the form: it shows the study, and changes some of its keys. */
export interface Editing {
  study: Study;
  change: (keys: Study) => void;
}

export const BLANK: Draft = { study: {}, files: {} };

/** As a target, says that a model's study is not about one column. */
export const NO_TARGET = "none";

const LISTS = ["features", "ignore", "missing", "not_missing"] as const;

/** Adds a file, as the sealed rows if `sealed`. One of the same name is replaced. */
export function withFile(draft: Draft, file: Attached, sealed = false): Draft {
  const { study, files } = withoutProposal(draft);
  const stem = file.name.replace(/(?<=.)\.[^.]*$/, "");
  const isTaken = (name: string) =>
    Object.hasOwn(files, name) &&
    (files[name]?.name !== file.name || sealed !== (study.holdout?.input === name));
  let name = stem;
  for (let n = 2; isTaken(name); n++) name = `${stem}_${n}`;
  const visibility = sealed ? "evaluator_private" : "public";
  return {
    files: { ...files, [name]: file },
    study: {
      ...study,
      inputs: { ...study.inputs, [name]: { attachment: file.id, visibility } },
      holdout: sealed ? { input: name } : study.holdout,
    },
  };
}

/** With the last file go all choices that were about its columns and cells. */
export function withoutFile(draft: Draft, name: string): Draft {
  const { study, files } = withoutProposal(draft);
  const { [name]: _file, ...otherFiles } = files;
  const { [name]: _input, ...inputs } = study.inputs ?? {};
  if (Object.keys(inputs).length === 0) {
    const { goal, budget, seed, reasoner, permissions } = study;
    return { files: {}, study: { goal, budget, seed, reasoner, permissions } };
  }
  const holdout = study.holdout?.input === name ? undefined : study.holdout;
  return { files: otherFiles, study: { ...study, inputs, holdout } };
}

/** Takes from `proposed` the keys that a model may propose. */
export function withProposal({ study, files }: Draft, proposed: Study): Draft {
  return { files, study: { ...study, ...proposable(proposed) }, own: proposable(study) };
}

/** A proposal was made for certain files by a certain model, and goes when they change. */
export function withoutProposal({ study, files, own }: Draft): Draft {
  return { files, study: { ...study, ...own } };
}

function proposable({ capabilities, acceptance, target, proposal }: Study): Study {
  return { capabilities, acceptance, target, proposal };
}

export function fixed(study: Study, { key, values }: Fix): Study {
  const list = LISTS.find((it) => it === key);
  if (list) return { [list]: [...new Set([...(study[list] ?? []), ...values])] };
  return key === "target" ? assigned(study, key, values[0]) : { [key]: values[0] };
}

/** Gives a column a role, and takes any other from it. */
export function assigned(study: Study, role: "target" | "uncertainty", column?: string): Study {
  const other = role === "target" ? "uncertainty" : "target";
  return {
    [role]: column,
    [other]: study[other] === column ? undefined : study[other],
    features: study.features?.filter((it) => it !== column),
    ignore: study.ignore?.filter((it) => it !== column),
  };
}

/** Makes a column a feature or not, where `current` are the features now in force. */
export function toggled(study: Study, current: string[], column: string): Study {
  const ignore = (study.ignore ?? []).filter((it) => it !== column);
  if (!current.includes(column)) return { features: [...current, column], ignore };
  const features = current.filter((it) => it !== column);
  // No features would mean "choose for me", which would bring this one back.
  return { features, ignore: features.length ? ignore : [...ignore, column] };
}
