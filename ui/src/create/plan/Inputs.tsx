// A call's inputs, each in the field that its shape asks for.

import { Plus, X } from "lucide-react";
import { isMap, type JsonMap } from "../../json";
import { type Option, ParsedField, SelectField, TextField } from "../../parts/fields";
import { IconButton } from "../../parts/IconButton";
import { Prose } from "../../parts/Prose";
import { Named } from "./Named";
import { printSeries, printValue, readSeries, readValue } from "./notation";
import { ANY, fits, type Group, type Shape } from "./shape";

interface Editing<T> {
  /** The paths, from here, that a sweep gives their values. */
  swept: string[];
  value: T | undefined;
  onChange: (value: T | undefined) => void;
}

interface Props extends Editing<unknown> {
  label: string;
  shape: Shape;
  isRequired?: boolean;
  /** Whether text may run to several lines. */
  isLong?: boolean;
}

export function GroupFields({
  group,
  swept,
  value = {},
  onChange,
}: Editing<JsonMap> & { group: Group }) {
  const set = (keys: JsonMap) => onChange(picked(keys, (name) => keys[name] !== undefined));
  const known = picked(value, (name) => group.fields.has(name));
  const others = picked(value, (name) => !group.fields.has(name));
  const shape = group.others ?? ANY;
  return (
    <div className="fields inputs">
      {[...group.fields].map(([name, shape]) => (
        <Input
          key={name}
          label={name}
          shape={shape}
          isRequired={group.required.includes(name)}
          swept={under(name, swept)}
          value={value[name]}
          onChange={(it) => set({ ...value, [name]: it })}
        />
      ))}
      {(group.others || Object.keys(others).length > 0) && (
        <div className="across">
          <Named<unknown>
            noun={group.fields.size > 0 ? "another input" : "one"}
            next={group.others ? "" : null}
            reserved={[...group.fields.keys()]}
            blank={shape.kind === "text" ? "" : undefined}
            value={others}
            onChange={(it) => set({ ...known, ...it })}
            row={([name, it], change) => (
              <>
                <TextField
                  code
                  label="Name"
                  value={name}
                  onChange={(next = "") => change([next, it])}
                />
                <Input
                  isLong
                  label={name || "Value"}
                  shape={shape}
                  swept={under(name, swept)}
                  value={it}
                  onChange={(next) =>
                    change([name, next ?? (shape.kind === "text" ? "" : undefined)])
                  }
                />
              </>
            )}
          />
        </div>
      )}
    </div>
  );
}

function Input(props: Props) {
  const { label, value, onChange, swept, isRequired, isLong } = props;
  const shape: Shape = fits(props.shape, value) ? props.shape : ANY;
  const { description, usual } = props.shape;
  const help = description && <Prose text={description} />;
  const fallback = usual === undefined || usual instanceof Object ? undefined : String(usual);
  const field = { label, help, placeholder: isRequired ? "Required" : fallback, onChange };
  if (swept.includes("")) return <TextField {...field} disabled placeholder="Swept" value={null} />;
  if (shape.kind === "group" || (shape.kind === "list" && shape.of.kind === "group")) {
    return (
      <fieldset className="across nested">
        <legend>{label}</legend>
        <div>
          {help && <small>{help}</small>}
          {shape.kind === "group" ? (
            <Nested {...props} group={shape} />
          ) : (
            <Items {...props} group={shape.of as Group} />
          )}
        </div>
      </fieldset>
    );
  }
  if (shape.kind === "choice") {
    return (
      <SelectField
        {...field}
        placeholder={isRequired ? "Choose one" : `Default${fallback ? `: ${fallback}` : ""}`}
        options={shape.options.map((it): Option => [String(it), String(it)])}
        value={value?.toString()}
        onChange={(it) => onChange(it && readValue(it, shape))}
      />
    );
  }
  if (shape.kind === "list") {
    const items = value as unknown[] | undefined;
    // Text is safest a line each, since a command's word may hold any comma.
    if (shape.of.kind === "text" && !items?.some((it) => !/^.+$/.test(String(it)))) {
      const parse = (text: string) => text.split("\n").filter(Boolean);
      return (
        <ParsedField
          code
          lines
          {...field}
          wide={isRequired}
          placeholder="One on each line"
          value={items}
          print={(it) => it.join("\n")}
          parse={parse}
        />
      );
    }
    return (
      <ParsedField
        code
        {...field}
        value={items}
        print={(it) => printSeries(it, shape.of)}
        parse={(it) => readSeries(it, shape.of)}
      />
    );
  }
  const isText = shape.kind === "text";
  const lines = isText && (isLong || String(value).includes("\n"));
  return (
    <ParsedField
      code
      {...field}
      lines={lines}
      wide={lines || value instanceof Object || ["formula", "text"].includes(label)}
      value={value}
      print={(it) => (isText ? String(it) : printValue(it, shape))}
      parse={(it) => readValue(isText && !lines ? it.trim() : it, shape)}
    />
  );
}

/** A group within the inputs. One that is optional takes no room until it is wanted. */
function Nested({ label, group, isRequired, swept, value, onChange }: Props & { group: Group }) {
  const set = (it?: JsonMap) =>
    onChange(isFixed && Object.keys(it ?? {}).length === 0 ? undefined : it);
  const isFixed = isRequired || group.fields.size === 0;
  const fields = (
    <GroupFields group={group} swept={swept} value={value as JsonMap} onChange={set} />
  );
  if (isFixed) return fields;
  if (!isMap(value)) return <Add label={`Set ${label}`} onClick={() => onChange({})} />;
  return (
    <div className="removable">
      {fields}
      <IconButton icon={X} label={`Remove ${label}`} onClick={() => onChange(undefined)} />
    </div>
  );
}

function Items({ label, group, swept, value = [], onChange }: Props & { group: Group }) {
  const items = value as JsonMap[];
  const set = (all: JsonMap[]) => onChange(all.length > 0 ? all : undefined);
  return (
    <div className="rows">
      {items.map((item, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an item has nothing else to be known by
        <div className="removable" key={place}>
          <GroupFields
            group={group}
            swept={under(String(place), swept)}
            value={item}
            onChange={(it = {}) => set(items.with(place, it))}
          />
          <IconButton
            icon={X}
            label={`Remove item ${place + 1} of ${label}`}
            onClick={() => set(items.toSpliced(place, 1))}
          />
        </div>
      ))}
      <Add label={`Add to ${label}`} onClick={() => set([...items, {}])} />
    </div>
  );
}

function Add({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" className="link" onClick={onClick}>
      <Plus /> {label}
    </button>
  );
}

/** The paths that begin with this name, without it. */
function under(name: string, paths: string[]): string[] {
  const theirs = paths.filter((it) => `${it}.`.startsWith(`${name}.`));
  return theirs.map((it) => it.slice(name.length + 1));
}

function picked(all: JsonMap, keep: (name: string) => boolean): JsonMap {
  return Object.fromEntries(Object.entries(all).filter(([name]) => keep(name)));
}
