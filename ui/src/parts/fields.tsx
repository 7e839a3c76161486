// Labelled form fields. An empty one gives `undefined`, which leaves the choice to the Runtime.

import { ChevronDown } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { parseNumber } from "../format";

interface Props<T> {
  label: string;
  help?: ReactNode;
  placeholder?: string;
  value: T | null | undefined;
  onChange: (value: T | undefined) => void;
}

interface TypedProps<T> extends Props<T> {
  code?: boolean;
  disabled?: boolean;
  suggestions?: string[];
}

interface ParsedProps<T> extends TypedProps<T> {
  print: (value: T) => string;
  /** Throws a sentence on why the text cannot be used, if it cannot. */
  parse: (text: string) => T;
  /** Whether it takes several lines, and grows with them. */
  lines?: boolean;
  /** Whether it takes a whole row of a grid of fields. */
  wide?: boolean;
}

const MOST_LINES = 16;

export type Option = [value: string, label: string];

export function TextField(props: TypedProps<string>) {
  return <ParsedField {...props} print={(it) => it} parse={(it) => it.trim()} />;
}

export function NumberField({ whole, ...props }: Props<number> & { whole?: boolean }) {
  function parse(text: string) {
    const value = parseNumber(text);
    if (whole && !(Number.isSafeInteger(value) && value >= 0)) throw "Write a whole number.";
    if (Number.isNaN(value)) throw "Write a number, such as 0.5.";
    return value;
  }
  return <ParsedField {...props} print={String} parse={parse} />;
}

/** Values apart by semicolons or by a comma and a space, since `-9,99` is one value. */
export const split = (text: string) => text.split(/;|,\s|,$/).flatMap((it) => it.trim() || []);

export function ListField(props: Props<string[]>) {
  return <ParsedField {...props} print={(it) => it.join("; ")} parse={split} />;
}

/** Apart by semicolons alone, since a path may hold a comma. */
export function PathsField(props: Props<string[]>) {
  const parse = (text: string) => text.split(";").flatMap((it) => it.trim() || []);
  return <ParsedField code {...props} print={(it) => it.join("; ")} parse={parse} />;
}

/** Numbers by name: `a = 1; tau = 2.5`. */
export function ValuesField(props: Props<Record<string, number>>) {
  const pairs = (text: string) =>
    split(text).map((it): [string, number] => {
      const [, name = "", value = ""] = /^(\S+?)\s*=(.*)$/.exec(it) ?? [];
      if (Number.isNaN(parseNumber(value))) throw "Write them as a = 1; n = 2.5";
      return [name, parseNumber(value)];
    });
  const print = (values: Record<string, number>) =>
    Object.entries(values).map((it) => it.join(" = "));
  return (
    <ParsedField
      code
      {...props}
      print={(it) => print(it).join("; ")}
      parse={(it) => Object.fromEntries(pairs(it))}
    />
  );
}

/** A digest of a run's log, to check a record against. */
export function DigestField(props: Omit<Props<string>, "label">) {
  function parse(text: string) {
    if (!/^[\da-f]{64}$/i.test(text.trim())) throw "A digest has 64 hexadecimal digits.";
    return text.trim().toLowerCase();
  }
  const label = "A digest that you kept (optional)";
  return <ParsedField code {...props} label={label} print={String} parse={parse} />;
}

interface CheckProps {
  label: ReactNode;
  help?: ReactNode;
  value: boolean | undefined;
  onChange: (value: boolean) => void;
}

export function CheckField({ label, help, value = false, onChange }: CheckProps) {
  return (
    <label className="tick">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} />
      <span>
        {label} {help && <small className="help">{help}</small>}
      </span>
    </label>
  );
}

export function SelectField(props: Props<string> & { options: Option[] }) {
  const id = useId();
  const { value } = props;
  // A study file or a copy may hold a value that is not on offer, and it must still show.
  const isOffered = !value || props.options.some(([it]) => it === value);
  const options: Option[] = isOffered ? props.options : [[value, value], ...props.options];
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <div className="select">
        <select
          id={id}
          value={value ?? ""}
          onChange={(event) => props.onChange(event.target.value || undefined)}
        >
          {props.placeholder && <option value="">{props.placeholder}</option>}
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <ChevronDown />
      </div>
      {props.help && <small>{props.help}</small>}
    </div>
  );
}

/** Keeps the text as it was typed, for as long as it still means the value. */
export function ParsedField<T>({ value, print, parse, suggestions, ...props }: ParsedProps<T>) {
  const id = useId();
  const show = (it: T | null | undefined) => (it == null ? "" : print(it));
  function read(text: string): { meant?: T; complaint?: string } {
    try {
      return text.trim() ? { meant: parse(text) } : {};
    } catch (complaint) {
      return { complaint: String(complaint) };
    }
  }
  const [typed, setTyped] = useState("");
  const { meant, complaint: fault = "" } = read(typed);
  const [text, complaint] = show(meant) === show(value) ? [typed, fault] : [show(value), ""];
  const Control = props.lines ? "textarea" : "input";
  return (
    <div className={props.wide ? "field across" : "field"}>
      <label htmlFor={id}>{props.label}</label>
      <Control
        id={id}
        ref={(it: HTMLInputElement | HTMLTextAreaElement | null) =>
          it?.setCustomValidity(complaint)
        }
        className={props.code ? "code" : undefined}
        rows={props.lines ? Math.min(text.split("\n").length, MOST_LINES) : undefined}
        list={suggestions && `${id}-list`}
        value={text}
        placeholder={props.placeholder}
        disabled={props.disabled}
        spellCheck={false}
        autoComplete="off"
        autoCapitalize="off"
        aria-invalid={Boolean(complaint)}
        aria-describedby={`${id}-help`}
        onChange={({ target }) => {
          setTyped(target.value);
          props.onChange(read(target.value).meant);
        }}
      />
      <small id={`${id}-help`}>{complaint || props.help}</small>
      {suggestions && (
        <datalist id={`${id}-list`}>
          {[...new Set(suggestions)].map((it) => (
            <option key={it} value={it} />
          ))}
        </datalist>
      )}
    </div>
  );
}
