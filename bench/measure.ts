/** The median of each candidate over some rounds. The candidates take turns, so that noise meets them alike. */
export async function medians<T extends Record<string, number>>(
  rounds: number,
  candidates: (() => T | Promise<T>)[],
): Promise<T[]> {
  const samples: T[][] = candidates.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, candidate] of candidates.entries()) {
      samples[i].push(await candidate());
    }
  }
  const median = (values: number[]): number => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
  return samples.map(
    (all) => Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((s) => s[key]))])) as T,
  );
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === "number" ? value.toFixed(value < 100 ? 2 : 0) : value;
  [header, header.map(() => "---"), ...rows].forEach((row) => console.log(`| ${row.map(cell).join(" | ")} |`));
}
