/** Secret Manager beyond a rotation: secrets that exist, outside writes, and changes to the program. */
import { TerraformOutput } from "cdktf";
import { google, RAW, READER, STRATEGIES } from "./support";
import {
  CredentialSource,
  DbEngine,
  Delivery,
  GoogleSecretDeliveryOptions,
  IPasswordStore,
  Moved,
  PasswordStore,
  RawResource,
  RotatingDbUser,
  RotatingSecret,
  RotatingServiceAccountKey,
  StoredCredential,
} from "../../../lib";
import { GRID_ONLY, postgres, remedies, scenario } from "../../lab";
import { PROJECT } from "../../lab/fakes/google";
import { apply } from "../apply/support";

const TEXT = '${file("x")} %{ if } \\ é';

scenario(
  "raw: replacing a version destroys the latest one first",
  async (ws) => {
    const { secrets, synth } = google(ws);
    secrets.create("raw");
    for (const secret_data of ["one", "two"]) {
      const body = { secret: `projects/${PROJECT}/secrets/raw`, secret_data };
      synth((stack) => new RawResource(stack, "Version", { type: "google_secret_manager_secret_version", body }));
      await ws.apply();
    }
    expect(secrets.outages).toEqual(["raw"]);
  },
  RAW,
);

scenario(
  "a delivery adopts a secret with its settings, moves, and mends what is done to it outside",
  async (ws) => {
    const { secrets, synth } = google(ws);
    const kmsKeyName = `projects/${PROJECT}/locations/global/keyRings/ring/cryptoKeys/key`;
    const settings = {
      replication: { userManaged: { replicas: [{ location: "europe-west1" }] } },
      topics: [{ name: `projects/${PROJECT}/topics/changes` }],
      versionDestroyTtl: "86400s",
    };
    secrets.create("old", { ...settings });
    secrets.add("old", "before");
    const program = (id: string, old: Partial<GoogleSecretDeliveryOptions>, trigger = "") =>
      synth((stack) => {
        const token = new RotatingSecret(stack, id, { trigger });
        Moved.fromId(token, "Token");
        const replicas = [{ location: "us-east1" }, { location: "europe-west4" }];
        const regional = Delivery.googleSecretManager({ name: "regional", replicas, extra: { text: TEXT } });
        token.deliverTo(regional);
        regional.grantRead(READER);
        token.deliverTo(
          Delivery.googleSecretManager({ name: "old", field: "value", labels: { team: "shop" }, ...old }),
        );
        token.deliverTo(Delivery.googleSecretManager({ name: "kept", field: "value", kmsKeyName }));
      });
    const live = () => {
      const value = secrets.latest("old");
      expect([JSON.parse(secrets.latest("regional")), secrets.latest("kept")]).toEqual([{ value, text: TEXT }, value]);
      expect(secrets.readableBy(READER)).toEqual(["regional"]);
      return value;
    };

    program("Token", { adopt: { importId: `projects/${PROJECT}/secrets/old` } });
    await ws.converge();
    const first = live();
    expect(secrets.secrets.get("old")!.settings).toMatchObject({ ...settings, labels: { team: "shop" } });
    expect(secrets.secrets.get("kept")!.settings.replication).toEqual({
      automatic: { customerManagedEncryption: { kmsKeyName } },
    });

    program("Token", { replicas: [{ location: "us-east1" }] });
    expect(await ws.failedPlan()).toContain("replicas: the secret exists with other regions or keys");
    program("Renamed", { replicas: [{ location: "europe-west1" }], project: PROJECT });
    expect((await ws.plan()).filter((change) => !/^move |_Kept_Given_/.test(change))).toEqual([]);

    secrets.secrets.delete("regional");
    secrets.secrets.get("kept")!.versions[0].state = "DISABLED";
    secrets.add("old", "somebody else's");
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(live()).toBe(first);

    program("Renamed", {}, "2");
    await ws.apply();
    expect(live()).not.toBe(first);
    expect(["old", "regional", "kept"].map((name) => secrets.enabled(name))).toEqual([
      [1, 2, 3, 4, 5],
      [1, 2],
      [1, 2],
    ]);
    expect(secrets.outages).toEqual([]);
  },
  GRID_ONLY,
);

