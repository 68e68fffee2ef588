/** `credential-lifecycle rotate` and `revoke`. */
import * as fs from "fs";
import * as path from "path";
import { Fn, TerraformOutput } from "cdktf";
import { command, STRATEGIES, Team, windowIn } from "./team";
import * as lib from "../../../lib";
import { ALL_TOOLS, BOTH_TOOLS, lab, ONCE_IN_GRID, postgres, scenario, Stacks } from "../../lab";
import { lastRelease } from "../../releases/releases";
import { VerbatimResource } from "../../verbatim";

const journalOf = (file: string) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ outcome }) => outcome !== "started");

scenario(
  "rotate needs no edit and ships none, under each strategy and outside the window, and nothing repeats it",
  async (ws) => {
    const team = new Team(ws);
    const note =
      (input: string): Team["more"] =>
      (stack) =>
        new lib.RawResource(stack, "note", { type: "terraform_data", body: { input } });
    team.more = note("a");
    await team.start({ window: windowIn(2) });
    team.more = note("b");
    team.synth();
    expect(await command(ws, 1, "rotate", "inplace")).toMatch(/matches nothing.*\s+Stack\/inPlace\n/);
    expect(await command(ws, 0, "rotate", "overlap", "--dry-run")).toContain("The nightly job would accept");
    expect(await team.rotated()).toEqual([]);

    await command(ws, 0, "rotate", "Stack/inPlace", "keepPrevious");
    expect(await team.rotated()).toEqual(["inPlace", "keepPrevious"]);
    await command(ws, 0, "rotate", "Monthly");
    expect(await team.rotated()).toEqual(STRATEGIES);
    ws.advance(2);
    expect(await ws.plan()).toEqual(["update terraform_data.note"]);

    team.members.overlap.labels = { team: "shop" };
    team.synth();
    expect(await command(ws, 33, "rotate", "overlap")).toMatch(
      /Left alone: Stack\/overlap, because of kubernetes_secret_v1/,
    );
    expect(await team.rotated()).toEqual([]);
  },
  BOTH_TOOLS,
);

scenario(
  "revoke ends every login of an upgraded state, and its statements end the sessions and find a stray login",
  async (ws) => {
    const team = await new Team(ws).start({}, lastRelease());
    const first = await team.held("keepPrevious");
    await team.start({ trigger: "2" }, lastRelease());
    await team.synth().apply();
    const leaked = [first, ...(await Promise.all(STRATEGIES.map((id) => team.held(id))))];
    const session = (await postgres.connect(leaked[2])).on("error", () => undefined);
    await postgres.sql(`CREATE ROLE ${ws.id}keepprevious_0123abcd LOGIN`);
    expect(await Promise.all(leaked.map(postgres.logsIn))).not.toContain(false);

    const output = await command(ws, 0, "revoke", "Monthly", "--reason", "INC-7", "--journal", "journal.jsonl");
    expect(await Promise.all(leaked.map(postgres.logsIn))).not.toContain(true);
    expect(await team.rotated()).toEqual(STRATEGIES);
    await ws.requireEmptyPlan();
    const revocations = journalOf(ws.file("journal.jsonl")).filter(({ event }) => event === "revocation");
    expect(revocations).toMatchObject(STRATEGIES.map(() => ({ why: "INC-7", outcome: "done" })));

    const strays = await Promise.all((output.match(/SELECT rolname .*/g) ?? []).map((query) => postgres.sql(query)));
    expect(strays.flat()).toEqual([{ rolname: `${ws.id}keepprevious_0123abcd` }]);
    const [statement] = output.match(/SELECT pid, .*overlap.*/) ?? [""];
    // The server is shared, so this ends no other scenario's sessions.
    await postgres.sql(
      statement.replace(
        /WHERE (.*);/,
        `WHERE ($1) AND pid = ${(await session.query("SELECT pg_backend_pid() AS pid")).rows[0].pid}`,
      ),
      postgres.superuser(),
    );
    await expect(session.query("SELECT 1")).rejects.toThrow();

    ws.age(31);
    const previous = await team.held("keepPrevious");
    expect([await team.converge(), await postgres.logsIn(previous)]).toEqual([STRATEGIES, true]);
  },
  ALL_TOOLS,
);

scenario(
  "revoke ends the login although its Secret is broken or edited, ships no edit, and lists the copies that are left",
  async (ws) => {
    const team = await new Team(ws).start();
    const leaked = await Promise.all(STRATEGIES.map((id) => team.held(id)));
    team.members.inPlace.engine = lib.DbEngine.postgreSql({ connectionLimit: 3 });
    team.members.overlap.labels = { team: "shop" };
    team.synth();
    ws.kubernetes.fail(/\/secrets\/keepprevious/);
    const output = await command(ws, 0, "revoke", ...STRATEGIES, "--reason", "leak");
    ws.kubernetes.heal();
    expect(await Promise.all(leaked.map(postgres.logsIn))).not.toContain(true);
    expect(
      [...output.matchAll(/Stack\/(\w+): these still hold the old value: kubernetes_secret_v1/g)].map(([, id]) => id),
    ).toEqual(["overlap", "keepPrevious"]);
    expect(
      await postgres.sql("SELECT rolconnlimit FROM pg_roles WHERE rolname = current_user", await team.held("inPlace")),
    ).toEqual([{ rolconnlimit: -1 }]);

    const delivered = await team.held("inPlace");
    await team.converge();
    expect(await team.held("inPlace")).toEqual(delivered);
  },
  BOTH_TOOLS,
);

