/** The public guards on resources that the library has no construct for. */
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { Password, PasswordConfig } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformVariable } from "cdktf";
import { BlankedSecret, IntersightProvider, OnChange, StableArgument } from "../../lib";
import { managedObject } from "../../lib/providers/intersight/private/objects";
import { ALL_TOOLS, postgres, remedies, scenario } from "../lab";
import { VerbatimResource } from "../verbatim";

scenario(
  "StableArgument keeps a real random_password when defaults are written out, and replaces it on a real change",
  async (ws) => {
    const SPECIAL = "!@#$%&*()-_=+[]{}<>:?";
    const build = (config: Partial<PasswordConfig>, guarded = true) =>
      ws.synth((stack) => {
        const raw = new Password(stack, "raw", { length: 20, ...config });
        const resource = new Password(stack, "guarded", { length: 20, ...config });
        if (guarded) {
          new StableArgument(stack, "Keepers", { resource, path: "keepers", defaults: { tier: "standard" } });
          new StableArgument(stack, "Special", { resource, path: "override_special", defaultValue: SPECIAL });
        }
        new TerraformOutput(stack, "results", { value: [raw.result, resource.result], sensitive: true });
      });
    /** Applies, and tells whether the raw and the guarded password changed. */
    const changed = async (config: Partial<PasswordConfig>) => {
      const before: string[] = ws.output("results");
      build(config);
      await ws.converge();
      return before.map((result, i) => result !== ws.output("results")[i]);
    };
    build({}, false);
    await ws.apply();
    expect(await changed({ keepers: { tier: "standard" }, overrideSpecial: SPECIAL })).toEqual([true, false]);
    expect(await changed({ overrideSpecial: "_" })).toEqual([true, true]);
    expect(await changed({ overrideSpecial: "_", keepers: { tier: "gold" } })).toEqual([true, true]);
  },
  ALL_TOOLS,
);

scenario("BlankedSecret never swallows the new password of a real PostgreSQL role", async (ws) => {
  const [raw, guarded] = [`${ws.id}_raw`, `${ws.id}_guarded`];
  const build = (password: string) => {
    ws.env.TF_VAR_password = password;
    ws.synth((stack) => {
      const config = {
        login: true,
        password: new TerraformVariable(stack, "password", { type: "string" }).stringValue,
      };
      new Role(stack, "raw", { ...config, name: raw, lifecycle: { ignoreChanges: ["password"] } });
      const resource = new Role(stack, "guarded", { ...config, name: guarded, skipReassignOwned: true });
      new BlankedSecret(stack, "Guard", { resource, paths: ["password"] });
    });
  };
  build("Secret-one");
  await ws.converge();
  build("Secret-two");
  const stop = await ws.failedApply();
  expect(await postgres.logsIn({ username: guarded, password: "Secret-one" })).toBe(true);
  await ws.converge(...remedies(stop));
  expect(await postgres.logsIn({ username: guarded, password: "Secret-two" })).toBe(true);
  expect(await postgres.logsIn({ username: raw, password: "Secret-two" })).toBe(false);
  expect(ws.transcript).not.toContain("Secret-");
});

scenario("BlankedSecret cures mutual_chap, which the latest Intersight provider still misreads", async (ws) => {
  const service = ws.standIn("intersight");
  const build = (password: string, { guarded = true, initiator = "host" } = {}) =>
    ws.synth((stack) => {
      new IntersightProvider(stack, "intersight", { version: "1.0.77" });
      const resource = new VerbatimResource(stack, "boot", "intersight_vnic_iscsi_boot_policy", {
        name: "boot",
        chap: managedObject({ user_id: initiator, password: "chap-password", is_password_set: null }),
        mutual_chap: managedObject({ user_id: "target", password, is_password_set: null }),
      });
      if (guarded) {
        new BlankedSecret(stack, "Guard", { resource, paths: ["mutual_chap[0].password"], onChange: OnChange.REPLACE });
      }
    });
  build("mutual-first", { guarded: false });
  await ws.apply();
  expect(await ws.plan()).toEqual(["update intersight_vnic_iscsi_boot_policy.boot"]);

  build("mutual-first", { initiator: "other" });
  await ws.converge();
  expect(service.read().policies).toMatchObject([
    { chap: { user_id: "other" }, mutual_chap: { password: "mutual-first" } },
  ]);
  build("mutual-second");
  await ws.converge();
  expect(service.read().policies).toMatchObject([{ mutual_chap: { password: "mutual-second" } }]);
  expect(service.writes()).toEqual(["create boot", "update boot", "delete boot", "create boot"]);
});
