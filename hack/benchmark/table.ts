export interface Row {
  figure: string;
  value: number;
  unit?: string;
  /** Measured in the same run, in the same unit. */
  peer?: { name: string; value: number };
  /** The target, as a multiple of the peer, or in the unit. */
  mostTimes?: number;
  most?: number;
}

export interface Verdict extends Row {
  ratio?: number;
  /** The least and the greatest ratio, of several rounds. */
  range?: [number, number];
  met?: boolean;
}

export function judge(row: Row): Verdict {
  const ratio = row.peer && row.value / row.peer.value;
  if (row.mostTimes !== undefined) return { ...row, ratio, met: (ratio ?? NaN) <= row.mostTimes };
  return { ...row, ratio, met: row.most === undefined ? undefined : row.value <= row.most };
}

/** In Markdown, so that it can go into the manual as it is. */
export function formatTable(rows: Verdict[]): string {
  const amount = (value: number, unit = ""): string => `${Number(value.toPrecision(3))} ${unit}`.trim();
  const times = (ratio: number): string =>
    ratio < 0.2 ? `1/${Math.round(1 / ratio)}` : `${Number(ratio.toFixed(2))}×`;
  const lines = rows.map(({ figure, value, unit, peer, ratio, range, most, mostTimes, met }) => {
    const target = mostTimes ? times(mostTimes) : most === undefined ? "" : amount(most, unit);
    const beside = peer ? `${peer.name}: ${amount(peer.value, unit)}` : "";
    return [
      figure,
      amount(value, unit),
      beside,
      ratio ? times(ratio) + (range ? ` (${range.map(times).join(" to ")})` : "") : "",
      target,
      met === undefined ? "" : met ? "met" : "MISSED",
    ];
  });
  const table = [["Figure", "chandler", "Beside it", "Ratio", "At most", "Target"], ...lines];
  const widths = table[0]?.map((_, column) => Math.max(...table.map((line) => line[column]?.length ?? 0))) ?? [];
  table.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return table
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
