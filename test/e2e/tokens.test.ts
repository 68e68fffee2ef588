/** Props that are variables: each gives the right value, or stops the plan before anything changes. */
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { TerraformStack, TerraformVariable, Token } from "cdktf";
import * as lib from "../../lib";
import { ALL_TOOLS, control, postgres, scenario, Workspace } from "../lab";
import { firstRelease, Library } from "../releases/releases";

const variables = (stack: TerraformStack) => {
  let count = 0;
  return (value: unknown) => new TerraformVariable(stack, `v${count++}`, { default: value });
};

function everyProp(ws: Workspace, library: Library) {
  const { DbEngine, Delivery, Duration, RotatingDbUser, RotationSchedule, RotationStrategy, Workload } = library;
  ws.synth((stack) => {
    const v = variables(stack);
    const [text, number] = [(value: string) => v(value).stringValue, (value: number) => v(value).numberValue];
    const map = (value: object) => Token.asStringMap(v(value).value);
    const engine = DbEngine.postgreSql({
      roles: v(["pg_monitor"]).listValue,
      searchPath: v(["shop"]).listValue,
      connectionLimit: number(9),
      createDatabase: v(true).value,
      statementTimeout: Duration.seconds(number(2)),
      passwordRules: { length: number(12), specialCharacters: text("/"), minSpecial: number(2) },
    });
    new RotatingDbUser(stack, "App", {
      engine,
      username: text(ws.id),
      schedule: new RotationSchedule(stack, "Schedule", { every: Duration.days(number(9)), trigger: text("a") }),
      trigger: text("b"),
      strategy: RotationStrategy.overlap({ grace: Duration.seconds(number(0)) }),
      endpoint: { host: text("db"), port: number(6432), scheme: text("postgres") },
      database: text("a b"),
      uriParameters: map({ sslmode: "require", options: "-c a=b&c" }),
    }).deliverTo(
      Delivery.kubernetesSecret({
        namespace: text(ws.id),
        name: text("db"),
        type: text("Opaque"),
        labels: map({ team: "shop" }),
        annotations: v({ note: "yes" }).value,
        extra: { literal: text("{{password}}") },
        templates: { filled: text("{{{{ {a} {{ username }}:{{password|URL}}\n"), other: text("{{{{ .Values }}") },
        restart: [Workload.deployment(text("api"))],
      }),
    );
  });
}

scenario(
  "a user and its Secret take a variable in every prop",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    everyProp(ws, firstRelease());
    await ws.apply();
    const garbled = await ws.kubernetes.secret(ws.id, "db");
    expect([garbled.uri, garbled.filled]).toEqual([
      expect.not.stringContaining("sslmode"),
      expect.stringContaining("{{password"),
    ]);

    everyProp(ws, lib);
    await ws.converge();
    const copy = await ws.kubernetes.secret(ws.id, "db");
    const login = `${copy.username}:${encodeURIComponent(copy.password)}`;
    expect(copy).toMatchObject({
      password: expect.stringMatching(/^(?=.*\/.*\/).{12}$/),
      uri: `postgres://${login}@db:6432/a%20b?options=-c%20a%3Db%26c&sslmode=require`,
      literal: "{{password}}",
      filled: `{{ {a} ${login}\n`,
      other: "{{{{ .Values }}",
    });
    const { metadata } = await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets/db`);
    expect(metadata).toMatchObject({ labels: { team: "shop" }, annotations: { note: "yes" } });
    const query = `SELECT current_setting('search_path') AS path, current_setting('statement_timeout') AS timeout,
      pg_has_role('pg_monitor', 'member') AS member, rolcreatedb FROM pg_roles WHERE rolname = current_user`;
    expect(await postgres.sql(query, copy)).toEqual([{ path: "shop", timeout: "2s", member: true, rolcreatedb: true }]);
    expect(ws.transcript).not.toContain(copy.password);
  },
  ALL_TOOLS,
);

scenario(
  "a variable that cannot work stops the plan, and is not printed",
  async (ws) => {
    ws.synth((stack) => {
      const v = (name: string) => new TerraformVariable(stack, name, { default: "fine" }).stringValue;
      const strategy = lib.RotationStrategy.overlap({ grace: lib.Duration.seconds(0) });
      const engine = lib.DbEngine.postgreSql({ searchPath: [v("schema")] });
      new lib.RotatingDbUser(stack, "Plain", { engine, username: v("plain") }).deliverTo(
        lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", extra: { big: v("big").repeat(16) } }),
      );
      new lib.RotatingDbUser(stack, "Overlap", { engine: lib.DbEngine.postgreSql(), username: v("overlap"), strategy });
    });
    const stops = async (values: Record<string, string>) => {
      const { ok, output } = await ws.run(
        "plan",
        ...Object.entries(values).map(([name, value]) => `-var=${name}=${value}`),
      );
      const found = [...output.matchAll(/Stack\/(\S+: \S+:)/g)].map((match) => match[1]).sort();
      expect([ok, ok || !output.includes("QQQ")]).toEqual([found.length === 0, true]);
      return found;
    };
    expect(await stops({ plain: `${"é".repeat(31)}x`, overlap: "x".repeat(63), big: "Q".repeat(65536) })).toEqual([]);
    expect(await stops({ plain: "é".repeat(32), overlap: "é".repeat(28) })).toEqual([
      "Overlap: username:",
      "Plain: username:",
    ]);
    expect(await stops({ schema: "a\\b", overlap: "a\\b" })).toEqual([
      "Overlap: username:",
      "Plain: engine.searchPath:",
    ]);
    expect(await stops({ big: "Q".repeat(65537) })).toEqual([expect.stringMatching(/^Plain\/Secret\S+ extra:/)]);
  },
  ALL_TOOLS,
);

control("the provider cannot read back a role whose settings or memberships have a backslash", async (ws) => {
  const name = `${ws.id}\\x`;
  await postgres.sql(`CREATE ROLE "${name}"`);
  ws.synth((stack) => {
    new Role(stack, "path", { name: `${ws.id}_path`, searchPath: [name] });
    new Role(stack, "member", { name: `${ws.id}_member`, roles: [name] });
  });
  expect((await ws.failedApply()).match(/Error: error reading ROLE/g)).toHaveLength(2);
});
