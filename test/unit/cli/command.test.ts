import { execFileSync } from "child_process";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { Readable } from "stream";
import { PlanBuilder, reading } from "./plan-builder";
import { generatePlan } from "../../../bench/plan-review";
import { run } from "../../../lib/cli/review/command";
import { Report } from "../../../lib/cli/review/report";

const NOW = Date.parse("2026-06-01T00:00:00Z");
const SECRET = "Old/pass word+<1>@x";
const USER = "ovh_cloud_project_database_mongodb_user.app";

function review(input: PlanBuilder | string | Buffer, ...args: string[]) {
  const bytes = Buffer.from(input instanceof PlanBuilder ? JSON.stringify(input.build()) : input);
  return run(args, Readable.from([bytes]), NOW);
}
const report = async (plan: PlanBuilder | string): Promise<Report> =>
  JSON.parse((await review(plan, "-f", "json")).stdout);
const code = async (plan: PlanBuilder, ...args: string[]) => (await review(plan, ...args)).code;

function reset(password = SECRET): PlanBuilder {
  const [before, after] = ["1", "2"].map((password_reset) => ({ password, password_reset }));
  return new PlanBuilder().add(USER, { actions: ["update"], before, after });
}
const stale = (address = "kubernetes_secret_v1.db") => reset().add(address, { before: { data: { password: SECRET } } });
const destroyed = (address: string) =>
  new PlanBuilder().add(address, { actions: ["delete"], before: { secret: SECRET }, sensitive: { secret: true } });

describe("output", () => {
  const plan = () =>
    stale().add("time_rotating.clock", {
      before: { rotation_days: 90, rotation_rfc3339: "2026-07-01T02:00:00+02:00" },
    });

  test("as text", async () => {
    expect((await review(plan())).stdout).toBe(`rotated        ${USER}
  why          password_reset changed
  logins       fail for a moment: the old secret ends before consumers have the new one
  STALE        kubernetes_secret_v1.db (data: its planned value holds the old secret)

schedule       time_rotating.clock
  next due     2026-07-01T00:00:00Z

Failed: consumers left holding an old credential: 1.
Allowed by: --allow-stale.
`);
  });

  test("as Markdown", async () => {
    expect((await review(plan(), "--format=Markdown")).stdout).toContain(
      `| \`${USER}\` | rotated | password_reset changed |  | \`kubernetes_secret_v1.db\` (\`data\`: its planned`,
    );
  });

  test.each(["text", "markdown", "json"])("%s keeps a hostile name as text", async (format) => {
    const { stdout } = await review(stale('a_b.c["\u001b[2J\n::error::`|<img>\u202e\u009b"]'), "-f", format);
    expect(stdout).not.toMatch(/[\u001b\u202e\u009b]|^::/m);
    expect(stdout).toContain(format === "markdown" ? "::error::\\u0060\\u007c\\u003cimg>" : "::error::`|<img>");
  });

  test.each(["text", "markdown", "json"])("%s hides a secret that is used as a key", async (format) => {
    const { stdout } = await review(stale(`a_b.c[${JSON.stringify(`x${SECRET}`)}]`), "-f", format);
    expect(stdout).toContain("a_b.c[(secret)]");
    expect(stdout).not.toContain("pass word");
  });

  test("a key is hidden also if its secret comes from a data source", async () => {
    const json = stale('a_b.c["Looked-up-secret"]').build() as {
      prior_state: { values: { root_module: { resources: object[] } } };
    };
    const values = { credentials: [{ password: "Looked-up-secret" }] };
    json.prior_state.values.root_module.resources.push({ mode: "data", type: "vcf_credentials", values });
    expect((await review(JSON.stringify(json))).stdout).toContain("a_b.c[(secret)]");
  });

  test("a date that is no date is not printed", async () => {
    const clock = new PlanBuilder().add("time_rotating.c", { before: { rotation_rfc3339: "secret 1" } });
    expect((await report(clock)).schedules).toEqual([{ address: "time_rotating.c", status: "scheduled" }]);
  });
});