scenario(
  "revoke fails for a login that cannot be dropped, and a killed run leaves its lines in the journal",
  async (ws) => {
    const team = await new Team(ws, { App: { strategy: "overlap" } }).start();
    const leaked = await team.held("App");
    const script = `#!/bin/sh\n[ "$1" = apply ] && exec kill -9 $PPID\nexec ${lab().tools[ws.tool]} "$@"\n`;
    fs.writeFileSync(ws.file("killer"), script, { mode: 0o755 });
    const revoke = ["revoke", "App", "--reason", "leak", "--journal", "journal.jsonl"];
    Object.assign(ws.env, { TERRAFORM_BINARY_NAME: ws.file("killer"), TMPDIR: ws.dir });
    await ws.cli(...revoke, "--auto-approve");
    delete ws.env.TERRAFORM_BINARY_NAME;
    delete ws.env.TMPDIR;
    expect((await ws.cli("history", "journal.jsonl")).stdout).toMatch(/revocation +UNKNOWN/);

    await postgres.sql(`CREATE SCHEMA ${ws.id} AUTHORIZATION ${leaked.username}`, postgres.superuser());
    const output = await command(ws, 36, ...revoke);
    expect(await team.rotated()).toEqual(["App"]);
    expect(journalOf(ws.file("journal.jsonl"))).toContainEqual(
      expect.objectContaining({ event: "revocation", outcome: "failed" }),
    );
    await postgres.sql(/ALTER ROLE .*/.exec(output)![0]);
    expect(await postgres.logsIn(leaked)).toBe(false);
  },
);

scenario("revoke names the stack that still holds the old value, and apply takes the producer first", async (ws) => {
  const stacks = await Stacks.create(ws, "web", "db");
  const { web, db } = stacks.workspaces;
  const build = (trigger?: string) =>
    stacks.synth((all) => {
      const version = new lib.RotatingSecret(all.db, "Token", { trigger }).version;
      new TerraformOutput(all.web, "version", { value: version });
      new lib.RotatingSecret(all.web, "Token");
    });
  build();
  await db.run("version");
  await web.run("version");
  // The folders of a project, as cdktf lays them out.
  const project = ws.file("project");
  fs.mkdirSync(path.join(project, "stacks"), { recursive: true });
  fs.copyFileSync(ws.file("cdktf.out/manifest.json"), path.join(project, "manifest.json"));
  Object.entries(stacks.workspaces).forEach(([name, { dir }]) =>
    fs.symlinkSync(dir, path.join(project, "stacks", name)),
  );

  await command(ws, 0, "apply", "project/stacks/web", "project/stacks/db");
  const first = web.output("version");
  expect(await command(ws, 1, "rotate", "Token", "--dir", "project")).toMatch(
    /several things[^]*db\/Token[^]*web\/Token/,
  );
  const output = await command(ws, 36, "revoke", "db/Token", "--dir", "project/stacks/db", "--reason", "leak");
  expect(output).toContain("credential-lifecycle apply --rotations-only project/stacks/web");
  await command(ws, 0, "apply", "project");
  expect(web.output("version")).not.toBe(first);
});

scenario("revoke takes a key out of the copies that list every generation or hold a digest of it", async (ws) => {
  ws.synth((stack) => {
    const strategy = lib.RotationStrategy.keepPrevious({ duration: lib.Duration.days(7) });
    const token = new lib.RotatingSecret(stack, "Token", { strategy });
    token.deliverTo(lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "all", keys: { all: "all_value" } }));
    const data = { digest: Fn.sha256(token.value.unsafeUnwrap()) };
    new VerbatimResource(stack, "digest", "kubernetes_secret_v1", {
      metadata: { namespace: ws.id, name: "digest" },
      data,
    });
  });
  const all = async (): Promise<string[]> => JSON.parse((await ws.kubernetes.secret(ws.id, "all")).all);
  await ws.apply();
  await command(ws, 0, "rotate", "Token");
  const leaked = await all();
  await command(ws, 0, "revoke", "Token", "--reason", "leak");
  const live = await all();
  expect([leaked.length, live.length, leaked.includes(live[0])]).toEqual([2, 1, false]);
  await ws.requireEmptyPlan();
});

scenario(
  "a reader whose service does not answer delays a revocation only for a while",
  async (ws) => {
    const team = new Team(ws, { App: {} });
    team.more = (stack) => stack.addOverride("data.kubernetes_namespace_v1.own", { metadata: { name: ws.id } });
    await team.start();
    const leaked = await team.held("App");
    ws.kubernetes.fail(new RegExp(`^GET /api/v1/namespaces/${ws.id}(?!/)`), 1, () => new Promise(() => undefined));
    await command(ws, 0, "revoke", "App", "--reason", "leak");
    expect([await postgres.logsIn(leaked), ws.kubernetes.heal()]).toEqual([false, []]);
    await ws.converge();
    expect(await team.rotated()).toEqual(["App"]);
  },
  ONCE_IN_GRID,
);