scenario(
  "a store is added, changes strategy, is revoked, is lost and is removed",
  async (ws) => {
    const { secrets, synth } = google(ws);
    const passwords = new Set<string>();
    const step = async (strategy: keyof typeof STRATEGIES, store: boolean, revoke?: string) => {
      synth((stack) => {
        const passwordStore = store ? PasswordStore.googleSecretManager({ name: "store" }) : undefined;
        const props = { engine: DbEngine.postgreSql(), username: ws.id, strategy: STRATEGIES[strategy], revoke };
        const user = new RotatingDbUser(stack, "App", { ...props, passwordStore });
        user.deliverTo(Delivery.googleSecretManager({ name: "db" }));
      });
      const { ok, output } = await ws.tryApply();
      await (ok ? ws.requireEmptyPlan() : ws.converge(...remedies(output)));
      const login = JSON.parse(secrets.latest("db"));
      expect([await postgres.logsIn(login), passwords.has(login.password)]).toEqual([true, false]);
      passwords.add(login.password);
      return ok;
    };
    expect([await step("inplace", false), await step("inplace", true)]).toEqual([true, true]);
    // The new secret's first version has the number of the lost one.
    secrets.secrets.delete("store");
    expect(await step("inplace", true)).toBe(false);
    // Leaving rotation in place, and leaving keepPrevious, must be confirmed.
    expect([
      await step("overlap", true),
      await step("kept", true),
      await step("kept", true, "incident-7"),
      await step("inplace", true),
    ]).toEqual([false, true, true, false]);
    expect(await step("inplace", false)).toBe(true);
    expect([[...secrets.secrets.keys()], secrets.outages]).toEqual([["db"], []]);
  },
  GRID_ONLY,
);

scenario(
  "a store that has no delivery is removed in one apply",
  async (ws) => {
    const { secrets, synth } = google(ws);
    const program = (passwordStore?: IPasswordStore) =>
      synth((stack) => {
        const props = { engine: DbEngine.postgreSql(), username: ws.id, passwordStore };
        const user = new RotatingDbUser(stack, "App", props);
        if (!passwordStore) {
          new TerraformOutput(stack, "password", { value: user.password.unsafeUnwrap(), sensitive: true });
        }
      });
    const start = () => Object.keys(ws.config().resource.terraform_data).find((name) => name.includes("_Started"))!;
    program(PasswordStore.googleSecretManager({ name: "store" }));
    await ws.apply();
    const before = start();

    // What happens if the rotation's marker keeps its address.
    program();
    ws.configure(JSON.parse(JSON.stringify(ws.config()).split(start()).join(before)));
    expect(await ws.failedApply()).toContain("Error: Cycle");

    program();
    await ws.converge();
    expect([secrets.secrets.size, await postgres.logsIn({ username: ws.id, password: ws.output("password") })]).toEqual(
      [0, true],
    );
  },
  GRID_ONLY,
);

scenario(
  "a delivery cannot be removed in an apply that rotates, until its secret was destroyed alone",
  async (ws) => {
    const { secrets, synth } = google(ws);
    const copy = synth((stack) =>
      new RotatingSecret(stack, "Token", {}).deliverTo(Delivery.googleSecretManager({ name: "token" })),
    );
    await ws.apply();
    synth((stack) => new RotatingSecret(stack, "Token", { trigger: "2" }));
    expect(await ws.failedApply()).toContain("Error: Cycle");
    expect(secrets.enabled("token")).toEqual([1]);
    await ws.apply("-destroy", `-target=google_secret_manager_secret.${copy.friendlyUniqueId}`);
    await ws.converge();
    expect(secrets.secrets.size).toBe(0);
  },
  GRID_ONLY,
);

