import "./plugins.css";
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { CircleCheck, SearchX } from "lucide-react";
import { useState } from "react";
import { pluginsQuery } from "../../api/queries";
import type { PluginSummary } from "../../api/schema";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Note } from "../../parts/Note";
import { ProblemNote } from "../../parts/ProblemNote";
import { matches, SearchBox } from "../../parts/SearchBox";
import { Segments } from "../../parts/Segments";
import { Working } from "../../parts/Working";
import { ZipButton } from "../../parts/ZipButton";
import { useZipInstall } from "./changes";
import { PluginRow } from "./PluginRow";

const FILTERS = ["All", "Core", "Domain"];

/** What a person added comes first, and what they cannot change last. */
const ORDER = ["custom", "generated", "catalog", "builtin"];

export function PluginsPage() {
  const plugins = useQuery(pluginsQuery);
  const [filter, setFilter] = useState("All");
  const [search, setSearch] = useState("");
  const { open } = useSearch({ from: "/settings/plugins" });
  const [opened, setOpened] = useState(open);
  const zip = useZipInstall(({ id }) => {
    setFilter("All");
    setSearch("");
    setOpened(id);
  });
  const fits = (it: PluginSummary) =>
    ["all", it.category].includes(filter.toLowerCase()) &&
    matches([it.id, it.name, it.description, it.state, ...it.capabilities].join(" "), search);
  const added = plugins.data?.find((it) => it.id === zip.data?.id);
  return (
    <>
      <div className="row plugin-tools">
        <SearchBox label="Search plugins" value={search} onChange={setSearch} />
        <Segments options={FILTERS} value={filter} onChange={setFilter} />
        <ZipButton label="Install or update from ZIP" busy={zip.isPending} onChoose={zip.mutate} />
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
