/** The command on generated states, which a script prints in place of Terraform. test/e2e/status has real ones. */
import { createHash } from "crypto";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { DAY, rfc3339, StateBuilder } from "./state-builder";
import { run } from "../../../../lib/cli/status/command";
import { parseLength } from "../../../../lib/cli/status/policy";
import { Judged } from "../../../../lib/cli/status/verdict";

const NOW = Date.parse("2026-06-01T00:00:00Z");
const ago = (days: number) => NOW - days * DAY;

let home: string;
beforeEach(() => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), "status-"));
  process.env.TERRAFORM_BINARY_NAME = path.join(home, "terraform");
  fs.writeFileSync(process.env.TERRAFORM_BINARY_NAME, "#!/bin/sh\nexec cat state\n", { mode: 0o755 });
});
afterEach(() => {
  delete process.env.TERRAFORM_BINARY_NAME;
  fs.rmSync(home, { recursive: true });
});

function folder(name: string, fill: string | ((state: StateBuilder) => unknown), config = "{}", outputs = {}): string {
  const [dir, state] = [path.join(home, name), new StateBuilder()];
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, "cdk.tf.json"), config);
  fs.writeFileSync(
    path.join(dir, "state"),
    typeof fill === "string" ? fill : (fill(state), JSON.stringify(state.build(outputs))),
  );
  return dir;
}

const status = (...args: string[]) => run(args, NOW);
const rowsOf = async (...args: string[]): Promise<Judged[]> =>
  JSON.parse((await status("-f", "json", ...args)).stdout).credentials;
const oneUser = (state: StateBuilder) => state.user("App", ago(3), state.schedule("Monthly", ago(10), 30), "app");

test("raw resources are credentials by their use, and each one's expiry is read", async () => {
  const marked = (value: string) => ({ sensitive_attributes: [[{ type: "get_attr", value }]] });
  const dir = folder(
    "raw",
    (state) => {
      state.add("acme_token.a", { token: "Issued-by-acme-1234", expires_at: "2026-05-01" }, [], marked("token"));
      state.add("acme_hook.b", { token: "Issued-by-acme-1234" }, ["acme_token.a"], marked("token"));
      state.add("random_string.suffix", { result: "abcdefgh12" });
      state.add("random_string.unseen", { result: "Made-up-for-a-role" });
      const role = {
        name: "app_abcdefgh12",
        login: true,
        password_wo_version: "1",
        valid_until: "2026-07-01 00:00:00+02",
      };
      state.add("postgresql_role.c", role, ["random_string.suffix", "random_string.unseen"]);
      state.add("random_uuid.key", { result: "0a1b2c3d-made-up" });
    },
    "{}",
    { api_key: { value: "0a1b2c3d-made-up", sensitive: true } },
  );
  expect((await rowsOf(dir)).map(({ address, expiresAt, overdue }) => [address, expiresAt, overdue])).toEqual([
    ["acme_token.a", "2026-05-01T00:00:00Z", true],
    ["postgresql_role.c", "2026-06-30T22:00:00Z", false],
    ["random_uuid.key", null, false],
  ]);
});

describe("--max-age", () => {
  test.each([
    [90 * 86400, ["90d", "90 days", " 90D ", "90 Days", "2160h", "P90D", "12w6d", "89d 24h"]],
    [12 * 3600, ["12h", "12 hours", "0.5d", "720min", "PT12H", "PT720M", "43200s"]],
  ])("is %d seconds in each ordinary spelling", (seconds, spellings) => {
    expect(spellings.map(parseLength)).toEqual(spellings.map(() => seconds));
  });

  test.each([
    ["90", "has no unit"],
    ["3m", "could mean minutes or months"],
    ["P3M", "could mean minutes or months"],
    ["3 months", "differ in length"],
    ["1y", "differ in length"],
    ["1,000d", "is not a length of time"],
    ["-5d", "is not a length of time"],
    ["", "is not a length of time"],
    ["0d", "is no time at all"],
    ["5 moons", "has a unit that is not known"],
  ])("refuses %j", async (text, problem) => {
    expect(await status(`--max-age=${text}`)).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(problem),
    });
  });

  const key = (days: number) => (state: StateBuilder) =>
    state.add("aws_iam_access_key.ci", { user: "ci", secret: "s3cret-key", create_date: rfc3339(ago(days)) });
  const managed = (expression: string) => (state: StateBuilder) => {
    state.add("aws_db_instance.db", { manage_master_user_password: true, master_user_secret: [{ secret_arn: "arn" }] });
    state.add("aws_secretsmanager_secret_rotation.db", {
      secret_id: "arn",
      rotation_rules: [{ schedule_expression: expression }],
    });
  };
  test.each<[string, number, (state: StateBuilder) => unknown]>([
    ["one of exactly that age", 0, (state) => state.user("A", ago(90), state.schedule("S", ago(90), 100))],
    ["one that is older", 2, (state) => state.user("A", ago(90) - 1000, state.schedule("S", ago(91), 365))],
    ["a young one on an old schedule", 0, (state) => state.user("A", ago(1), state.schedule("S", ago(200), 365))],
    ["an overdue one", 4, (state) => state.user("A", ago(31), state.schedule("S", ago(31), 30))],
    ["one without a schedule", 8, (state) => state.user("A", ago(1))],
    ["a raw key, by the date that its provider reports", 2 + 8, key(400)],
    ["a password that its service rotates", 0, managed("rate(10 days)")],
    ["one that its service rotates too rarely", 16, managed("rate(100 days)")],
    ["one whose service has a cron schedule", 16, managed("cron(0 3 ? * SUN *)")],
  ])("judges %s", async (_, code, fill) => {
    const dir = folder("a", fill);
    expect((await status(dir, "--max-age", "90d")).code).toBe(code);
    expect((await status(dir, "--max-age", "90d", "--allow-unknown-age")).code).toBe(code % 16);
    expect((await status(dir)).code).toBe(0);
  });

  test("fails an adopted credential once the adoption alone is older", async () => {
    const dir = folder("a", (state) => {
      state.user("App", ago(100), state.schedule("S", ago(100), 365));
      state.marker("App_Rotation_Adopted", ago(100), {}, []);
    });
    const outcome = await status(dir, "--max-age", "90d", "--allow-unknown-age");
    expect(outcome).toMatchObject({ code: 2, stdout: expect.stringMatching(/adopted +unknown, at least 100d/) });
  });
});