scenario(
  "credential-lifecycle apply removes a delivery in an apply that rotates",
  async (ws) => {
    const { secrets, synth } = google(ws);
    synth((stack) => new RotatingSecret(stack, "Token", {}).deliverTo(Delivery.googleSecretManager({ name: "token" })));
    await ws.apply();
    synth((stack) => new RotatingSecret(stack, "Token", { trigger: "2" }));
    expect(await apply(ws, 0)).toContain("Opened a dependency cycle");
    expect(secrets.secrets.size).toBe(0);
  },
  GRID_ONLY,
);

scenario(
  "a source keeps its version under another name and in state, and notices a secret that was created again",
  async (ws) => {
    const { secrets, synth } = google(ws);
    const read = async (name: string, writeOnly: boolean) => {
      synth((stack) => {
        const source = CredentialSource.googleSecretManager({ name });
        const stored = new StoredCredential(stack, "Token", { source, writeOnly });
        stored.deliverTo(Delivery.googleSecretManager({ name: "copy", field: "value" }));
        new TerraformOutput(stack, "version", { value: stored.version });
      });
      await ws.converge();
      return [secrets.latest("copy"), ws.output("version")];
    };
    secrets.create("outside");
    secrets.add("outside", "one");
    const first = await read("outside", true);
    expect(first[0]).toBe("one");
    expect(await read(`projects/${PROJECT}/secrets/outside`, false)).toEqual(first);
    secrets.create("outside");
    secrets.add("outside", "two");
    const second = await read(`projects/${PROJECT}/secrets/outside`, true);
    expect([second[0], second[1] === first[1]]).toEqual(["two", false]);
  },
  GRID_ONLY,
);

scenario(
  "tokens that only the apply knows name everything, and a store notices what is done to it outside",
  async (ws) => {
    const { iam, secrets, synth } = google(ws);
    const program = (revoke?: string) =>
      synth((stack) => {
        const late = (id: string, input: string) =>
          new RawResource(stack, id, { type: "terraform_data", body: { input } }).getStringAttribute("output");
        const [serviceAccount, name] = [late("Email", iam.addAccount("late")), late("Name", "late")];
        const place = { project: late("Project", PROJECT), replicas: [{ location: late("Region", "us-east1") }] };
        const copy = Delivery.googleSecretManager({ ...place, name, labels: { name }, field: "key.json" });
        new RotatingServiceAccountKey(stack, "Key", { serviceAccount, revoke }).deliverTo(copy);
        copy.grantRead(late("Member", READER), "Api");
        const passwordStore = PasswordStore.googleSecretManager({ ...place, name: `${name}-store` });
        new RotatingSecret(stack, "Token", { passwordStore }).deliverTo(
          Delivery.googleSecretManager({ name: "token", field: "value" }),
        );
      });
    program();
    await ws.converge();
    const [file, token] = [secrets.latest("late"), secrets.latest("token")];
    expect([iam.logsIn(file), secrets.readableBy(READER)]).toEqual([true, ["late"]]);

    const [saved] = secrets.secrets.get("late-store")!.versions;
    saved.state = "DISABLED";
    if (ws.tool !== "opentofu") {
      // Terraform reads the version while it plans. OpenTofu waits for the update that enables it.
      expect(await ws.failedPlan()).toContain("is in DISABLED state");
      saved.state = "ENABLED";
    }
    await ws.converge();
    expect([saved.state, secrets.latest("token")]).toEqual(["ENABLED", token]);
    secrets.add("late-store", "somebody else's");
    program("incident-7");
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(secrets.latest("token")).not.toBe(token);
    expect(JSON.parse(secrets.latest("late-store")).password).toBe(secrets.latest("token"));
    expect([iam.logsIn(file), iam.logsIn(secrets.latest("late")), secrets.outages]).toEqual([false, true, []]);
  },
  GRID_ONLY,
);
