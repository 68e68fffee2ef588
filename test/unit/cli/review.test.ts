/** What the review makes of plans that are costly to make for real, or that the lab's programs cannot make. */
import { PlanBuilder, reading, Resource } from "./plan-builder";
import { FORMATS } from "../../../lib/cli/review/render";
import { review } from "../../../lib/cli/review/review";
import { exitCodeOf, failuresOf } from "../../../lib/cli/review/verdict";
import { Plan } from "../../../lib/model/plan/format";

const NOW = Date.parse("2026-06-01T00:00:00Z");
const SECRET = "The-old-secret-of-24-bytes";

function reviewed(plan: PlanBuilder, more: object = {}) {
  const report = review({ ...plan.build(), ...more } as unknown as Plan, NOW);
  const failures = failuresOf(report, {});
  return {
    ...report,
    code: exitCodeOf(failures),
    actions: report.credentials.map(({ action }) => action),
    consumers: report.credentials.flatMap(({ consumers }) => consumers.map((c) => `${c.status} ${c.address}`)),
    printed: [...FORMATS.values()].map((render) => render(report, failures)).join(),
  };
}

const update = (before: object, after: object, more: Resource = {}): Resource => ({
  actions: ["update"],
  before: { ...before },
  after: { ...before, ...after },
  ...more,
});

describe("a secret that is only sent again", () => {
  const expired = {
    actions: ["create"],
    after: { rotation_days: 1 },
    drifted: { rotation_rfc3339: "2026-05-01T00:00:00Z" },
  };
  const sent = (address: string, argument: string, source: object, unknown = true) =>
    new PlanBuilder()
      .add("time_rotating.c", expired)
      .add("random_password.p", { before: { result: SECRET } })
      .add(address, {
        actions: ["update"],
        before: { [`${argument}_version`]: 1 },
        after: unknown ? {} : { [`${argument}_version`]: 2 },
        unknown: { [`${argument}_version`]: unknown },
        expressions: { [argument]: source, [`${argument}_version`]: reading("time_rotating.c.unix") },
        dependsOn: ["time_rotating.c", ...(JSON.stringify(source).includes("var.") ? [] : ["random_password.p"])],
      });

  test.each([
    ["aws_db_instance.d", "password_wo", "random_password.p.result"],
    ["aws_db_instance.d", "password_wo", "local.password"],
    ["aws_db_instance.d", "password_wo", "var.password"],
    ["aws_ssm_parameter.d", "value_wo", "random_password.p.result"],
  ])("to %s.%s from %s leaves its schedule overdue", (address, argument, source) => {
    expect(reviewed(sent(address, argument, reading(source)))).toMatchObject({ code: 8, actions: [] });
  });

  test("is not one from an ephemeral generator, or a variable whose version a person raises", () => {
    const ephemeral = sent("aws_db_instance.d", "password_wo", reading("ephemeral.random_password.e.result"));
    expect(reviewed(ephemeral)).toMatchObject({ code: 0, actions: ["rotated"] });
    expect(reviewed(sent("aws_db_instance.d", "password_wo", reading("var.password"), false)).actions).toEqual([
      "rotated",
    ]);
  });
});

test.each<[string, (text: string) => string]>([
  ["hex", (text) => Buffer.from(text).toString("hex")],
  ["base64 for URLs", (text) => `https://a.test/?t=x${Buffer.from(`>>>?${text}`).toString("base64url")}&b=1`],
  ["base64 in lines", (text) => `key: |\n  ${Buffer.from(text).toString("base64").replace(/.{8}/g, "$&\n  ")}`],
  [
    "base64 that is escaped for a URL",
    (text) => `t=${encodeURIComponent(Buffer.from(`???${text}`).toString("base64"))}`,
  ],
  ["XML", (text) => `<a>${text.replace("&", "&amp;").replace("<", "&lt;")}</a>`],
])("an old secret is found in %s", (_, encode) => {
  const old = "an&old<secret?>>of-some-length";
  const plan = new PlanBuilder().add("aws_iam_access_key.k", { actions: ["delete"], before: { secret: old } });
  expect(reviewed(plan.add("a_b.c", { before: { v: encode(old) } })).consumers).toEqual(["stale a_b.c"]);
});