test.each([
  ["holds it", { password: "the generated one" }],
  ["holds its digest", { password: createHash("sha256").update("the generated one").digest("hex") }],
  ["takes it write-only", { password_wo_version: "1" }],
])("a raw account that %s is one row with its generator", async (_, given) => {
  const dir = folder("a", (state) => {
    const clock = `time_rotating.${state.schedule("S", ago(5), 30)}_Clock_0123ABCD`;
    const generator = state.add(
      "random_password.a",
      { keepers: { at: rfc3339(ago(5)) }, result: "the generated one" },
      [clock],
    );
    state.add("postgresql_role.a", { name: "a", login: true, ...given }, [generator]);
  });
  expect(await rowsOf(dir)).toMatchObject([
    { account: "a", nextDue: rfc3339(ago(-25)), issuedNotBefore: rfc3339(ago(5)), secretInState: true },
  ]);
});

describe("formats", () => {
  test("the table", async () => {
    expect((await status(folder("a", oneUser), "--max-age", "2d")).stdout).toBe(
      [
        "Credential                    Account  Kind             Strategy  Issued      Age  Next due    In state",
        "postgresql_role.App_0123ABCD  app      postgresql_role  in place  2026-05-29  3d   2026-06-21  yes",
        "  FAILS     too old",
        "  copy      kubernetes_secret_v1.App_Secret_0123ABCD (shop/app)",
        "",
        "1 credential in 1 stack. Failed the maximum age of 2 days: too old: 1.",
        "",
      ].join("\n"),
    );
  });

  const named = (name: string, format: string) =>
    status(
      folder("a", (state) => state.user("App", ago(3), undefined, name)),
      "-f",
      format,
    ).then(({ stdout }) => stdout);

  test.each([
    ["=1+1", ",'=1+1,"],
    ["@SUM(A1)", ",'@SUM(A1),"],
    [" -2+3", ",' -2+3,"],
    ["a;=1", ',"a;=1",'],
    ['a,"b"\r\n=c', ',"a,""b""\\u000d\\u000a=c",'],
  ])("in CSV, %j is one cell of text", async (name, cell) => {
    const lines = (await named(name, "csv")).trimEnd().split("\n");
    expect(lines).toEqual([expect.stringMatching(/^stack,/), expect.stringContaining(cell)]);
  });

  const HOSTILE = 'a`|<b>[x](y)"\\\n\u001b[2J';

  test("in Markdown, a name stays within its code span and its cell", async () => {
    const [head, , row] = (await named(HOSTILE, "markdown")).split("\n").filter((line) => line.startsWith("|"));
    expect(row.split("|")).toHaveLength(head.split("|").length);
    expect(row.replace(/`[^`]*`/g, "")).not.toMatch(/[[<`]/);
  });

  test("in Prometheus text, a name stays within its label, and no series is repeated", async () => {
    const samples = (await named(HOSTILE, "prometheus")).split("\n").filter((line) => /^[^#]/.test(line));
    const label = String.raw`\w+="(?:[^"\\\n]|\\["\\])*"`;
    samples.forEach((line) =>
      expect(line).toMatch(new RegExp(`^credential_lifecycle_\\w+\\{${label}(,${label})*\\} \\d+$`)),
    );
    expect(samples).toContainEqual(expect.stringMatching(new RegExp(`_age_seconds.* ${3 * 86400}$`)));
    expect(new Set(samples.map((line) => line.replace(/ \d+$/, ""))).size).toBe(samples.length);
  });

  test("a name in wide characters keeps the columns in line", async () => {
    const [head, row] = (await named("数据库用户", "table")).split("\n");
    expect(row.indexOf("postgresql_role  ") + 5).toBe(head.indexOf("Kind"));
  });

  test("the table passes no control character on, and JSON keeps the name", async () => {
    expect(await named(HOSTILE, "table")).not.toContain("\u001b");
    expect(JSON.parse(await named(HOSTILE, "JSON")).credentials[0].account).toBe(HOSTILE);
  });
});

describe("secrets", () => {
  test("a key or a name that holds one is hidden, and rows stay apart", async () => {
    const dir = folder("a", (state) => {
      for (const password of ["pw1", 'long "secret" value']) {
        state.add("postgresql_role.a", { name: "app", login: true, password }, [], { index_key: password });
      }
      state.add("postgresql_role.b", { name: 'x-long "secret" value', login: true });
      state.add("aws_ssm_parameter.c", { name: "/c", value: "only in a holder" });
      state.add("random_password.d", { result: "generated" }, [], { index_key: "only in a holder" });
    });
    const rows = await rowsOf(dir);
    expect(JSON.stringify(rows)).not.toMatch(/pw1|long |holder|generated/);
    expect(new Set(rows.map(({ address }) => address)).size).toBe(4);
  });

  test("a setting beside a secret hides no name", async () => {
    const fill = (state: StateBuilder) => {
      state.user("App", ago(1), undefined, "production-db");
      state.add("kubernetes_secret_v1.other", { data: { stage: "production" } });
    };
    const dir = folder("a", fill, "{}", {
      login: { sensitive: true, value: ["production-db"] },
      secret_mount: { sensitive: true, value: "shop" },
    });
    expect(await rowsOf(dir)).toMatchObject([{ account: "production-db", copies: [{ name: "shop/production-db" }] }]);
  });

  test.each([
    ['{"version": 4, "resources": [{"password": "hunter2-hunter2', "printed no state of format 4"],
    ['{"version": 3, "modules": "hunter2-hunter2"}', "printed no state of format 4"],
    ['{"version": 4, "resources": [{"mode": "managed", "type": "hunter2-hunter2"}]}', "unexpected structure"],
  ])("the error for the state %s does not quote it", async (state, problem) => {
    const outcome = await status(folder("a", state));
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining(problem) });
    expect(JSON.stringify(outcome)).not.toContain("hunter2");
  });
});

