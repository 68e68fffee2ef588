/** The deliveries that the matrix's subjects share, with their faults. */
import { Copy, Fault, Subject } from "./matrix";
import { Delivery, ICredential, Workload } from "../../../lib";

export interface Consumer {
  writes: Record<string, Fault>;
  deletions: Subject["deletions"];
  seed?(copy: Copy): Promise<unknown>;
  deliver(credential: ICredential, copy: Copy): void;
  read(copy: Copy): Promise<Record<string, string>>;
  /** Requires that the service says that it has no such copy. */
  gone(copy: Copy): Promise<void>;
}

const patchOf = (kind: string, name: string) => new RegExp(`^PATCH \\S*/${kind}/${name}\\b`);

export const secret: Consumer = {
  deliver: (credential, { ws, name }) => credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name })),
  writes: { Secret: ({ ws, name }) => ws.kubernetes.fail(patchOf("secrets", name)) },
  deletions: { Secret: ({ ws, name }) => ws.kubernetes.deleteSecret(ws.id, name) },
  read: ({ ws, name }) => ws.kubernetes.secret(ws.id, name),
  gone: (copy) => expect(secret.read(copy)).rejects.toThrow("answered 404"),
};

export const secretAndRestart: Consumer = {
  ...secret,
  seed: ({ ws, name }) => ws.kubernetes.createWorkload(ws.id, "Deployment", name),
  deliver: (credential, { ws, name }) =>
    credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name, restart: [Workload.deployment(name)] })),
  writes: { ...secret.writes, restart: ({ ws, name }) => ws.kubernetes.fail(patchOf("deployments", name)) },
  async read(copy) {
    const { ws, name } = copy;
    const gate = `${name.slice(ws.id.length)}_It_Rotation_Applied`;
    const { instances } = ws.state().resources.find((resource: { name: string }) => resource.name.startsWith(gate));
    expect(Object.values(await ws.kubernetes.podAnnotations(ws.id, "Deployment", name))).toEqual([
      instances[0].attributes.id,
    ]);
    return secret.read(copy);
  },
  async gone(copy) {
    expect(await copy.ws.kubernetes.podAnnotations(copy.ws.id, "Deployment", copy.name)).toEqual({});
    await secret.gone(copy);
  },
};

export const secretsManager: Consumer = {
  deliver: (credential, { name }) => credential.deliverTo(Delivery.secretsManager({ name })),
  writes: { "Secrets Manager": ({ ws, name }) => ws.aws.fail(new RegExp(`PutSecretValue.*secret:${name}-`)) },
  deletions: {
    "Secrets Manager": ({ ws, name }) =>
      ws.aws.call("secretsmanager", "DeleteSecret", { SecretId: name, ForceDeleteWithoutRecovery: true }),
  },
  read: ({ ws, name }) => ws.aws.secret(name),
  gone: (copy) => expect(secretsManager.read(copy)).rejects.toThrow("ResourceNotFoundException"),
};

export const parameter: Consumer = {
  deliver: (credential, { name }) => credential.deliverTo(Delivery.ssmParameter({ name })),
  writes: { SSM: ({ ws, name }) => ws.aws.fail(new RegExp(`PutParameter.*"${name}"`)) },
  deletions: { SSM: ({ ws, name }) => ws.aws.call("ssm", "DeleteParameter", { Name: name }) },
  read: async ({ ws, name }) => JSON.parse(await ws.aws.parameter(name)),
  gone: (copy) => expect(parameter.read(copy)).rejects.toThrow("ParameterNotFound"),
};

export interface Issuer extends Pick<Subject, "name" | "given" | "replaced" | "seed" | "purge" | "writes" | "gone"> {
  create(...args: Parameters<Subject["build"]>): ICredential;
  /** Requires that a consumer's copy is the live credential, and that no other is left; returns its secret. */
  check(fields: Record<string, string>, copy: Copy): Promise<string> | string;
}

/** A credential with some consumers, of which the first is a Kubernetes Secret. */
export function delivered(issuer: Issuer, ...consumers: Consumer[]): Subject {
  return {
    name: issuer.name,
    given: issuer.given,
    replaced: issuer.replaced,
    purge: issuer.purge,
    seed: (copy) => Promise.all([issuer, ...consumers].map((part) => part.seed?.(copy))),
    build(scope, copy) {
      const credential = issuer.create(scope, copy);
      consumers.forEach((consumer) => copy.deliveries && consumer.deliver(credential, copy));
    },
    writes: Object.assign({}, issuer.writes, ...consumers.map((consumer) => consumer.writes)),
    hold: ({ ws, name }, released) =>
      new Promise<void>((arrived) =>
        ws.kubernetes.fail(patchOf("secrets", name), 1, async () => {
          arrived();
          await released;
        }),
      ),
    deletions: Object.assign({}, ...consumers.map((consumer) => consumer.deletions)),
    async live(copy) {
      const secrets = await Promise.all(
        consumers.map(async (consumer) => issuer.check(await consumer.read(copy), copy)),
      );
      expect(new Set(secrets).size).toBe(1);
      return secrets[0];
    },
    async gone(copy, last) {
      await Promise.all([issuer.gone(copy, last), ...consumers.map((consumer) => consumer.gone(copy))]);
    },
  };
}
