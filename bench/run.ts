/** `npm run bench [-- part...]`: prints the tables of docs/reference/benchmarks.md. */
import * as os from "os";
import { convergence } from "./convergence";
import { emptyPlan } from "./empty-plan";
import { lockedState } from "./locked-state";
import { loading, review, synthesis } from "./node";
import { status } from "./status";
import { keepPreviousRatio, strategies } from "./strategies";
import { startLab, stopLab } from "../test/lab/lab";

const inLab = (part: () => Promise<void>) => async () => {
  await startLab();
  await part().finally(stopLab);
};

const PARTS: Record<string, () => Promise<void>> = {
  synthesis,
  loading,
  review,
  status: inLab(status),
  plan: inLab(emptyPlan),
  convergence: inLab(convergence),
  lock: inLab(lockedState),
  strategies: inLab(strategies),
  ratio: inLab(keepPreviousRatio),
};

async function main(names: string[]): Promise<void> {
  if (names.some((name) => !Object.hasOwn(PARTS, name))) {
    throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}`);
  }
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.versions.node}`);
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) {
    console.log(`\n## ${name}\n`);
    await PARTS[name]();
  }
}

void main(process.argv.slice(2));
