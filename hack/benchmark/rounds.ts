// A shared machine's speed can change between a contender and its peer, so one round says little.
import type { Verdict } from "./table.ts";

/** Each row from the round in which it was the median. A row that begins with a dash stays with the row above. */
export function medianOf(rounds: Verdict[][]): Verdict[] {
  let chosen: Verdict[] = [];
  return (rounds[0] ?? []).map(({ figure }, index) => {
    if (figure.startsWith("–")) return chosen[index] as Verdict;
    const scoreOf = (round: Verdict[]): number => round[index]?.ratio ?? round[index]?.value ?? NaN;
    const sorted = rounds.toSorted((a, b) => scoreOf(a) - scoreOf(b));
    chosen = sorted[Math.floor(sorted.length / 2)] ?? [];
    const [row, scores] = [chosen[index] as Verdict, sorted.map(scoreOf)];
    return rounds.length > 1 && row.ratio ? { ...row, range: [Math.min(...scores), Math.max(...scores)] } : row;
  });
}
