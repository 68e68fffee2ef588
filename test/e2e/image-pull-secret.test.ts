import { TerraformVariable } from "cdktf";
import { Delivery, RotatingSecret, SecretValue, SuppliedSecret } from "../../lib";
import { ALL_PROVIDERS, scenario } from "../lab";

const base64 = (text: string) => Buffer.from(text).toString("base64");

scenario(
  "an image pull Secret and the base64 filter hold the live credential",
  async (ws) => {
    const username = 'robot$shop+"${ci}"';
    const registry = "registry.example.com:5000";
    const namespace = ws.id;
    Object.assign(ws.env, {
      TF_VAR_registry: registry,
      TF_VAR_template: "{{ value | BASE64 }}",
      TF_VAR_key: "kéy one",
    });
    const converge = async (trigger: string) => {
      ws.synth((stack) => {
        const variable = (name: string) => new TerraformVariable(stack, name, { type: "string" });
        const secret = new RotatingSecret(stack, "Robot", {
          trigger,
          passwordRules: { specialCharacters: '"\\:$', minSpecial: 8 },
        });
        secret.deliverTo(
          Delivery.imagePullSecret({
            namespace,
            name: "pull",
            registry: variable("registry").stringValue,
            extra: { username },
          }),
        );
        const templates = { written: "{{value|base64}}", late: variable("template").stringValue };
        secret.deliverTo(Delivery.kubernetesSecret({ namespace, name: "plain", templates }));

        const key = variable("key");
        key.addOverride("ephemeral", true);
        new SuppliedSecret(stack, "Key", { value: SecretValue.fromEphemeral(key.stringValue, trigger) }).deliverTo(
          Delivery.imagePullSecret({
            namespace,
            name: "write-only",
            registry,
            keys: { password: "value" },
            extra: { username },
          }),
        );
      });
      await ws.converge();
      const { value, written, late } = await ws.kubernetes.secret(namespace, "plain");
      expect([written, late]).toEqual([base64(value), base64(value)]);
      for (const [name, password] of Object.entries({ pull: value, "write-only": ws.env.TF_VAR_key })) {
        const { type, data } = await ws.kubernetes.call("GET", `/api/v1/namespaces/${namespace}/secrets/${name}`);
        expect([type, Object.keys(data)]).toEqual(["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]]);
        expect(JSON.parse(Buffer.from(data[".dockerconfigjson"], "base64").toString())).toEqual({
          auths: { [registry]: { username, password, auth: base64(`${username}:${password}`) } },
        });
        expect(ws.transcript).not.toContain(base64(`${username}:${password}`));
      }
      return value;
    };
    const first = await converge("1");
    ws.env.TF_VAR_key = "kéy two";
    expect(await converge("2")).not.toBe(first);
  },
  ALL_PROVIDERS,
);
