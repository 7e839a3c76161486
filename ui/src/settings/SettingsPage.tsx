import "./settings.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { healthQuery } from "../api/queries";
import { type Directory, shell } from "../host";
import { Facts } from "../parts/Facts";
import { Loaded } from "../parts/Loaded";
import { ProblemNote } from "../parts/ProblemNote";

const DIRECTORIES: [Directory, string, string][] = [
  ["data", "Research data", "Your runs and reports. This is the folder to keep safe."],
  ["cache", "Cache", "Logs, and files that can be made again. Deleting it loses no research."],
  ["config", "Configuration", "Your settings."],
];

export function SettingsPage() {
  const health = useQuery(healthQuery);
  const open = useMutation({ mutationFn: async (it: Directory) => shell?.openDirectory(it) });
  return (
    <div className="scroll">
      <div className="settings stack">
        <h1>Settings</h1>
        <Loaded query={health}>
          {(about) => (
            <>
              <section className="card">
                <h2>Storage</h2>
                {DIRECTORIES.map(([directory, title, purpose]) => (
                  <div className="directory" key={directory}>
                    <div>
                      <h3>{title}</h3>
                      <p className="soft">{purpose}</p>
                      <code>{about[`${directory}_dir`]}</code>
                    </div>
                    {shell && (
                      <button type="button" onClick={() => open.mutate(directory)}>
                        <FolderOpen /> Open folder
                      </button>
                    )}
                  </div>
                ))}
                <ProblemNote error={open.error} />
              </section>
              <section className="card">
                <h2>About</h2>
                <Facts
                  of={[
                    ["Version", about.version],
                    ["Data format", about.format],
                  ]}
                />
              </section>
            </>
          )}
        </Loaded>
      </div>
    </div>
  );
}
