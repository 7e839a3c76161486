import {
  ChevronRight,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleOff,
  CircleX,
} from "lucide-react";
import { useState } from "react";
import { troubleOf } from "../../api/problem";
import type { PluginAction, PluginOrigin, PluginState, PluginSummary } from "../../api/schema";
import { BusyButton } from "../../parts/BusyButton";
import { ProblemNote } from "../../parts/ProblemNote";
import { type Look, StateMark } from "../../parts/StateMark";
import { Working } from "../../parts/Working";
import { usePluginChange, VERBS } from "./changes";
import { asksFirst, PluginConsent } from "./PluginConsent";
import { PluginDetails } from "./PluginDetails";

const LOOKS: Record<PluginState, Omit<Look, "word">> = {
  Available: { icon: CircleDashed, tone: "plain" },
  Installed: { icon: CircleDot, tone: "accent" },
  Enabled: { icon: CircleCheck, tone: "good" },
  Disabled: { icon: CircleOff, tone: "plain" },
  Error: { icon: CircleX, tone: "bad" },
};

const ORIGINS: Record<PluginOrigin, string> = {
  builtin: "Built in",
  catalog: "Catalog",
  custom: "Custom",
  generated: "Generated",
};

interface Props {
  plugin: PluginSummary;
  isOpen: boolean;
  onToggle: () => void;
}

export function PluginRow({ plugin, isOpen, onToggle }: Props) {
  const { id, name, state, version, available_version, load_error } = plugin;
  const change = usePluginChange(id);
  const [asked, setAsked] = useState<PluginAction>();
  const button = (action: PluginAction, label = VERBS[action]) => (
    <BusyButton
      key={action}
      busy={change.isPending}
      onClick={() => (asksFirst(action) ? setAsked : change.mutate)(action)}
    >
      {label}
    </BusyButton>
  );
  const [main, ...others] = plugin.actions;
  const retries = state === "Error" && (main === "install" || main === "enable");
  const [message = "", ...hint] = load_error?.split("\n") ?? [];
  // A failed change is often what `load_error` now says.
  const isNew = change.error && !load_error?.includes(troubleOf(change.error).message);
  return (
    <li className="plugin" aria-label={name}>
      <div className="head">
        <button type="button" className="opener" aria-expanded={isOpen} onClick={onToggle}>
          <ChevronRight />
          <span>
            <strong>{name}</strong> <code className="soft">{id}</code>
            <span className={isOpen ? "soft" : "soft clipped"}>{plugin.description}</span>
          </span>
        </button>
        <div className="version">
          {version}
          {available_version && <span className="newer"> → {available_version}</span>}
          <small>{ORIGINS[plugin.origin]}</small>
        </div>
        <StateMark look={{ ...LOOKS[state], word: state }} />
        {main && button(main, retries ? "Try again" : undefined)}
      </div>
      <div className="body stack">
        {change.isPending && <Working subject={id}>Working…</Working>}
        <ProblemNote error={isNew && change.error} />
        {load_error && !change.isPending && (
          <ProblemNote error={{ message, hint: hint.join("\n") }} />
        )}
        {isOpen && <PluginDetails id={id} />}
        {isOpen && others.length > 0 && <div className="row">{others.map((it) => button(it))}</div>}
      </div>
      {asked && (
        <PluginConsent
          plugin={plugin}
          action={asked}
          onClose={() => setAsked(undefined)}
          onConfirm={() => {
            setAsked(undefined);
            change.mutate(asked);
          }}
        />
      )}
    </li>
  );
}
