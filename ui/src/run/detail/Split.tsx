// A tab's own view, with the shared pane for the item that the address names.

import "./detail.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../parts/IconButton";
import { ArtifactDetail } from "./ArtifactDetail";
import { EventDetail } from "./EventDetail";
import { ExchangeDetail } from "./ExchangeDetail";
import { useItem } from "./item";
import { JobDetail } from "./JobDetail";

export function Split({ children }: { children: ReactNode }) {
  const [item, show] = useItem();
  const place = Number(item?.slice(1));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from what it holds
    <div className="split" onKeyDown={(event) => event.key === "Escape" && item && show()}>
      <div className="listing">{children}</div>
      {item && (
        <section className="detail scroll" aria-label="Details">
          <IconButton icon={X} label="Close details" className="close" onClick={() => show()} />
          <div className="stack" key={item}>
            {item.startsWith("j") && <JobDetail place={place} />}
            {item.startsWith("a") && <ArtifactDetail id={item} />}
            {item.startsWith("x") && <ExchangeDetail place={place} />}
            {item.startsWith("e") && <EventDetail seq={place} />}
          </div>
        </section>
      )}
    </div>
  );
}