test("a description of a later format is an error, and a marker's name alone means nothing", () => {
  expect(() => reviewed(new PlanBuilder().describe({ format: 2 as 1 }))).toThrow("upgrade the command");

  const own = "terraform_data.X_Trigger_0123ABCD";
  const before = { triggers_replace: { manual: "1" } };
  const plan = new PlanBuilder()
    .add(own, {
      actions: ["delete", "create"],
      before,
      after: { triggers_replace: { manual: "2" } },
      replacePaths: [["triggers_replace"]],
    })
    .add("aws_iam_access_key.k", {
      actions: ["delete", "create"],
      before: { secret: SECRET },
      reason: "replace_by_triggers",
      dependsOn: [own],
    });
  expect(reviewed(plan).credentials[0].reasons).toEqual([{ cause: "triggers_replace changed", address: own }]);
});

test("a cause keeps its apostrophe", () => {
  const marker = "terraform_data.Tls_Rotation_Started_0123ABCD";
  const [before, after] = ["1", "2"].map((on_ca) => ({ triggers_replace: { on_ca } }));
  const plan = new PlanBuilder()
    .add(marker, { actions: ["delete", "create"], before, after, replacePaths: [["triggers_replace"]] })
    .add("tls_private_key.k", {
      actions: ["delete", "create"],
      before: { private_key_pem: SECRET },
      reason: "replace_by_triggers",
      dependsOn: [marker],
    })
    .describe({
      markers: [{ role: "rotation", causes: { on_ca: "the CA's certificate changed" }, addresses: [marker] }],
    });
  expect(reviewed(plan).printed.match(/the CA.s/g)).toEqual(Array(3).fill("the CA's"));
});

describe("a key", () => {
  const key = (resource: Resource) => new PlanBuilder().add("aws_iam_access_key.k", resource);
  const status = (before: string, after: string) => key(update({ secret: SECRET, status: before }, { status: after }));
  const replaced = (...actions: string[]) =>
    key({ actions, before: { secret: SECRET }, after: {}, unknown: { secret: true }, reason: "replace_by_triggers" });

  test("that is switched off fails, and so does a consumer that still holds it", () => {
    expect(reviewed(status("Active", "Inactive"))).toMatchObject({ code: 4, actions: ["disabled"] });
    expect(reviewed(status("Active", "Inactive").add("a_b.c", { before: { v: SECRET } })).code).toBe(6);
    expect(reviewed(status("Inactive", "Active"))).toMatchObject({ code: 0, actions: [] });
  });

  test("that is replaced only because its marker is new fails, as on OpenTofu 1.12", () => {
    const marker = { actions: ["create"], after: { triggers_replace: { rotation: "1" } } };
    const plan = replaced("delete", "create").add("terraform_data.trigger", marker);
    expect(reviewed(plan)).toMatchObject({ code: 4, actions: ["replaced"] });
  });

  test("that is destroyed before its successor exists passes, and says that logins fail", () => {
    expect(reviewed(replaced("delete", "create"))).toMatchObject({ code: 0, credentials: [{ loginsFail: true }] });
    expect(reviewed(replaced("create", "delete"))).toMatchObject({ code: 0, credentials: [{ loginsFail: false }] });
  });

  test.each(["create,forget", "forget,create"])("that is replaced by %s stays valid", (actions) => {
    const plan = replaced(...actions.split(",")).add("a_b.c", { before: { v: SECRET } });
    expect(reviewed(plan)).toMatchObject({ code: 0, actions: ["forgotten"], consumers: [] });
  });

  test("whose change is deferred gets a note", () => {
    const deferred_changes = ["aws_iam_access_key", "a_b"].map((type) => ({ resource_change: { type } }));
    expect(reviewed(new PlanBuilder(), { deferred_changes })).toMatchObject({
      code: 0,
      notes: [expect.stringContaining("defers: 2; to a credential, a copy or a schedule: 1.")],
    });
  });
});

