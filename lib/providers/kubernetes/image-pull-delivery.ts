import { Construct } from "constructs";
import { KubernetesSecretBaseOptions, KubernetesSecretDelivery } from "./secret-delivery";
import { Hcl, Payload, Props } from "../../public";

/**
 * The options of `Delivery.imagePullSecret`.
 *
 * The login is the content's key `username`, with the first of `password`, `token` and `value` that it has. If the
 * credential's fields have other names, give those keys in `keys`, `extra` or `templates`.
 */
export interface ImagePullSecretOptions extends KubernetesSecretBaseOptions {
  /** The registry as an image's name has it, such as `registry.example.com:5000`. It may have a path. */
  readonly registry: string;
}

const PASSWORDS = ["password", "token", "value"];

/** A Secret of the type that `imagePullSecrets` takes. The kubelet reads it at each pull, so nothing is restarted. */
export class ImagePullSecretDelivery extends KubernetesSecretDelivery {
  constructor(private readonly login: ImagePullSecretOptions) {
    super({ ...login, type: "kubernetes.io/dockerconfigjson" });
  }

  protected dataOf(scope: Construct, payload: Payload): Record<string, string> {
    const { registry, keys, extra, templates } = this.login;
    const host = /^(https?:\/\/)?([\w-]+(\.[\w-]+)*|\*(\.[\w*-]+)+|\[[\da-f:]+\])(:\w+)?(\/[\w./-]*)?$/i;
    Props.requireMatch(scope, "registry", registry, host, "the registry's host, such as registry.example.com:5000");
    const names = Object.keys(payload.keys);
    const given = Object.keys({ ...keys, ...extra, ...templates });
    const password = PASSWORDS.find((key) => names.includes(key));
    if (!names.includes("username") || !password) {
      const fix = password
        ? 'give it, as in extra: { username: "ci" }'
        : 'name its field, as in keys: { password: "key" }';
      throw Props.error(scope, "keys", `the content has no key ${password ? "username" : "password"}`, fix);
    }
    const unused = given.find((key) => key !== "username" && key !== password);
    if (unused !== undefined) {
      const problem = `an image pull Secret has no place for the key ${Props.shown(unused)}`;
      throw Props.error(scope, "keys", problem, "give only username and password");
    }

    const [user, secret] = ["username", password].map((key) => Hcl.of`tostring(${payload.keys[key]})`);
    const auth = Hcl.of`base64encode(join(":", ${[user, secret]}))`;
    const auths = Hcl.of`zipmap(${[registry]}, ${[{ username: user, password: secret, auth }]})`;
    return { ".dockerconfigjson": Hcl.of`jsonencode(${{ auths }})` };
  }
}
