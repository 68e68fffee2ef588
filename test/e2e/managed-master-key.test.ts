/** The managed secret's KMS key through on, off and on again. */
import { accountScenario } from "./managed-master/account";
import {
  cluster,
  consume,
  createRoles,
  expectLive,
  instance,
  managedSecret,
  runPrintedCommands,
  secret,
  variable,
} from "./managed-master/fixtures";
import { ManagedMasterSecretRef } from "../../lib";
import { GRID_ONLY } from "../lab";

accountScenario(
  "a key that the second switch loses stops the next plan, with remedies that work",
  async (ws, aws) => {
    const { Arn: key, KeyId: keyId } = (await aws.call("kms", "CreateKey")).KeyMetadata;
    const names = ["instance", "aurora", "accepted", "respelled"];
    await createRoles(aws, names);
    const keyOf = async (name: string) => (await managedSecret(aws, name)).key;

    const synth = (managed: boolean, { again = false, accept = false } = {}) =>
      ws.synth((stack) => {
        const flag = variable(ws, stack, "managed", managed).booleanValue;
        const hidden = variable(ws, stack, "key", key);
        hidden.addOverride("sensitive", true);
        const knownPassword = secret(ws, stack, "password");
        const config = (masterUserSecretKmsKeyId?: string) => ({
          manageMasterUserPassword: flag,
          masterUserSecretKmsKeyId,
        });
        [
          instance(stack, "instance", config(hidden.stringValue)),
          cluster(stack, "aurora", config(keyId)),
          cluster(stack, "accepted", config(accept ? undefined : key)),
          cluster(stack, "respelled", config(again ? keyId : managed ? key : undefined)),
        ].forEach((database) => {
          const { id } = database.node;
          consume(new ManagedMasterSecretRef(stack, `${id}-master`, { database, knownPassword }), id);
        });
        const login = managed ? { manageMasterUserPassword: true } : { masterPassword: "raw-password" };
        cluster(stack, "raw", { ...login, masterUserSecretKmsKeyId: key });
      });
    /** The databases of which a run says that they lost their key. */
    const named = (output: string) =>
      names.filter((name) => output.includes(`${name}-master: the managed secret is not`));
    const lost = ["instance", "aurora", "accepted"];

    synth(true);
    expect(named(await ws.apply())).toEqual([]);
    for (const name of [...names, "raw"]) {
      expect([name, await keyOf(name)]).toEqual([name, key]);
    }
    synth(false);
    expect(named(await ws.apply())).toEqual([]);

    // The apply warns and finishes, so that consumers leave the password that no longer works.
    synth(true, { again: true });
    expect(named(await ws.apply())).toEqual(lost);
    const defaultKey = (await aws.call("kms", "DescribeKey", { KeyId: "alias/aws/secretsmanager" })).KeyMetadata.Arn;
    for (const name of [...lost, "raw"]) {
      expect([name, await keyOf(name)]).toEqual([name, defaultKey]);
    }
    for (const name of names) {
      await expectLive(aws, name, true);
    }

    const stopped = await ws.failedPlan();
    expect(named(stopped)).toEqual(lost);
    expect(await runPrintedCommands(aws, stopped, "instance")).toBe(2);
    expect(await runPrintedCommands(aws, stopped, "aurora")).toBe(2);
    synth(true, { again: true, accept: true });
    // The empty plan also shows that the raw cluster's loss goes unnoticed.
    expect(named(await ws.converge())).toEqual([]);
    for (const name of names) {
      await expectLive(aws, name, true);
      expect([name, await keyOf(name)]).toEqual([name, name === "accepted" ? defaultKey : key]);
    }
    expect(await keyOf("raw")).toBe(defaultKey);
    expect(ws.transcript).not.toContain("kn0wn");
  },
  GRID_ONLY,
);