describe("an ephemeral password", () => {
  const GENERATOR = "ephemeral.random_password.p";
  const STORE = "aws_secretsmanager_secret_version.s";
  const before = { secret_string_wo_version: 1 };
  const store = (resource: Resource, source = `${GENERATOR}.result`) =>
    new PlanBuilder().add(STORE, {
      before,
      dependsOn: [GENERATOR],
      expressions: { secret_string_wo: reading(source) },
      ...resource,
    });
  const raised = { actions: ["delete", "create"], after: { secret_string_wo_version: 2 } };
  const reader = (version: number): Resource => ({
    ...update({ password_wo_version: "1" }, { password_wo_version: `${version}` }),
    expressions: { password_wo: reading("ephemeral.aws_secretsmanager_secret_version.v.secret_string") },
    dependsOn: [GENERATOR, STORE, "ephemeral.aws_secretsmanager_secret_version.v"],
  });

  test.each([`${GENERATOR}.result`, "local.document", "var.password"])(
    "that a store takes from %s rotates with its version",
    (from) => {
      const dependsOn = from.startsWith("var.") ? [] : [GENERATOR];
      expect(reviewed(store({ ...raised, dependsOn }, from))).toMatchObject({ code: 0, actions: ["rotated"] });
    },
  );

  test("is lost with its store", () => {
    expect(reviewed(store({ actions: ["delete"] }))).toMatchObject({ code: 4, actions: ["destroyed"] });
    const tainted = { actions: ["delete", "create"], reason: "replace_because_tainted" };
    expect(reviewed(store(tainted))).toMatchObject({ code: 4, actions: ["replaced"] });
  });

  test("shares the row of the account that reads it back, unless that is left behind", () => {
    const rows = reviewed(store(raised).add("postgresql_role.r", reader(2))).credentials;
    expect(rows).toMatchObject([{ address: "postgresql_role.r", action: "rotated" }]);
    expect(reviewed(store(raised).add("postgresql_role.r", reader(1))).consumers).toEqual(["stale postgresql_role.r"]);
  });

  test("is followed through the arguments of an ephemeral resource, which OpenTofu shows", () => {
    const plan = store(raised).add("postgresql_role.r", { ...reader(1), dependsOn: [] });
    const { root_module } = plan.build().configuration as { root_module: { resources: object[] } };
    const expressions = { version_id: reading(`${STORE}.version_id`) };
    root_module.resources.push({ address: "ephemeral.aws_secretsmanager_secret_version.v", expressions });
    expect(reviewed(plan, { configuration: { root_module } }).consumers).toEqual(["stale postgresql_role.r"]);
  });

  test("that is read from another service makes no credential of its holder", () => {
    const source = "ephemeral.vault_kv_secret_v2.v";
    expect(reviewed(store({ ...raised, dependsOn: [source] }, `${source}.data`)).actions).toEqual([]);
  });
});

describe("a copy", () => {
  const rotating = () =>
    new PlanBuilder().add(
      "postgresql_role.r",
      update({ password: SECRET }, { password: "", password_wo_version: "1" }),
    );

  test("that becomes write-only follows, although its old data is planned as unchanged", () => {
    const secret = (after: object) => rotating().add("kubernetes_secret_v1.s", update({ data: { p: SECRET } }, after));
    expect(reviewed(secret({ data_wo_revision: 1 })).consumers).toEqual(["follows kubernetes_secret_v1.s"]);
    expect(reviewed(secret({ type: "Opaque" })).consumers).toEqual(["stale kubernetes_secret_v1.s"]);
  });

  test("whose version is planned as unchanged leaves the reader of that behind", () => {
    const plan = (after: object) =>
      new PlanBuilder()
        .add("aws_ssm_parameter.p", update({ value_wo_version: 1, version: 1 }, after))
        .add("a_b.c", { before: { v: 1 }, expressions: { v: reading("aws_ssm_parameter.p.version") } });
    expect(reviewed(plan({ value_wo_version: 2 }))).toMatchObject({ code: 2, consumers: ["stale a_b.c"] });
    expect(reviewed(plan({ tags: { a: "b" } })).code).toBe(0);
  });

  test("of a generated hash is stale if it is not renewed", () => {
    const password = { actions: ["delete", "create"], before: { result: SECRET }, replacePaths: [["keepers"]] };
    const plan = new PlanBuilder()
      .add("random_password.p", { ...password, after: {}, unknown: { result: true } })
      .add("a_b.c", { before: { v: "$2a$" }, expressions: { v: reading("random_password.p.bcrypt_hash") } });
    expect(reviewed(plan).consumers).toEqual(["stale a_b.c"]);
  });

  test("of a password that another account still has is stale only if it depends on the one that changes", () => {
    const plan = (dependsOn: string[]) =>
      rotating()
        .add("postgresql_role.other", { before: { password: SECRET } })
        .add("kubernetes_secret_v1.s", { before: { data: { p: SECRET } }, dependsOn });
    expect([reviewed(plan([])).code, reviewed(plan(["postgresql_role.r"])).code]).toEqual([0, 2]);
  });

  test("that a marker keeps from a local is in doubt", () => {
    const marker = {
      before: { input: "$2a$" },
      sensitive: { input: true },
      expressions: { input: reading("local.hash") },
    };
    const plan = rotating().add("terraform_data.h", { ...marker, dependsOn: ["postgresql_role.r"] });
    expect(reviewed(plan).consumers).toEqual(["unknown terraform_data.h"]);
  });

  test("that is deleted is a row and passes, and another resource is none", () => {
    const plan = new PlanBuilder()
      .add("postgresql_role.r", { before: { password: SECRET } })
      .add("any_file.copy", { actions: ["delete"], before: { content: `password=${SECRET}` } })
      .add("kubernetes_secret_v1.other", { actions: ["delete"], before: { data: { a: "b" } } });
    expect(reviewed(plan)).toMatchObject({ code: 0, deliveries: [{ address: "any_file.copy", action: "deleted" }] });
  });
});