describe("folders", () => {
  test("a project stands for its stacks, and each is read once", async () => {
    const [a] = ["a", "b"].map((name) => folder(`build/stacks/${name}`, oneUser));
    fs.writeFileSync(path.join(home, "cdktf.json"), '{ "output": "build" }');
    fs.symlinkSync(a, path.join(home, "link"));
    for (const given of [home, path.join(home, "build"), path.join(home, "build/stacks")]) {
      const rows = await rowsOf(given, `${a}/`, path.join(home, "link"));
      expect(rows.map(({ stack }) => stack)).toEqual(["a", "b"]);
    }
  });

  test("a bad one hides no other, and adds 1 to the exit code", async () => {
    const dirs = [folder("bad", oneUser, "{"), folder("good", oneUser)];
    const { code, stdout, stderr } = await status(...dirs, "--max-age", "2d");
    expect({ code, stderr }).toEqual({
      code: 1 + 2,
      stderr: expect.stringContaining("cdk.tf.json: is not a JSON object"),
    });
    expect(stdout).toMatch(/good: postgresql_role[^]*Incomplete: 1 stack could not be read/);
    expect((await status(...dirs, "-f", "prometheus")).stdout).toMatch(/stack_up\{.*bad"\} 0\n.*good"\} 1\n/);
  });

  test("stacks of one name are told apart by their folders", async () => {
    const { stdout } = await status(folder("test/shop", oneUser), folder("live/shop", oneUser));
    expect(stdout).toMatch(/test.shop: postgresql_role[^]*live.shop: postgresql_role/);
  });

  test("a missing program is said once", async () => {
    process.env.TERRAFORM_BINARY_NAME = path.join(home, "missing");
    const { code, stderr } = await status(folder("a", oneUser), folder("b", oneUser));
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^.*cannot run .*TERRAFORM_BINARY_NAME.*\n$/),
    });
  });

  test("an empty state is said to be so", async () => {
    expect(await status(folder("a", ""))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("the state is empty"),
    });
  });

  test.each([["--format=xml"], ["--frobnicate"], ["--allow-unknown-age"], ["--max-age"]])(
    "%s is refused",
    async (flag) => {
      expect(await status(folder("a", oneUser), flag)).toMatchObject({ code: 1, stdout: "" });
    },
  );
});
