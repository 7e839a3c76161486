// A study in the making, and each way in which the form changes it.

import type { Attached, Fix, Input, Study } from "../api/schema";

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

/** As a tool, says that no published predictor is to be applied. */
export const NO_TOOL = "none";

const LISTS = ["features", "ignore", "missing", "not_missing"] as const;

const ABOUT_THE_DATA: string[] = [
  ...LISTS,
  ...["inputs", "target", "uncertainty", "sheet", "decimal", "formula", "start", "holdout"],
  ...["capabilities", "providers", "acceptance", "proposal"],
];

/** Whether a language model is to choose the steps. */
export function hasModel({ reasoner }: Study): boolean {
  const byRule = ["auto", "plan", "plugin", "external"];
  return Boolean(reasoner?.profile) || !byRule.includes(reasoner?.provider ?? "auto");
}

export function isPlan({ reasoner }: Study): boolean {
  return reasoner?.provider === "plan";
}

/** The published predictor that the study names. */
export function appliedTool({ tool }: Study): string | undefined {
  return tool && tool !== NO_TOOL ? tool : undefined;
}

/** A draft of a whole study, whose attachments `inputs` describes. */
export function draftOf(whole: Study, inputs: Input[] = []): Draft {
  const says = (it: unknown) => it && (typeof it !== "object" || Object.keys(it).length > 0);
  const keys = Object.entries(whole).filter(([, it]) => it === false || says(it));
  const files = inputs.flatMap(({ name, file_name, sha256, size }) => {
    const id = whole.inputs?.[name]?.attachment;
    return id ? [[name, { id, name: file_name, sha256, size }]] : [];
  });
  return {
    study: Object.fromEntries(keys),
    files: Object.fromEntries(files),
  };
}

/** The files that a study file names and that are still to be attached, by input name. */
export function awaited({ inputs = {} }: Study): [input: string, fileName: string][] {
  return Object.entries(inputs).flatMap(([input, { path }]) =>
    path ? [[input, path.split(/[/\\]/).findLast(Boolean) ?? path]] : [],
  );
}

export function isPrivate({ inputs, holdout }: Study, input: string): boolean {
  return holdout?.input === input || inputs?.[input]?.visibility === "evaluator_private";
}

/** Adds a file, as the sealed rows if `sealed`. One of the same name is replaced. */
export function withFile(draft: Draft, file: Attached, sealed = false): Draft {
  const { study, files } = withoutProposal(draft);
  // A folder arrives as a ZIP.
  const named = awaited(study).filter(([, it]) => [it, `${it}.zip`].includes(file.name));
  if (named.length === 1 && named[0] && !sealed) return withFileAs(draft, named[0][0], file);
  const stem = file.name.replace(/(?<=.)\.[^.]*$/, "");
  const isTaken = (name: string) =>
    Object.hasOwn(study.inputs ?? {}, name) &&
    (files[name]?.name !== file.name || sealed !== isPrivate(study, name));
  let name = stem;
  for (let n = 2; isTaken(name); n++) name = `${stem}_${n}`;
  const holdout = sealed ? { input: name } : study.holdout;
  return withFileAs({ files, study: { ...study, holdout } }, name, file);
}

/** Gives an input this file. It stays as private as it was, and all other choices stay too. */
export function withFileAs(draft: Draft, input: string, file: Attached): Draft {
  const { study, files } = withoutProposal(draft);
  const visibility = isPrivate(study, input) ? "evaluator_private" : "public";
  return {
    files: { ...files, [input]: file },
    study: { ...study, inputs: { ...study.inputs, [input]: { attachment: file.id, visibility } } },
  };
}

/** Keeps an input from all but trusted evaluators, or lets the study read it again. */
export function withPrivacy(draft: Draft, input: string, isHidden: boolean): Draft {
  const { study, files } = withoutProposal(draft);
  const visibility = isHidden ? "evaluator_private" : "public";
  const source = { ...study.inputs?.[input], visibility } as const;
  return { files, study: { ...study, inputs: { ...study.inputs, [input]: source } } };
}

/** With the last file go all choices that were about its columns and cells. */
export function withoutFile(draft: Draft, name: string): Draft {
  const { study, files } = withoutProposal(draft);
  const { [name]: _file, ...otherFiles } = files;
  const { [name]: _input, ...inputs } = study.inputs ?? {};
  if (Object.keys(inputs).length === 0) {
    const kept = Object.entries(study).filter(([key]) => !ABOUT_THE_DATA.includes(key));
    return { files: {}, study: Object.fromEntries(kept) };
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
  const [, permission] = key.split("permissions.");
  if (permission) {
    const paths = [...(study.permissions?.read_paths ?? []), ...values];
    const granted = permission === "read_paths" ? [...new Set(paths)] : values[0] === "true";
    return { permissions: { ...study.permissions, [permission]: granted } };
  }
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
