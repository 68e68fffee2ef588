/** The defaults of keys, stores and copies in cloud services, on their real providers; and MySQL's, on the stand-in. */
import { X509Certificate } from "crypto";
import { EcsService } from "@cdktf/provider-aws/lib/ecs-service";
import { applies, mended, printed, secret, strategyOf } from "./support";
import * as lib from "../../../lib";
import { BOTH_TOOLS, Workspace } from "../../lab";
import { googleProvider } from "../../lab/fakes/google";
import { GoogleIam } from "../../lab/fakes/google-iam";
import { GoogleSecrets } from "../../lab/fakes/google-secrets";
import { MySql, mySqlProvider } from "../../lab/mysql";
import { Library } from "../../releases/releases";
import { apply } from "../apply/support";

const copy = (ws: Workspace, { Delivery }: Library) => Delivery.kubernetesSecret({ namespace: ws.id, name: "db" });

function accessKey(ws: Workspace, library: Library, props: lib.RotationProps) {
  ws.synth((stack) =>
    new library.RotatingAccessKey(stack, "Key", { username: ws.id, ...props }).deliverTo(copy(ws, library)),
  );
  return ws;
}

mended("an IAM user with two keys keeps both, and a revocation waits for no free place", {
  async steps(ws, library) {
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    await accessKey(ws, library, {}).apply();
    await ws.aws.query("iam", "CreateAccessKey", { UserName: ws.id });
    const old = await secret(ws);
    ws.aws.fail(/Action=CreateAccessKey/);
    const applied = await applies(accessKey(ws, library, { trigger: "2" }));
    return { applied, isKept: (await ws.aws.accessKeys(ws.id)).includes(old.AWS_ACCESS_KEY_ID) };
  },
  released: { applied: false, isKept: false },
  now: { applied: false, isKept: true },
  async afterwards(ws) {
    const [, other] = await ws.aws.accessKeys(ws.id);
    expect(await apply(ws, 1)).toContain("has two keys, and both still work");
    await accessKey(ws, lib, { trigger: "2", revoke: "leak" }).apply();
    expect(await ws.aws.accessKeys(ws.id)).toEqual([other, (await secret(ws)).AWS_ACCESS_KEY_ID]);
  },
  slow: true,
});

mended("an old IAM key outlives an ECS service whose new task does not start", {
  async steps(ws, library) {
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    // moto starts no task.
    const config = { name: ws.id, desiredCount: 1, ...(await ws.aws.createCluster(ws.id)) };
    const applied = [];
    for (const trigger of ["1", "2"]) {
      ws.synth((stack) => {
        const restart = [library.Workload.fromResource(new EcsService(stack, "Api", config))];
        const props = { username: ws.id, trigger, strategy: strategyOf(library, "overlap") };
        new library.RotatingAccessKey(stack, "Key", props).deliverTo(
          library.Delivery.secretsManager({ restart, rolloutTimeout: lib.Duration.seconds(1) }),
        );
      });
      applied.push(await applies(ws));
    }
    return { applied, keys: (await ws.aws.accessKeys(ws.id)).length };
  },
  released: { applied: [true, true], keys: 1 },
  now: { applied: [true, false], keys: 2 },
  afterwards: async (ws) => expect(printed(ws)).toContain("the ECS service Stack/Api has not rolled out"),
  slow: true,
});

function stored(ws: Workspace, library: Library, id: string) {
  const passwordStore = library.PasswordStore.secretsManager({ name: `${ws.id}-${id}` });
  ws.synth((stack) => new library.RotatingSecret(stack, id, { passwordStore }));
  return ws;
}

mended("a Secrets Manager store that is renamed can be restored", {
  async steps(ws, library) {
    expect([await applies(stored(ws, library, "old")), await applies(stored(ws, library, "new"))]).toEqual([
      true,
      true,
    ]);
    const restored = ws.aws.call("secretsmanager", "RestoreSecret", { SecretId: `${ws.id}-old` });
    return restored.then(
      async () => Object.keys(await ws.aws.secret(`${ws.id}-old`)),
      () => [],
    );
  },
  released: [] as string[],
  now: ["password", "username"],
  async afterwards(ws) {
    await ws.aws.call("secretsmanager", "DeleteSecret", { SecretId: `${ws.id}-old` });
    await stored(ws, lib, "old").failedApply();
    const [, address, SecretId] = /terraform import (\S+) .*restore-secret --secret-id (\S+)/.exec(
      (await ws.run("plan")).stdout,
    )!;
    const { ARN } = await ws.aws.call("secretsmanager", "RestoreSecret", { SecretId });
    expect((await ws.run("import", address, ARN)).output).toContain("Import successful");
    await apply(ws, 0);
  },
  slow: true,
});

function googleKey(ws: Workspace, library: Library, props: lib.RotationProps, settings = {}) {
  const serviceAccount = ws.cloud.fake(GoogleIam).addAccount("app");
  ws.cloud.fake(GoogleSecrets);
  ws.synth((stack) => {
    googleProvider(stack, settings);
    const key = new library.RotatingServiceAccountKey(stack, "Key", { serviceAccount, ...props });
    key.deliverTo(library.Delivery.googleSecretManager({ name: "key" }));
  });
  return ws;
}

