/** In the nightly job, one problem holds up only itself. */
import * as fs from "fs";
import { TerraformOutput } from "cdktf";
import { Construct } from "constructs";
import { command, STRATEGIES, Team, windowIn } from "./team";
import * as lib from "../../../lib";
import { BOTH_TOOLS, postgres, scenario } from "../../lab";
import { VerbatimResource } from "../../verbatim";
import { nightly, releasedNightly } from "../apply/support";

scenario(
  "an unrelated edit stops no rotation, and an edit of a raw reader stops only its credential, until the next window",
  async (ws) => {
    const team = new Team(ws);
    const more =
      (note: string, label: string): Team["more"] =>
      (stack, users) => {
        new VerbatimResource(stack, "note", "kubernetes_config_map_v1", {
          metadata: { namespace: ws.id, name: "note" },
          data: { note },
        });
        for (const id of ["inPlace", "overlap"]) {
          const metadata = {
            namespace: ws.id,
            name: `raw-${id.toLowerCase()}`,
            labels: { label: id === "inPlace" ? label : "a" },
          };
          new VerbatimResource(stack, id + "Reader", "kubernetes_secret_v1", {
            metadata,
            data: { password: users[id].password.unsafeUnwrap() },
          });
        }
        new TerraformOutput(stack, "login", { value: users.overlap.username });
      };
    team.more = more("a", "a");
    await team.start({ window: windowIn(0) });
    ws.age(31);
    team.more = more("b", "b");
    team.synth();
    expect(await releasedNightly(ws)).toBe(33);
    expect(await team.rotated()).toEqual([]);

    const output = await nightly(ws, 33);
    expect(output).toContain("kubernetes_config_map_v1.note: data would change");
    expect(output).toContain("Left alone: Stack/inPlace, because of kubernetes_secret_v1.inPlaceReader");
    expect(await team.rotated()).toEqual(["overlap", "keepPrevious"]);
    const { username, password } = await team.held("overlap");
    expect([ws.output("login"), await ws.kubernetes.secret(ws.id, "raw-overlap")]).toEqual([username, { password }]);
    expect((await ws.plan()).filter((change) => !/inPlace/.test(change))).toEqual([
      "update kubernetes_config_map_v1.note",
    ]);

    ws.advance(1);
    expect(await team.converge()).toEqual([]);
    ws.advance(6);
    await nightly(ws);
    expect(await team.rotated()).toEqual(["inPlace"]);
  },
  BOTH_TOOLS,
);

scenario(
  "a credential that stops the plan, and one whose Secret cannot be read, hold up no other",
  async (ws) => {
    const team = await new Team(ws, { Good: {}, Unread: {}, Stopped: { strategy: "keepPrevious" } }).start();

    ws.kubernetes.fail(/^GET \S*\/secrets\/unread/);
    ws.age(31);

    const unread = await nightly(ws, 1);
    ws.kubernetes.heal();
    expect(unread).toMatch(/kubernetes_secret_v1.Unread\S+ cannot be planned/);
    expect(await team.rotated()).toEqual(["Good", "Stopped"]);

    await postgres.sql(`ALTER ROLE ${(await team.held("Stopped")).username} NOLOGIN`);
    expect(await nightly(ws, 32)).toMatch(/postgresql_role.Stopped_Login\S+ has stopped the plan/);
    await postgres.sql(`ALTER ROLE ${(await team.held("Stopped")).username} LOGIN`);
    expect(await team.rotated()).toEqual(["Unread"]);
  },
  BOTH_TOOLS,
);

scenario("a rotation of nine credentials prints under 60 lines, and the journal has each", async (ws) => {
  const members = [1, 2, 3].flatMap((i) => STRATEGIES.map((strategy) => [`${strategy}${i}`, { strategy }]));
  const team = await new Team(ws, Object.fromEntries(members)).start();
  const journal = ws.file("journal.jsonl");
  ws.env.GITHUB_ACTOR = "nightly-job";
  ws.age(31);
  const output = await nightly(ws, 0, "--journal", journal);
  expect(await team.rotated()).toHaveLength(9);
  expect(output.split("\n").length).toBeLessThan(60);
  expect(output).toContain("Stack/inPlace1: update kubernetes_secret_v1 (data), update postgresql_role (password)");
  expect(output).not.toContain("terraform_data");

  const history = async (code: number) => {
    const result = await ws.cli("history", journal, ".", "-f", "json");
    expect(result.code).toBe(code);
    return JSON.parse(result.stdout).events as Record<string, string>[];
  };
  const events = await history(0);
  expect(["issue", "end"].map((kind) => events.filter(({ event }) => event === kind).length)).toEqual([9, 6]);
  expect(events[0]).toMatchObject({
    why: "schedule due",
    outcome: "done",
    who: expect.stringMatching(/^nightly-job on /),
  });
  expect(output + fs.readFileSync(journal)).not.toContain((await team.held("inPlace1")).password);

  team.members.overlap2.trigger = "by plain Terraform";
  await team.synth().apply();
  expect((await history(2)).filter(({ outcome }) => outcome !== "done")).toMatchObject([
    { credential: "Stack/overlap2", outcome: "unrecorded" },
  ]);
});

scenario("--allow-destroy takes the name of a service, and a plain apply shows the values of an edit", async (ws) => {
  const build = (services: string[], note: string) =>
    ws.synth((stack) => {
      services.forEach((id) => new lib.RotatingSecret(new Construct(stack, id), "Token"));
      new lib.RawResource(stack, "note", { type: "terraform_data", body: { input: note } });
    });
  build(["Orders", "OrdersV2"], "before");
  await ws.apply();
  build([], "after");
  await command(ws, 4, "apply", "--allow-destroy", "Stack/Orders");
  build(["OrdersV2"], "after");
  await command(ws, 4, "apply", "--allow-destroy", "Other/Orders");
  expect(await command(ws, 0, "apply", "--allow-destroy", "Stack/Orders")).toContain('"before" -> "after"');
});
