import "./plugins.css";
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { CircleCheck, SearchX } from "lucide-react";
import { useState } from "react";
import { pluginsQuery } from "../../api/queries";
import type { Category, PluginSummary } from "../../api/schema";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Note } from "../../parts/Note";
import { ProblemNote } from "../../parts/ProblemNote";
import { matches, SearchBox } from "../../parts/SearchBox";
import { Working } from "../../parts/Working";
import { ZipButton } from "../../parts/ZipButton";
import { useZipInstall } from "./changes";
import { PluginRow } from "./PluginRow";

const FILTERS: [Category | undefined, string][] = [
  [undefined, "All"],
  ["core", "Core"],
  ["domain", "Domain"],
];

/** What a person added comes first, and what they cannot change last. */
const ORDER = ["custom", "generated", "catalog", "builtin"];

export function PluginsPage() {
  const plugins = useQuery(pluginsQuery);
  const [category, setCategory] = useState<Category>();
  const [search, setSearch] = useState("");
  const { open } = useSearch({ from: "/settings/plugins" });
  const [opened, setOpened] = useState(open);
  const zip = useZipInstall(({ id }) => {
    setCategory(undefined);
    setSearch("");
    setOpened(id);
  });
  const fits = (it: PluginSummary) =>
    (!category || it.category === category) &&
    matches([it.id, it.name, it.description, it.state, ...it.capabilities].join(" "), search);
  const added = plugins.data?.find((it) => it.id === zip.data?.id);
  return (
    <>
      <div className="row plugin-tools">
        <SearchBox label="Search plugins" value={search} onChange={setSearch} />
        <div className="segments">
          {FILTERS.map(([value, label]) => (
            <button
              type="button"
              key={label}
              aria-pressed={category === value}
              onClick={() => setCategory(value)}
            >
              {label}
            </button>
          ))}
        </div>
        <ZipButton
          label="Install or update from ZIP"
          disabled={zip.isPending}
          onNative={() => zip.mutate(undefined)}
          onFile={zip.mutate}
        />
      </div>
      {zip.isPending && <Working subject="zip">Waiting for the ZIP…</Working>}
      <ProblemNote error={zip.error} />
      {added && added.state !== "Error" && (
        <Note icon={CircleCheck} tone="good">
          {added.name} {added.version} is installed.
          {added.state === "Installed" && " None of its code has run: review it, then enable it."}
        </Note>
      )}
      <Loaded query={plugins}>
        {(all) => {
          const shown = all.filter(fits);
          shown.sort((a, b) => ORDER.indexOf(a.origin) - ORDER.indexOf(b.origin));
          if (shown.length === 0) return <Empty icon={SearchX} title="No plugin matches" />;
          return (
            <ul className="card divided" aria-label="Plugins">
              {shown.map((it) => (
                <PluginRow
                  key={it.id}
                  plugin={it}
                  isOpen={opened === it.id}
                  onToggle={() => setOpened(opened === it.id ? undefined : it.id)}
                />
              ))}
            </ul>
          );
        }}
      </Loaded>
    </>
  );
}
