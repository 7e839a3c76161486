import { useMutation, useQuery } from "@tanstack/react-query";
import { ExternalLink, FileText, FolderOpen } from "lucide-react";
import { artifactsQuery, textQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { hasEnded } from "../../api/states";
import { shell } from "../../host";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { SaveButton } from "../SaveButton";
import { useRun } from "../useRun";

export function Report() {
  const { id, summary } = useRun();
  return (
    <Loaded query={useQuery(artifactsQuery(id))}>
      {(artifacts) => {
        const named = (name: string) => artifacts.findLast((it) => it.name === name);
        const html = named("report.html");
        if (html) return <Written html={html} markdown={named("report.md")} />;
        return hasEnded(summary.state) ? (
          <Empty icon={FileText} title="This run has no report" />
        ) : (
          <Empty icon={FileText} title="No report yet">
            It is written when the run ends, however it ends.
          </Empty>
        );
      }}
    </Loaded>
  );
}

function Written({ html, markdown }: { html: Artifact; markdown?: Artifact }) {
  const { id, summary } = useRun();
  const open = useMutation({ mutationFn: async () => shell?.openReport(id) });
  const reveal = useMutation({ mutationFn: async () => shell?.revealReport(id) });
  return (
    <>
      <div className="toolbar">
        <SaveButton artifact={html} />
        {markdown && <SaveButton artifact={markdown} label="Save Markdown as…" />}
        {shell && summary.result.report && (
          <>
            <button type="button" onClick={() => open.mutate()}>
              <ExternalLink /> Open in browser
            </button>
            <button type="button" onClick={() => reveal.mutate()}>
              <FolderOpen /> Show in folder
            </button>
          </>
        )}
        <ProblemNote error={open.error ?? reveal.error} />
      </div>
      <Loaded query={useQuery(textQuery(id, html))}>
        {(page) => <iframe className="report" title="Report" sandbox="" srcDoc={page} />}
      </Loaded>
    </>
  );
}
