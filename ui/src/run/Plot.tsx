import { useQuery } from "@tanstack/react-query";
import { textQuery } from "../api/queries";
import type { Artifact } from "../api/schema";
import { Loaded } from "../parts/Loaded";
import { useRun } from "./useRun";

/** An SVG as an image, in which nothing can run. A blob URL would lend it the app's origin. */
export function Plot({ artifact, alt }: { artifact: Artifact; alt: string }) {
  const svg = useQuery(textQuery(useRun().id, artifact));
  return (
    <div className="plot">
      <Loaded query={svg}>
        {(text) => <img src={`data:image/svg+xml,${encodeURIComponent(text)}`} alt={alt} />}
      </Loaded>
    </div>
  );
}
