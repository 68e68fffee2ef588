/** `npm run record-release`: records the newest release, from its build and never from the working tree. */
import * as fs from "fs";
import * as path from "path";
import { PROGRAMS } from "./programs";
import { loadRelease, RELEASES } from "./releases";
import { recordFile, storedFormat, synthesize, triggersIn } from "./stored-format";

const commit = RELEASES[RELEASES.length - 1];
for (const [name, program] of Object.entries(PROGRAMS)) {
  const file = recordFile(commit, name);
  if (!fs.existsSync(file)) {
    const record = triggersIn(storedFormat(synthesize(program, loadRelease(commit))));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `${JSON.stringify(record, null, 1)}\n`);
  }
}
