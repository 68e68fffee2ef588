/** The props of the credentials from Vault, Keycloak, GitLab, ElastiCache and Cloud SQL, and of two deliveries. */
import { TerraformStack } from "cdktf";
import { synth } from "./synth";
import * as lib from "../../lib";

const { DbEngine, Delivery, Duration, RotationStrategy } = lib;
type Build = (stack: TerraformStack) => unknown;

const monthly = (stack: TerraformStack) => new lib.RotationSchedule(stack, "Monthly", { every: Duration.days(30) });
const overlap = RotationStrategy.overlap({ grace: Duration.minutes(1) });
const imported = { adopt: { importId: "1" } };

const secretId =
  (props: object): Build =>
  (stack) =>
    new lib.RotatingAppRoleSecretId(stack, "It", { roleName: "app", ...props });
const certificate =
  (props: object): Build =>
  (stack) =>
    new lib.RotatingVaultCertificate(stack, "It", {
      roleName: "app",
      dnsNames: ["a.internal"],
      schedule: monthly(stack),
      ...props,
    });
const client =
  (props: object): Build =>
  (stack) =>
    new lib.RotatingKeycloakSecret(stack, "It", { realm: "shop", clientId: "app", ...props });
const token =
  (props: object): Build =>
  (stack) =>
    new lib.RotatingGitLabToken(stack, "It", {
      project: "1",
      name: "ci",
      scopes: ["api"],
      schedule: monthly(stack),
      ...props,
    });
const user =
  (engine: lib.IDbEngine, props: object = {}): Build =>
  (stack) =>
    new lib.RotatingDbUser(stack, "It", { engine, username: "app", ...props });
const cache = (options: object, props?: object) =>
  user(DbEngine.elastiCacheRedis({ accessString: "on +@all", ...options }), props);
const sql = (options: object, props?: object) =>
  user(DbEngine.cloudSqlMySql({ instance: "shop", roles: ["reader"], ...options }), props);
const delivered =
  (delivery: lib.IDelivery): Build =>
  (stack) =>
    new lib.RotatingSecret(stack, "It").deliverTo(delivery);
const variable = (options: object) =>
  delivered(Delivery.gitlabVariable({ project: "1", name: "KEY", field: "value", id: "To", ...options }));
const pull = (options: object) =>
  delivered(
    Delivery.imagePullSecret({
      name: "pull",
      registry: "example.com",
      extra: { username: "ci" },
      id: "To",
      ...options,
    }),
  );

test.each<[string, Build]>([
  ['It: roleName: "../other" is not valid', secretId({ roleName: "../other" })],
  ['It: mount: "a//b" is not valid', secretId({ mount: "a//b" })],
  ["It: adopt.importId: Vault never shows", secretId(imported)],
  ["It: adopt.importId: Vault does not keep", certificate(imported)],
  ["It: dnsNames: the certificate has no name", certificate({ dnsNames: [] })],
  ["It: validity: with 30 days, a certificate would expire", certificate({ validity: Duration.days(30) })],
  ["It: schedule: has no period", certificate({ schedule: undefined })],
  ["It: realm: is empty", client({ realm: "" })],
  ["It: strategy: a Keycloak client has one secret", client({ strategy: overlap })],
  ["It: settings.client_secret: is set by this construct", client({ settings: { client_secret: "x" } })],
  ['It: settings: "rootUrl" is not valid', client({ settings: { rootUrl: "x" } })],
  [
    "It: adopt: a secret that stays out of state",
    client({ ...imported, passwordStore: lib.PasswordStore.secretsManager() }),
  ],
  ["It: project: needs exactly one", token({ group: "acme" })],
  ['It: project: "https://example.com/a" is not valid', token({ project: "https://example.com/a" })],
  ["It: scopes: lists none", token({ scopes: [] })],
  ['It: accessLevel: "admin" is not known', token({ accessLevel: "admin" })],
  ["It: validity: 365 days cannot be used", token({ validity: Duration.days(365) })],
  ["It: schedule: has no period", token({ schedule: undefined })],
  ["It: adopt.importId: GitLab never shows", token(imported)],
  ["It: strategy: overlap would update one account twice", cache({}, { strategy: overlap })],
  ["It: engine.accessString: would not let the user log in", cache({ accessString: "~* +@all" })],
  ["It: engine.accessString: would not let the user log in", cache({ accessString: "on >secret +@all" })],
  ['It: engine.userId: "default" is not valid', cache({}, { username: "default" })],
  ["It: engine.passwordRules.length: 12 is out of range", cache({ passwordRules: { length: 12 } })],
  [
    'It: engine.passwordRules.specialCharacters: "@" is not valid',
    cache({ passwordRules: { specialCharacters: "@" } }),
  ],
  [
    "It: passwordStore: this engine keeps the password in state",
    cache({}, { passwordStore: lib.PasswordStore.secretsManager() }),
  ],
  ["It: engine.roles: lists none", sql({ roles: undefined })],
  ["It: engine.roles: lists none", sql({ roles: [] })],
  ['It: engine.instance: "p:r:shop" is not valid', sql({ instance: "p:r:shop" })],
  ['It: username: "a@b" is not valid', sql({}, { username: "a@b" })],
  ["It: username: the instance has this user already", sql({}, { username: "root" })],
  ["It: strategy: Google's API cannot", sql({}, { strategy: overlap })],
  ['It/To: name: "MY-KEY" is not valid', variable({ name: "MY-KEY" })],
  ["It/To: field: is not given", variable({ field: undefined })],
  ["It/To: template: GitLab cannot mask", variable({ field: undefined, template: "Bearer {{value}}" })],
  [
    "It/To: template: the text is over the 10000 bytes",
    variable({ field: undefined, template: `${"x".repeat(10_001)}{{value}}` }),
  ],
  ['It/To: registry: "my registry" is not valid', pull({ registry: "my registry" })],
  ["It/To: keys: the content has no key username", pull({ extra: undefined })],
  [
    'It/To: keys: an image pull Secret has no place for the key "email"',
    pull({ extra: { username: "ci", email: "a" } }),
  ],
])("refuses %s", (message, build) => {
  expect(() => synth(build)).toThrow(`stack/${message}`);
});

test.each<[string, Build, Build]>([
  ["a mount", secretId({}), secretId({ mount: "/auth/approle/" })],
  [
    "names",
    certificate({ dnsNames: ["b.internal", "A.internal"] }),
    certificate({ dnsNames: ["a.internal", "b.internal"] }),
  ],
  ["an access level", token({}), token({ accessLevel: "Reporter" })],
  ["an access string", cache({ accessString: " on  ~a +get" }), cache({ accessString: "on ~a -@all +get" })],
  ["a user's id", cache({}), cache({ userId: "App" })],
  ["an environment", variable({ id: undefined }), variable({ id: undefined, environment: "*" })],
])("two spellings of %s give the same stack", (_, one, other) => {
  expect(synth(one).source).toBe(synth(other).source);
});
