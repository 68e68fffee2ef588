import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import {
  CredentialGroup,
  CredentialSource,
  DbEngine,
  Delivery,
  Duration,
  GoogleSecretDeliveryOptions,
  ICredential,
  PasswordStore,
  RawProvider,
  RawResource,
  RotatingAccessKey,
  RotatingDbUser,
  RotatingSecret,
  RotatingServiceAccountKey,
  RotatingServiceAccountKeyProps,
  RotationStrategy,
  StoredCredential,
} from "../../../lib";
import { synth, warnings } from "../synth";

const serviceAccount = "ci@shop-prod.iam.gserviceaccount.com";
const MEMBER = `serviceAccount:${serviceAccount}`;
const kept = RotationStrategy.keepPrevious({ duration: Duration.days(1) });
const variable = (stack: TerraformStack) => new TerraformVariable(stack, "given", {}).stringValue;

describe("a service account key", () => {
  const key = (props: Partial<RotatingServiceAccountKeyProps> = {}) =>
    synth((stack) => new RotatingServiceAccountKey(stack, "Key", { serviceAccount, ...props }));

  test("is one file, whose members are its document", () => {
    const { fields, document } = key().built;
    expect(Object.keys(fields)).toEqual(["key.json"]);
    expect(Object.keys(document)).toEqual(expect.arrayContaining(["type", "private_key", "client_email", "token_uri"]));
  });

  test.each([
    [{ serviceAccount: "ci" }, 'serviceAccount: "ci" is not valid; use the account\'s email address'],
    [{ serviceAccount: MEMBER }, "serviceAccount: "],
    [{ adopt: { importId: "x" } }, "adopt.importId: Google never shows"],
    [{ propagationDelay: Duration.hours(1) }, "propagationDelay: "],
  ])("refuses %j", (props, message) => expect(() => key(props)).toThrow(`stack/Key: ${message}`));

  test("takes a token for the address within a full name", () => {
    const { only } = synth((stack) => {
      new RotatingServiceAccountKey(stack, "Key", { serviceAccount: `projects/-/serviceAccounts/${variable(stack)}` });
    });
    expect(only("google_service_account_key").service_account_id).toBe("projects/-/serviceAccounts/${var.given}");
  });

  test("needs the provider", () => {
    const stack = new TerraformStack(Testing.app(), "stack");
    new RotatingServiceAccountKey(stack, "Key", { serviceAccount });
    expect(() => Testing.synth(stack, true)).toThrow(/without a matching provider construct.*google/s);
  });
});