describe("consumers", () => {
  test.each([
    ["in a URL", `db://app:${encodeURIComponent(SECRET)}@host`],
    ["in Terraform's JSON", '{"p":"Old/pass word+\\u003c1\\u003e@x"}'],
    ["in base64", Buffer.from(`p=${SECRET}`).toString("base64")],
  ])("the old secret is found %s", async (_, value) => {
    expect(await code(reset().add("a_b.c", { before: { env: [{ value }] } }))).toBe(2);
  });

  test("a weak password is not seen in every resource that has the word", async () => {
    expect(await code(reset("postgres").add("a_b.c", { before: { engine: "postgres" } }))).toBe(0);
  });

  test("a secret too short to look for is followed by its reference", async () => {
    const consumer = { before: { value: "abc" }, expressions: { value: reading(`${USER}.password`) } };
    expect(await code(reset("abc").add("a_b.c", consumer))).toBe(2);
  });

  test("a new consumer that is given the old secret is stale", async () => {
    const consumer = {
      actions: ["create"],
      after: { value: "digest" },
      expressions: { value: reading(`${USER}.password`) },
    };
    expect(await code(reset().add("a_b.c", consumer))).toBe(2);
  });

  test("a reader of the name is no consumer", async () => {
    const plan = reset().add("a_b.c", { before: { user: "app" }, expressions: { user: reading(`${USER}.name`) } });
    expect((await report(plan)).credentials[0].consumers).toEqual([]);
  });

  test("an account that shares a destroyed account's password keeps working", async () => {
    const before = { password: SECRET };
    const plan = new PlanBuilder()
      .add("postgresql_role.a", { actions: ["delete"], before })
      .add("postgresql_role.b", { before });
    expect(await code(plan)).toBe(4);
  });

  test("a reader of master_user_secret is left behind by a switch, but not by a new password", async () => {
    const plan = (after: Record<string, unknown>) =>
      new PlanBuilder()
        .add("aws_db_instance.db", { actions: ["update"], before: { password: SECRET }, after })
        .add("a_b.c", { before: { arn: "" }, expressions: { arn: reading("aws_db_instance.db.master_user_secret") } });
    expect(await code(plan({ manage_master_user_password: true }))).toBe(2);
    expect(await code(plan({ password: "another password" }))).toBe(0);
  });

  test("the benchmark's plan", async () => {
    const { credentials } = await report(generatePlan(40));
    expect(
      credentials.map(({ reasons, consumers }) => `${reasons[0].cause}, ${consumers.map((c) => c.status)}`),
    ).toEqual(["schedule due, stale", ...Array(3).fill("schedule due, follows")]);
  });
});

describe("exit codes", () => {
  test("a stale consumer", async () => {
    expect([await code(stale()), await code(stale(), "--allow-stale"), await code(reset())]).toEqual([2, 0, 0]);
  });

  test.each([
    [[], 4],
    [["all"], 0],
    [["other.x", 'aws_iam_access_key.ci["a"]'], 0],
    [["aws_iam_access_key.ci"], 0],
    [["aws_iam_access_key.c"], 4],
    [['aws_iam_access_key.ci["b"]'], 4],
  ])("a destroyed credential with %j allowed", async (allowed, expected) => {
    const flags = allowed.flatMap((address) => ["--allow-destroy", address]);
    expect(await code(destroyed('aws_iam_access_key.ci["a"]'), ...flags)).toBe(expected);
  });

  test("a type that is not in the catalog counts if it issues a secret", async () => {
    const bucket = new PlanBuilder().add("any_bucket.b", { actions: ["delete"], before: { name: "b" } });
    expect([await code(destroyed("any_key.k")), await code(bucket)]).toEqual([4, 0]);
  });

  test.each([
    ["replace_by_triggers", [], 0],
    ["replace_because_cannot_update", [["keepers", "a"]], 0],
    ["replace_by_triggers", [["user"]], 4],
    ["replace_because_cannot_update", [["user"]], 4],
    ["replace_because_tainted", [], 4],
    ["replace_by_request", [], 4],
  ])("a replacement for %s of %j", async (reason, replacePaths, expected) => {
    const key = { actions: ["create", "delete"], before: { secret: SECRET }, after: {}, reason, replacePaths };
    expect(await code(new PlanBuilder().add("aws_iam_access_key.k", key))).toBe(expected);
  });

  test("a schedule that is due, and one that has expired since the plan was made", async () => {
    expect((await review(generatePlan(10), "--allow-stale")).code).toBe(0);
    const late = new PlanBuilder().add("time_rotating.c", { before: { rotation_rfc3339: "2026-05-31T00:00:00Z" } });
    expect([await code(late), await code(late, "--allow-overdue")]).toEqual([8, 0]);
  });

  test("each failure names what would allow it", async () => {
    const plan = stale()
      .add("aws_iam_access_key.k", { actions: ["delete"], before: { secret: "Another-secret" } })
      .add("time_rotating.c", { before: { rotation_rfc3339: "2026-05-31T00:00:00Z" } });
    const flags = ["--allow-stale", "--allow-destroy NAME", "--allow-overdue"];
    expect((await review(plan)).stdout).toContain(`Allowed by: ${flags.join("; ")}.`);
    expect(await code(plan, ...flags.join(" ").replace("NAME", "aws_iam_access_key.k").split(" "))).toBe(0);
    expect((await review(generatePlan(10), "-f", "markdown")).stdout).toContain("`--allow-stale`");
  });

  test("a consumer in doubt fails only with --strict", async () => {
    const consumer = { before: { v: "digest" }, sensitive: { v: true }, expressions: { v: reading("local.v") } };
    const plan = reset().add("a_b.c", { ...consumer, dependsOn: [USER] });
    expect([await code(plan), await code(plan, "--strict")]).toEqual([0, 16]);
  });
});

