/** The steps of the guides on adopting a raw role and on restoring state. */
import * as fs from "fs";
import { TerraformVariable } from "cdktf";
import { command, STRATEGIES, Team } from "./team";
import * as lib from "../../../lib";
import { postgres, scenario } from "../../lab";
import { VerbatimResource } from "../../verbatim";
import { secret, user } from "../defaults/support";

scenario("a raw role moves in with its password and Secret, and rotates by command", async (ws) => {
  ws.synth((stack) => {
    const password = new VerbatimResource(stack, "pw", "random_password", { length: 20 }).getStringAttribute("result");
    new VerbatimResource(stack, "app", "postgresql_role", { name: ws.id, login: true, password });
    const metadata = { namespace: ws.id, name: "db" };
    new VerbatimResource(stack, "db", "kubernetes_secret_v1", { metadata, data: { username: ws.id, password } });
  });
  await ws.apply();
  const first = await secret(ws);
  ws.env.TF_VAR_live_password = first.password;
  ws.synth((stack) => {
    const live = new TerraformVariable(stack, "live_password", { type: "string", sensitive: true });
    const adopt = { address: "postgresql_role.app", currentPassword: lib.SecretValue.fromToken(live.stringValue) };
    new lib.RotatingDbUser(stack, "App", { engine: lib.DbEngine.postgreSql(), username: ws.id, adopt }).deliverTo(
      lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", adopt: { address: "kubernetes_secret_v1.db" } }),
    );
  });
  const output = await command(ws, 0, "apply");
  expect([/^adopted /m.test(output), /^forgotten /m.test(output), await secret(ws)]).toEqual([true, true, first]);
  expect(output).not.toContain(first.password);

  await command(ws, 0, "rotate", "App");
  const second = await secret(ws);
  await user(ws, lib).converge();
  expect([await secret(ws), await postgres.logsIn(first), await postgres.logsIn(second)]).toEqual([
    second,
    false,
    true,
  ]);
});

scenario(
  "after a restored backup, revoke and apply leave working logins, and the query finds the others",
  async (ws) => {
    const team = await new Team(ws).start();
    const backup = fs.readFileSync(ws.file("terraform.tfstate"));
    await command(ws, 0, "rotate", "Monthly");
    await team.rotated();
    const unknown = await Promise.all(["overlap", "keepPrevious"].map(async (id) => (await team.held(id)).username));
    fs.writeFileSync(ws.file("terraform.tfstate"), backup);

    const { output } = await ws.cli(
      "revoke",
      "Monthly",
      "--reason",
      "state restored",
      "--allow-edits",
      "--auto-approve",
    );

    await command(ws, 0, "apply");
    expect(await team.rotated()).toEqual(STRATEGIES);
    const found = await Promise.all((output.match(/SELECT rolname .*/g) ?? []).map((query) => postgres.sql(query)));
    expect(found.flat().map(({ rolname }) => rolname)).toEqual(unknown);
  },
);
