import { spawn } from "child_process";
import { once } from "events";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { run } from "../../../lib/cli/history/command";
import { Journal, Line, readJournal } from "../../../lib/cli/journal/journal";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "journal-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const time = "2027-01-05T09:17:00Z";
const common = {
  time,
  planned: time,
  stack: "shop",
  credential: "shop/App",
  account: null,
  event: "issue",
  who: "job",
};
const step = (id: string, outcome: string, why = "schedule due") => ({ line: { ...common, id, why, outcome } as Line });

test("a line that a crash has cut short costs no other, and a step with no outcome is unknown", async () => {
  const file = path.join(folder, "cut");
  new Journal(file).write([step("a", "started"), step("b", "started")]);
  fs.appendFileSync(file, '{"id":"b","ti');
  new Journal(file).write([step("a", "done")]);
  const { code, stdout, stderr } = await run([file, "-f", "json"]);
  expect(JSON.parse(stdout).events).toMatchObject([{ outcome: "done" }, { outcome: "unknown" }]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/left out: 3\n$/)]);
});

test("two runs at once lose no line", async () => {
  const file = path.join(folder, "shared");
  const script = `const journal = new (require("./lib/cli/journal/journal").Journal)(process.argv[1]);
    for (let i = 0; i < 200; i++) journal.write(Array.from({ length: 20 }, () => ({ line: { ...${JSON.stringify(step("", "done").line)}, id: crypto.randomUUID() } })));`;
  const options = { cwd: path.join(__dirname, "../../..") };
  await Promise.all(
    [1, 2].map(() => once(spawn(process.execPath, ["--import=tsx", "-e", script, file], options), "close")),
  );
  const { lines, unreadable } = readJournal(file);
  expect([lines.length, unreadable]).toEqual([8000, []]);
});

test.each([
  ["table", "=HYPERLINK(1)|`\\u000a"],
  ["csv", "'=HYPERLINK(1)|`\\u000a"],
  ["markdown", "`=HYPERLINK(1)\\u007c\\u0060\\u000a`"],
  ["prometheus", 'credential_lifecycle_events{stack="shop",credential="shop/App",event="issue",outcome="done"} 1'],
])("a reason stays text in the format %s", async (format, expected) => {
  const file = path.join(folder, format);
  new Journal(file).write([step("a", "done", "=HYPERLINK(1)|`\n")]);
  expect((await run([file, "--format", format])).stdout).toContain(expected);
});

test("a journal that cannot be written or read is an error", async () => {
  const file = path.join(folder, "missing", "journal");
  expect(() => new Journal(file)).toThrow("--journal: cannot append");
  expect((await run([file])).code).toBe(1);
});
