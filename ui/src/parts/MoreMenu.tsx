// Base UI's menu would be 77 kB more, and axe rejects its focus guards.

import { Ellipsis, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";

export type Choice = [icon: LucideIcon, label: string, act: () => void];

/** The actions that have no room for a button of their own. */
export function MoreMenu({ choices }: { choices: Choice[] }) {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const items = () => [...(menu.current?.querySelectorAll("button") ?? [])];
  useEffect(() => {
    if (!isOpen) return;
    menu.current?.querySelector("button")?.focus();
    const listening = new AbortController();
    const leave = ({ target }: Event) =>
      setOpen(Boolean(opener.current?.parentElement?.contains(target as Node)));
    window.addEventListener("pointerdown", leave, listening);
    return () => listening.abort();
  }, [isOpen]);

  function close() {
    opener.current?.focus();
    setOpen(false);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" || event.key === "Tab") return close();
    const place = items().indexOf(event.target as HTMLButtonElement);
    const moves = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: -1 };
    const next = new Map(Object.entries(moves)).get(event.key);
    if (next === undefined) return;
    event.preventDefault();
    items()
      .at(next % choices.length)
      ?.focus();
  }
  return (
    <div className="more">
      <button
        type="button"
        className="icon"
        ref={opener}
        aria-label="More actions"
        disabled={choices.length === 0}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Ellipsis />
      </button>
      {isOpen && (
        <div className="menu" role="menu" aria-label="Actions" ref={menu} onKeyDown={onKeyDown}>
          {choices.map(([Icon, label, act]) => (
            <button
              type="button"
              role="menuitem"
              tabIndex={-1}
              key={label}
              onClick={() => {
                close();
                act();
              }}
            >
              <Icon /> {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
