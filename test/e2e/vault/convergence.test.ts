/** Vault as a delivery, a store and a source, on the real provider, a real Vault server and PostgreSQL. */
import * as fs from "fs";
import { TerraformOutput } from "cdktf";
import { unzipSync } from "fflate";
import { CredentialSource, DbEngine, Delivery, PasswordStore, RotatingDbUser, StoredCredential } from "../../../lib";
import { lab, postgres, scenario, Stacks, Workspace } from "../../lab";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { keep, overlap } from "../generated/support";
import { reviewOf, row } from "../plan-review";

const vault = Vault.forThisFile();

const STRATEGIES = { place: undefined, overlap, keep: keep() };
const USERS = Object.entries(STRATEGIES).flatMap(([name, strategy]) => [
  { id: `plain${name}`, strategy, stored: false },
  { id: `stored${name}`, strategy, stored: true },
]);

/** Applies a saved plan, requires the next to be empty, and returns all that Terraform saved or printed. */
async function applied(ws: Workspace): Promise<string> {
  await ws.plan();
  const plan = Object.values(unzipSync(fs.readFileSync(ws.file("saved.plan")))).map((file) => Buffer.from(file));
  await ws.apply("saved.plan");
  await ws.requireEmptyPlan();
  return [...plan, fs.readFileSync(ws.file("terraform.tfstate")), ws.transcript].join();
}

scenario(
  "under each strategy, Vault and another stack hold the live login, and a store keeps it out of state",
  async (ws) => {
    const stacks = await Stacks.create(ws, "producer", "consumer");
    const { consumer } = stacks.workspaces;
    let readerToken = "none yet";
    const synth = (trigger: string) =>
      stacks.synth(({ producer, consumer: reading }) => {
        vault.provider(producer);
        // The consumer's Terraform has only the granted policies.
        vault.provider(reading, readerToken);
        for (const { id, strategy, stored } of USERS) {
          const secret = Delivery.vaultKv({ mount, path: `${ws.id}/${id}` });
          new RotatingDbUser(producer, id, {
            engine: DbEngine.postgreSql(),
            username: `${ws.id}${id}`,
            endpoint: { host: "127.0.0.1", port: lab().postgres.port },
            trigger,
            strategy,
            passwordStore: stored ? PasswordStore.vault({ mount, path: `${ws.id}/store/${id}` }) : undefined,
          }).deliverTo(secret);
          if (strategy === undefined) {
            new TerraformOutput(producer, `${id}policy`, { value: secret.grantRead().getStringAttribute("name") });
            new StoredCredential(reading, id, {
              source: CredentialSource.vaultKv({ mount: secret.mount, path: secret.path }),
              fields: ["username", "password", "port"],
              writeOnly: stored,
            }).deliverTo(Delivery.kubernetesSecret({ namespace: consumer.id, name: id }));
          }
        }
      });

    async function round(trigger: string) {
      synth(trigger);
      const saved = await applied(ws);
      readerToken = await vault.tokenWith(ws.output("plainplacepolicy"), ws.output("storedplacepolicy"));
      synth(trigger);
      const savedByConsumer = await applied(consumer);
      const logins = await Promise.all(USERS.map(({ id }) => vault.secret(`${ws.id}/${id}`)));
      for (const [i, { id, strategy, stored }] of USERS.entries()) {
        const { username, password, port } = logins[i];
        expect([id, await postgres.logsIn(logins[i]), saved.includes(password)]).toEqual([id, true, !stored]);
        if (strategy === undefined) {
          expect(await ws.kubernetes.secret(consumer.id, id)).toEqual({ username, password, port: `${port}` });
          expect([id, savedByConsumer.includes(password)]).toEqual([id, !stored]);
        }
      }
      return logins;
    }

    const first = await round("1");
    expect(stacks.dependencies.consumer).toEqual(["producer"]);
    synth("2");
    const review = await reviewOf(ws);
    const copy = expect.stringMatching(/^follows vault_kv_secret_v2\.plainplace_/);
    expect(row(review, "postgresql_role.plainplace")).toEqual(["rotated", "trigger changed", copy]);
    expect(review.exitCode).toBe(0);
    const second = await round("2");
    expect(await Promise.all(first.map(postgres.logsIn))).toEqual(USERS.map(({ id }) => id.endsWith("keep")));
    expect(await vault.secret(`${ws.id}/store/storedplace`)).toEqual({
      username: second[1].username,
      password: second[1].password,
    });
    expect(await vault.liveBelow(`${ws.id}/store/storedoverlap`)).toHaveLength(1);
    expect(await vault.liveBelow(`${ws.id}/store/storedkeep`)).toHaveLength(2);
    await expect(vault.secret(`${ws.id}/plainkeep`, readerToken)).rejects.toThrow("answered 403");
    await expect(vault.secret(`${ws.id}/store/storedplace`, readerToken)).rejects.toThrow("answered 403");
  },
);
