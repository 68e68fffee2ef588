import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import {
  CredentialAssertions,
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RawResource,
  RotatingSecret,
  RotationStrategy,
} from "../../../lib";
import { synth, warnings } from "../synth";

const base = { name: "TOKEN", field: "value" };

const toRepository =
  (options: object = {}, props: object = {}, id = "Token") =>
  (stack: TerraformStack) =>
    new RotatingSecret(stack, id, props).deliverTo(
      Delivery.githubActionsSecret({ ...base, repository: "shop", ...options }),
    );

const toOrganization = (options: object) => (stack: TerraformStack) =>
  new RotatingSecret(stack, "Token").deliverTo(Delivery.githubActionsOrganizationSecret({ ...base, ...options }));

test.each([
  [{ name: "" }, "name: is empty"],
  [{ name: "1ST" }, 'name: "1ST" is not valid'],
  [{ name: "github_token" }, "neither a digit nor GITHUB_"],
  [{ name: "DB-PASSWORD" }, 'name: "DB-PASSWORD" is not valid'],
  [{ repository: "acme/shop" }, "without the owner, which is the provider's"],
  [{ repository: undefined }, "repository: is empty"],
  [{ environment: "" }, "environment: is empty"],
  [{ environment: "eu:1" }, "without a colon"],
  [{ template: "{{value}}" }, "holds one value"],
  [{ field: undefined, template: `{{value}}${"x".repeat(48 * 1024 + 1)}` }, "over the 49152 bytes"],
])("case %# of a repository's secret is refused", (options, message) => {
  expect(() => synth(toRepository(options))).toThrow(message);
});

test.each([
  [{}, "repositoryIds: is not given"],
  [{ visibility: "public" }, 'visibility: "public" is not known'],
  [{ visibility: "all", repositoryIds: [1] }, "repositoryIds: has no effect"],
  [{ repositoryIds: ["shop"] }, "repositoryIds[0]: shop is out of range"],
])("%j is refused for an organisation", (options, message) => {
  expect(() => synth(toOrganization(options))).toThrow(message);
});

test("the ids of repositories may be a token", () => {
  const { only } = synth((stack) =>
    toOrganization({ repositoryIds: new TerraformVariable(stack, "ids", {}).value })(stack),
  );
  expect(only("github_actions_organization_secret")).toMatchObject({
    visibility: "selected",
    selected_repository_ids: "${var.ids}",
  });
});

test("two spellings of a name are one secret", () => {
  expect(synth(toRepository({ name: "token" })).source).toBe(synth(toRepository()).source);
  const twice = (stack: TerraformStack) =>
    [toRepository(), toRepository({ name: "token", repository: "Shop" }, {}, "Other")].map((add) => add(stack));
  expect(() => synth(twice)).toThrow("already writes the secret TOKEN of the repository shop");
});

test("a JSON object is refused, unless its keys are given", () => {
  expect(() => synth(toRepository({ field: undefined }))).toThrow("does not mask in logs");
  expect(warnings(toRepository({ field: undefined, keys: { token: "value" } }))).toEqual([]);
});

test("a credential that stays out of state is refused", () => {
  const passwordStore = PasswordStore.vault({ mount: "secret", path: "token" });
  expect(() => synth(toRepository({}, { passwordStore }))).toThrow("this delivery has no write-only argument");
});

test("create_before_destroy is refused on a secret, and on what depends on one", () => {
  const lifecycle = { createBeforeDestroy: true };
  expect(() => synth((stack) => (toRepository()(stack).lifecycle = lifecycle))).toThrow(
    "create_before_destroy: is set",
  );
  const spreading = (stack: TerraformStack) => {
    toRepository({ name: "OTHER" }, {}, "Other")(stack);
    const between = new RawResource(stack, "Between", { type: "a_b", body: {}, dependsOn: [toRepository()(stack)] });
    new RawResource(stack, "Last", { type: "a_b", body: { b: between.getStringAttribute("id") } }).lifecycle =
      lifecycle;
  };
  expect(() => synth(spreading)).toThrow(/reaches the secret from \S*Last, which depends on it/);
});

test.each([
  undefined,
  RotationStrategy.overlap({ grace: Duration.seconds(1) }),
  RotationStrategy.keepPrevious({ duration: Duration.days(1) }),
])("the checks find nothing", (strategy) => {
  expect(synth((stack) => (toRepository({}, { strategy })(stack), CredentialAssertions.findings(stack))).built).toEqual(
    [],
  );
});

test("the secret and the look for an existing one go through the given provider", () => {
  const { json, only } = synth((stack) => {
    const props = { name: "github", source: "integrations/github", version: "6.13.0", alias: "other", settings: {} };
    toRepository({ provider: new RawProvider(stack, "github", props) })(stack);
  });
  const blocks = [only("github_actions_secret"), ...Object.values(json.data.github_actions_secrets)];
  expect(blocks.map(({ provider }) => provider)).toEqual(["github.other", "github.other"]);
});

test("a stack without the provider is refused", () => {
  const stack = new TerraformStack(Testing.app(), "Stack");
  toRepository()(stack);
  expect(() => Testing.synth(stack, true)).toThrow(/the following providers: github/);
});