describe("a delivery", () => {
  const deliver = (stack: TerraformStack, options: Partial<GoogleSecretDeliveryOptions> = {}) => {
    const delivery = Delivery.googleSecretManager({ name: "token", ...options });
    new RotatingSecret(stack, "Token", {}).deliverTo(delivery);
    return delivery;
  };
  const kmsKeyName = "projects/p/locations/global/keyRings/r/cryptoKeys/k";

  test.each([
    ["name", { name: "shop/db" }],
    ["name", { name: "x".repeat(256) }],
    ["project", { project: "projects/shop-prod" }],
    ["labels", { labels: { Team: "shop" } }],
    ["labels.team", { labels: { team: "Shop" } }],
    ["labels", { labels: Object.fromEntries(Array.from({ length: 65 }, (_, i) => [`k${i}`, ""])) }],
    ["replicas", { replicas: [] }],
    ["replicas[0].location", { replicas: [{ location: "Europe West" }] }],
    ["kmsKeyName", { kmsKeyName: "k" }],
    ["kmsKeyName", { kmsKeyName, replicas: [{ location: "us-east1" }] }],
    ["extra", { extra: { large: "x".repeat(65537) } }],
  ])("refuses a bad %s", (prop, options) => {
    expect(() => synth((stack) => deliver(stack, options))).toThrow(`: ${prop}: `);
  });

  test("takes a label with no value", () => {
    const { only } = synth((stack) => deliver(stack, { labels: { audited: "" } }));
    expect(only("google_secret_manager_secret").labels).toEqual({ audited: "" });
  });

  test("grants to one member once, and needs an id for a token", () => {
    synth((stack) => {
      const delivery = deliver(stack);
      const token = variable(stack);
      delivery.grantRead(MEMBER);
      expect(() => delivery.grantRead(MEMBER.replace("ci@", "CI@"))).toThrow("has a grant already");
      expect(() => delivery.grantRead("allUsers")).toThrow("member: ");
      expect(() => delivery.grantRead(serviceAccount)).toThrow("use the kind and the name");
      expect(() => delivery.grantRead(token)).toThrow("give the grant an id");
      expect(delivery.grantRead(token, "Api").node.id).toBe("Read_Api");
    });
  });

  test("is refused for a secret that a store writes", () => {
    const build = (stack: TerraformStack) => {
      const passwordStore = PasswordStore.googleSecretManager({ name: "token" });
      new RotatingSecret(stack, "Other", { passwordStore });
      deliver(stack);
    };
    expect(() => synth(build)).toThrow("already writes the Google secret token");
  });

  test("keeps its old versions, and creates the new one first only where that reaches nothing else", () => {
    const version = (credential: (stack: TerraformStack) => ICredential) => {
      const build = (stack: TerraformStack) =>
        credential(stack).deliverTo(Delivery.googleSecretManager({ name: "key" }));
      expect(warnings(build)).toEqual([]);
      const { deletion_policy, lifecycle } = synth(build).only("google_secret_manager_secret_version");
      return [deletion_policy, lifecycle?.create_before_destroy ?? false];
    };
    const ofAccount = (stack: TerraformStack) => {
      const account = new RawResource(stack, "Account", { type: "google_service_account", body: {} });
      return new RotatingServiceAccountKey(stack, "Key", { serviceAccount: account.getStringAttribute("email") });
    };
    const ofTwo = (stack: TerraformStack) => new RotatingAccessKey(stack, "Key", { username: "ci", strategy: kept });
    expect(version((stack) => new RotatingSecret(stack, "Token", {}))).toEqual(["ABANDON", true]);
    expect([version(ofAccount), version(ofTwo)]).toEqual(Array(2).fill(["ABANDON", false]));
  });

  test("of a group raises no warning", () => {
    const found = warnings((stack) => {
      const members = [{ credential: new RotatingSecret(stack, "Token", {}) }];
      new CredentialGroup(stack, "Group", { members }).deliverTo(Delivery.googleSecretManager({ name: "all" }));
    });
    expect(found).toEqual([]);
  });

  test("is refused as the source of its own stack, under each of its names", () => {
    const of = (name: (own: string) => string) => () =>
      synth((stack) => {
        const source = CredentialSource.googleSecretManager({
          name: name(deliver(stack, { project: "shop" }).secretName),
        });
        new StoredCredential(stack, "Read", { source });
      });
    expect(of((own) => own)).toThrow("one apply late");
    expect(of(() => "projects/shop/secrets/token")).toThrow("one apply late");
    expect(of(() => "projects/other/secrets/token")).not.toThrow();
  });
});

test("a store is private while logins overlap", () => {
  synth((stack) => {
    const passwordStore = PasswordStore.googleSecretManager({ name: "store" });
    expect(() => passwordStore.secretName).toThrow("pass it as a passwordStore first");
    new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", strategy: kept, passwordStore });
    expect(() => passwordStore.grantRead(MEMBER)).toThrow("the store is private");
  });
});

test("an alias reaches every block of the provider", () => {
  const { json } = synth((stack) => {
    const settings = { name: "google", source: "hashicorp/google", version: ">= 7.11", settings: {} };
    const provider = new RawProvider(stack, "google", { ...settings, alias: "other" });
    const delivery = Delivery.googleSecretManager({ name: "key", provider });
    new RotatingServiceAccountKey(stack, "Key", { serviceAccount, provider }).deliverTo(delivery);
    delivery.grantRead(MEMBER);
    new RotatingSecret(stack, "Token", { passwordStore: PasswordStore.googleSecretManager({ name: "s", provider }) });
    new StoredCredential(stack, "Read", { source: CredentialSource.googleSecretManager({ name: "o", provider }) });
  });
  const blocks = [json.resource, json.data, json.ephemeral]
    .flatMap((types) => Object.entries<object>(types))
    .flatMap(([type, bodies]) => (type.startsWith("google_") ? Object.values(bodies) : []));
  expect(blocks.map(({ provider }) => provider)).toEqual(Array(12).fill("google.other"));
});
