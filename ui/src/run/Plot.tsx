import { useQuery } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { textQuery } from "../api/queries";
import type { Artifact } from "../api/schema";
import { Loaded } from "../parts/Loaded";
import { useRun } from "./useRun";

const DARK = matchMedia("(prefers-color-scheme: dark)");

/** An SVG as an image, in which nothing can run. A blob URL would lend it the app's origin. */
export function Plot({ artifact, alt }: { artifact: Artifact; alt: string }) {
  const svg = useQuery(textQuery(useRun().id, artifact));
  const isDark = useSyncExternalStore(onThemeChange, () => DARK.matches);
  return (
    <div className="plot">
      <Loaded query={svg}>{(text) => <img src={source(text, isDark)} alt={alt} />}</Loaded>
    </div>
  );
}

/** WebKit tells every image that the theme is light, so the dark rules are switched on here. */
function source(svg: string, isDark: boolean): string {
  const themed = isDark ? svg.replace(/\(prefers-color-scheme: ?dark\)/g, "(min-width:0)") : svg;
  return `data:image/svg+xml,${encodeURIComponent(themed)}`;
}

function onThemeChange(listener: () => void) {
  DARK.addEventListener("change", listener);
  return () => DARK.removeEventListener("change", listener);
}
