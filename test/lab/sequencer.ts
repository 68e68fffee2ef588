/** Starts the long scenario files first, so that no worker is left with one at the end. */
import Sequencer from "@jest/test-sequencer";

/** Longest first. Jest remembers durations itself, but not in a fresh clone. */
const LONGEST = [
  "upgrade",
  "fault-matrix/stand-in",
  "managed-master",
  "fault-matrix",
  "issuers/",
  "modules/",
  "defaults/",
  "policy/",
  "azure/",
  "google/",
  "apply/",
  "write-only",
  "aws-",
  "cross-",
  "overlap",
  "keep-previous",
  "moved",
  "generated",
];

export default class LongestFirst extends Sequencer {
  sort<T extends { path: string }>(tests: T[]): T[] {
    const rank = ({ path }: T) => [...LONGEST, ""].findIndex((name) => path.includes(`/e2e/${name}`));
    return [...tests].sort((a, b) => rank(a) - rank(b));
  }
}
