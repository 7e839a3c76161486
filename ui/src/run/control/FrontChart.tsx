import type { Alternative } from "../../api/schema";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 250, 58, 428, 12, 208];
const MOST_NINES = 8;

/** How many nines R² has, which keeps 0.99 and 0.9999 apart. */
const nines = (r2: number) => Math.min(-Math.log10(1 - Math.min(Math.max(r2, 0), 1)), MOST_NINES);

/** A front that is still changing. The one that a run ends with is drawn in its report. */
export function FrontChart({ front }: { front: Alternative[] }) {
  const found = front.flatMap(({ complexity, working_r2: r2, text, formula }) =>
    r2 == null ? [] : [{ complexity, r2, text, formula }],
  );
  const best = Math.max(0, ...found.map((it) => it.r2));
  const isLog = best > 0.99;
  const top = isLog ? Math.ceil(nines(best)) : 1;
  const y = (r2: number) => BOTTOM - ((isLog ? nines(r2) : Math.max(r2, 0)) / top) * (BOTTOM - TOP);
  const levels = isLog ? upTo(top).map((it) => 1 - 10 ** -it) : upTo(5).map((it) => it / 5);
  const most = Math.max(1, ...found.map((it) => it.complexity));
  const stride = most > 40 ? 10 : 5;
  const strides = Math.floor(most / stride) + 1;
  const x = (complexity: number) => LEFT + (complexity / (strides * stride)) * (RIGHT - LEFT);
  const steps = found.map((it, place) =>
    place ? `H${x(it.complexity)}V${y(it.r2)}` : `M${x(it.complexity)} ${y(it.r2)}`,
  );
  return (
    <svg className="front-chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img">
      <title>R² on the working rows against complexity</title>
      {levels.map((level, place) => (
        <g key={level}>
          <line x1={LEFT} x2={RIGHT} y1={y(level)} y2={y(level)} />
          <text x={LEFT - 7} y={y(level) + 4} textAnchor="end">
            {isLog && place > 4 ? `1−1e−${place}` : Number(level.toFixed(4))}
          </text>
        </g>
      ))}
      {upTo(strides).map((it) => (
        <text key={it} x={x(it * stride)} y={BOTTOM + 17} textAnchor="middle">
          {it * stride}
        </text>
      ))}
      <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 5} textAnchor="middle">
        Complexity
      </text>
      <text transform={`translate(10 ${(TOP + BOTTOM) / 2}) rotate(-90)`} textAnchor="middle">
        R² on working rows
      </text>
      <path d={steps.join("")} />
      {found.map((it) => (
        <circle key={it.formula} cx={x(it.complexity)} cy={y(it.r2)} r={3.5}>
          <title>{it.text}</title>
        </circle>
      ))}
    </svg>
  );
}

function upTo(last: number): number[] {
  return Array.from({ length: last + 1 }, (_, it) => it);
}