const googleKeys = (ws: Workspace) => [...ws.cloud.fake(GoogleIam).accounts.values()][0].size;

mended("the former version of a Google secret stays readable, and a key that Google did not delete is noticed", {
  async steps(ws, library) {
    await googleKey(ws, library, {}).apply();
    googleKey(ws, library, { trigger: "2" }).cloud.fail(/^DELETE \S*\/keys/);
    // The command of 1.1.0 did no more than Terraform here.
    const ok = library === lib ? (await ws.cli("apply", "--auto-approve")).ok : await applies(ws);
    return { versions: ws.cloud.fake(GoogleSecrets).enabled("key"), keys: googleKeys(ws), isTold: !ok };
  },
  released: { versions: [2], keys: 2, isTold: false },
  now: { versions: [1, 2], keys: 2, isTold: true },
  async afterwards(ws) {
    expect(printed(ws)).toContain("these old credentials are not known to be gone");
    googleKey(ws, lib, { trigger: "3" }).cloud.fail(/^POST \S*\/keys/);
    await ws.failedApply();
    expect(ws.cloud.fake(GoogleIam).logsIn(ws.cloud.fake(GoogleSecrets).latest("key"))).toBe(true);
  },
  slow: true,
});

mended("old Google keys are deleted whatever the provider's deletion_policy", {
  async steps(ws, library) {
    for (const props of [{}, { trigger: "2" }, { trigger: "2", revoke: "leak" }]) {
      expect(await applies(googleKey(ws, library, props, { deletion_policy: "ABANDON" }))).toBe(true);
    }
    return { keys: googleKeys(ws) };
  },
  released: { keys: 3 },
  now: { keys: 1 },
  slow: true,
});

function mySqlUser(ws: Workspace, library: Library, props: lib.RotationProps) {
  ws.synth((stack) => {
    mySqlProvider(stack);
    const all = { engine: library.DbEngine.mySql(), username: ws.id, ...props };
    new library.RotatingDbUser(stack, "App", all).deliverTo(copy(ws, library));
  });
  return ws;
}

const markAsDefiner = (ws: Workspace, username: string) =>
  ws
    .standIn("mysql")
    .edit(({ accounts }) => (accounts.find(({ user }: { user: string }) => user === username).is_definer = true));

mended("a MySQL login that is a DEFINER is kept, unless it is revoked", {
  async steps(ws, library) {
    const strategy = strategyOf(library, "overlap");
    await mySqlUser(ws, library, { strategy }).apply();
    const { username } = await secret(ws);
    markAsDefiner(ws, username);
    const applied = [await applies(mySqlUser(ws, library, { strategy, trigger: "2" })), await applies(ws)];
    return { applied, isKept: new MySql(ws).accounts(username).length > 0 };
  },
  released: { applied: [true, true], isKept: false },
  now: { applied: [false, false], isKept: true },
  async afterwards(ws) {
    expect(printed(ws)).toContain(`create that again with DEFINER = ${ws.id}_role`);
    await mySqlUser(ws, lib, { strategy: strategyOf(lib, "overlap"), trigger: "2", revoke: "leak" }).converge();
    expect(new MySql(ws).accounts(ws.id).sort()).toEqual(
      [`${(await secret(ws)).username}@%`, `${ws.id}_role@%`].sort(),
    );
  },
  coverage: BOTH_TOOLS,
});

mended("on MariaDB the first apply says that it cannot rotate", {
  async steps(ws, library) {
    ws.standIn("mysql").edit((server) => (server.is_mariadb = true));
    await applies(mySqlUser(ws, library, {}));
    return {
      accounts: new MySql(ws).accounts(ws.id).length,
      isTold: printed(ws).includes("cannot rotate a user on MariaDB"),
    };
  },
  released: { accounts: 2, isTold: false },
  now: { accounts: 0, isTold: true },
});

mended("a certificate that a CA signs is valid for little longer than its period", {
  async steps(ws, library) {
    ws.synth((stack) => {
      const every = (days: number) =>
        new library.RotationSchedule(stack, `Every${days}`, { every: library.Duration.days(days) });
      const strategy = library.RotationStrategy.inPlace();
      const ca = new library.RotatingCertificate(stack, "Ca", {
        schedule: every(365),
        strategy,
        isCa: true,
        commonName: "CA",
      });
      const props = { schedule: every(30), issuer: ca.asIssuer(), dnsNames: ["api.internal"] };
      new library.RotatingCertificate(stack, "Api", props).deliverTo(copy(ws, library));
    });
    await ws.converge();
    const { validFrom, validTo } = new X509Certificate((await secret(ws))["tls.crt"]);
    return { days: (Date.parse(validTo) - Date.parse(validFrom)) / 864e5 };
  },
  released: { days: 398 },
  now: { days: 45 },
});
