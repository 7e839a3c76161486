import { useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import { exchangesQuery } from "../../api/queries";
import type { Exchange } from "../../api/schema";
import { count } from "../../format";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { VirtualList } from "../../parts/VirtualList";
import { outcome } from "../detail/ExchangeDetail";
import { ItemLink } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { ROW_HEIGHT } from "./PagedList";

/** Every request to the run's model. */
export function Exchanges() {
  const { id, summary } = useRun();
  const row = (exchange: Exchange | undefined, place: number) =>
    exchange && (
      <ItemLink item={`x${place}`} className="entry">
        <span className="place">{place}</span>
        <span className="clipped">{outcome(exchange, summary.state)}</span>
        <span className="amount">{count(exchange.usage.tokens, "token")}</span>
      </ItemLink>
    );
  return (
    <Loaded query={useQuery(exchangesQuery(id))}>
      {(all) =>
        all.length === 0 ? (
          <Empty icon={Bot} title="No model has been asked" />
        ) : (
          <Split>
            <div className="toolbar">
              <small>{count(all.length, "exchange")}, with all that was sent and came back.</small>
            </div>
            <VirtualList
              follows
              label="Exchanges"
              count={all.length}
              rowHeight={ROW_HEIGHT}
              row={(it) => row(all[it], it + 1)}
            />
          </Split>
        )
      }
    </Loaded>
  );
}
