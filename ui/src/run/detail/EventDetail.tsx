import { useQuery } from "@tanstack/react-query";
import { type EventLine, eventQuery } from "../../api/queries";
import { duration, moment } from "../../format";
import { RawJson } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { ModelMark } from "../../parts/ModelMark";
import { Prose } from "../../parts/Prose";
import { useHasAuthor, useRun } from "../useRun";
import { ItemLink } from "./item";

export function EventDetail({ seq }: { seq: number }) {
  return (
    <Loaded query={useQuery(eventQuery(useRun().id, seq))}>
      {(event) =>
        event ? (
          <>
            <h2>Event {seq}</h2>
            <EventMark event={event} />
            <p>
              <Prose text={event.text} />
            </p>
            <Facts
              of={[
                ["Recorded", moment(event.at)],
                ["Run time", duration(event.elapsed)],
                [
                  "Job",
                  "job" in event && (
                    <ItemLink key="job" item={event.job}>
                      {event.job}
                    </ItemLink>
                  ),
                ],
                ["Chain digest", <code key="digest">{event.digest}</code>],
              ]}
            />
            <RawJson of={event} />
          </>
        ) : (
          <p>This run has no such event.</p>
        )
      }
    </Loaded>
  );
}

/** Marks an event whose sentence quotes a model. */
export function EventMark({ event }: { event: EventLine }) {
  return useHasAuthor() && ["decided", "asked"].includes(event.type) && <ModelMark />;
}