describe("input", () => {
  const plan = JSON.stringify(stale().build());
  const edited = (edit: object) => JSON.stringify({ ...stale().build(), ...edit });

  test.each([
    ["UTF-8", (text: string) => Buffer.from(text)],
    ["UTF-16", (text: string) => Buffer.from(text, "utf16le")],
    ["big-endian UTF-16", (text: string) => Buffer.from(text, "utf16le").swap16()],
  ])("%s with a byte order mark and CRLF, as PowerShell saves it, gives the same result", async (_, encode) => {
    const text = JSON.stringify(stale('a_b.c["é🔑"]').build());
    expect(await review(encode(`\ufeff${text}\r\n`))).toEqual({ ...(await review(text)), code: 2 });
  });

  test("a value of many megabytes is reviewed, in base64 and as a secret", async () => {
    const archive = (text: string) => Buffer.from(text.padStart(6e6, "archive")).toString("base64");
    expect(await code(reset().add("a_b.c", { before: { zip: archive("") } }))).toBe(0);
    expect(await code(reset().add("a_b.c", { before: { zip: archive(SECRET) } }))).toBe(2);
    expect(await code(reset(archive("")).add("a_b.c", { before: { copy: archive("") } }))).toBe(2);
  });

  test.each([
    ["is a binary plan", Buffer.from("PK\x03\x04\x14\x00")],
    ["is not valid UTF-16LE", Buffer.from(`\ufeff${plan}`, "utf16le").subarray(0, -1)],
    ["looks like UTF-16", Buffer.from(plan, "utf16le").swap16()],
    ["is not valid UTF-8", Buffer.from(`{"é${SECRET}"}`, "latin1")],
    ["is empty", " \r\n"],
    ["cut short", plan.slice(0, plan.indexOf(SECRET) + SECRET.length)],
    ["is not JSON", `${SECRET}\n${plan}`],
    ["is the log of terraform plan -json", '{"@level":"info"}\n{"@level":"info"}\n'],
    ["is a state", '{"version":4,"lineage":"x","resources":[]}'],
    ["is a state", '{"format_version":"1.0","values":{}}'],
    ["is a state", '{"format_version":"1.0"}'],
    ["is an encrypted plan or state", '{"encrypted_data":"x","lineage":"x"}'],
    ["is JSON, but not a plan", '{"resource":{}}'],
    ["is JSON, but not a plan", "null"],
    ["unknown format version 2.0", edited({ format_version: "2.0" })],
    ["unknown format version;", edited({ format_version: SECRET })],
    ["ended in an error", edited({ errored: true })],
    ["lacks the configuration", edited({ configuration: undefined })],
    ["or the resource changes", edited({ resource_changes: [SECRET] })],
    ["does not have the structure of a plan", edited({ resource_drift: SECRET })],
  ])("%s", async (cause, input) => {
    const result = await review(input);
    expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
    expect(result.stderr).not.toContain("Old/");
  });

  test("reading stops at the size limit", async () => {
    const chunk = Buffer.alloc(2 ** 20);
    const endless = (async function* () {
      for (;;) yield chunk;
    })();
    expect((await run([], endless)).stderr).toContain("is larger than the limit of 256 MiB");
  });

  test.each([
    [["--nope"], "Unknown option '--nope'; see --help"],
    [["-f", "xml"], '"xml" is not known'],
    [["a", "b"], "needs one plan"],
    [["no-such.json"], "no-such.json: ENOENT"],
    [[__dirname], "EISDIR"],
  ])("the arguments %j are refused", async (args, message) => {
    expect(await review(plan, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });

  test("a terminal is not waited for", async () => {
    expect((await run([], Object.assign(Readable.from([]), { isTTY: true }))).stderr).toContain("needs one plan");
  });
});

test("the program reads a file, sets its exit code, and loads no package but its CSV library", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "review-"));
  const file = path.join(folder, "plan.json");
  fs.writeFileSync(file, JSON.stringify(stale().build()));
  const bin = path.join(__dirname, "../../../lib/cli/main.ts");
  const script = `
    process.argv = ["node", "bin", "review", ${JSON.stringify(file)}];
    const before = new Set(Object.keys(require.cache));
    require(${JSON.stringify(bin)});
    process.on("exit", (code) => {
      const packages = Object.keys(require.cache).filter((name) => !before.has(name) && /node_modules.(?!tsx|csv-stringify)/.test(name));
      console.log("exit", code, packages);
      process.exitCode = 0;
    });`;
  const output = execFileSync(process.execPath, ["--require", "tsx/cjs", "-e", script], { encoding: "utf8" });
  fs.rmSync(folder, { recursive: true });
  expect(output).toMatch(/STALE[^]*\nexit 2 \[\]\n$/);
});

test("the manual has every option of --help", async () => {
  const { code: exit, stdout } = await review("", "--help");
  const page = fs.readFileSync(path.join(__dirname, "../../../docs/tools/plan-review.md"), "utf8");
  expect([exit, ...(stdout.match(/--[a-z-]+/g) ?? ["none"]).filter((option) => !page.includes(option))]).toEqual([0]);
});