describe("a schedule", () => {
  const clock = (resource: Resource) => new PlanBuilder().add("time_rotating.c", resource);
  const running = { rfc3339: "2026-04-01T00:00:00Z", rotation_days: 90, rotation_rfc3339: "2026-06-30T00:00:00Z" };
  const shorter = { rotation_days: 30, rotation_rfc3339: "2026-05-01T00:00:00Z" };

  test("whose new period is over passes, unless its start is written out", () => {
    const plan = clock(update(running, shorter));
    expect(reviewed(plan).code).toBe(0);
    expect(reviewed(plan).printed).toContain("the next plan rotates");
    const expressions = { rfc3339: { constant_value: running.rfc3339 } };
    expect(reviewed(clock(update(running, shorter, { expressions }))).code).toBe(8);
  });

  test("of this library that only another stack follows is due", () => {
    const epoch = "terraform_data.S_Epoch_0123ABCD";
    const plan = (actions: string[]) =>
      clock({ actions: ["create"], after: { rotation_days: 30 }, drifted: shorter })
        .add(epoch, { actions, before: {}, dependsOn: ["time_rotating.c"] })
        .describe({ markers: [{ role: "schedule", addresses: [epoch] }] });
    expect([reviewed(plan(["create", "delete"])).code, reviewed(plan(["no-op"])).code]).toEqual([0, 8]);
  });
});

describe("a construct", () => {
  const [KEY, GATE, TRIGGER, RECEIPT] = [
    "aws_iam_access_key.Ci_0123ABCD",
    ...["Applied", "Replace_Trigger", "Replace_Receipt"].map((id) => `terraform_data.Ci_Rotation_${id}_0123ABCD`),
  ];
  const plan = (resource: Resource, { recorded = "new", path = "shop/Ci", gate = ["delete", "create"] } = {}) =>
    new PlanBuilder()
      .add(KEY, {
        actions: ["delete", "create"],
        reason: "replace_by_request",
        before: { secret: SECRET, user: "deployer" },
        after: {},
        ...resource,
      })
      .add(GATE, { actions: gate, before: {}, expressions: { triggers_replace: reading(`${KEY}.id`) } })
      .add(TRIGGER, { before: { id: "new", triggers_replace: { rotation: "2" } } })
      .add(RECEIPT, { before: { input: recorded }, expressions: { input: reading(`${TRIGGER}.id`, `${KEY}.id`) } })
      .describe({
        markers: [
          { role: "gate", addresses: [GATE] },
          { role: "trigger", addresses: [TRIGGER] },
          { role: "receipt", addresses: [RECEIPT] },
        ],
        credentials: [{ path, resource: KEY, gate: GATE, strategy: "inPlace", deliveries: [] }],
      });

  test("is replaced by -replace, unless that makes up for a lost rotation", () => {
    expect(reviewed(plan({}))).toMatchObject({ code: 4, actions: ["replaced"] });
    expect(reviewed(plan({}, { recorded: "old" }))).toMatchObject({ code: 0, actions: ["rotated"] });
  });

  test("is replaced by a taint, unless a failed run left it and no consumer has it", () => {
    const tainted = { reason: "replace_because_tainted" };
    expect([reviewed(plan(tainted)).code, reviewed(plan(tainted, { gate: ["create"] })).code]).toEqual([4, 0]);
  });

  test("shows its path and its account as text", () => {
    const { credentials, printed } = reviewed(plan({ after: { user: "a|`\u001b[2J" } }, { path: "shop/<Ci>\n" }));
    expect(credentials).toMatchObject([{ construct: "shop/<Ci>\n", account: "a|`\u001b[2J" }]);
    expect(printed).toContain("  construct    shop/<Ci>\\u000a\n  account      a|`\\u001b[2J\n");
    expect(printed).toContain("| `shop/\\u003cCi>\\u000a`<br>`a\\u007c\\u0060\\u001b[2J`<br>");
  });

  test.each([
    ["is sensitive", { sensitive: { user: true } }, "deployer"],
    ["holds the secret", { after: { user: `x${SECRET}` } }, SECRET],
    ["is a short secret", { before: { user: "hunter2", secret: "hunter2" } }, "hunter2"],
  ])("hides a name that %s", (_, resource, name) => {
    const { credentials, printed } = reviewed(plan(resource));
    expect([credentials.length, printed.includes(name)]).toEqual([1, false]);
  });
});
