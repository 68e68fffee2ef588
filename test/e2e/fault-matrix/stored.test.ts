import { Consumer, delivered, Issuer, secret, secretAndRestart } from "./consumers";
import { Copy, faultMatrix } from "./matrix";
import { CredentialSource, StoredCredential } from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";

/** More than any copy needs. */
const GENERATIONS = 4;

const secretName = ({ name }: Copy, generation: number) => `stored-${name}-${generation}`;

/** The matrix rotates by changing the program, so each generation is a secret of its own, with its name as its text. */
function storedCredential(writeOnly: boolean): Issuer {
  return {
    name: writeOnly ? "stored credential" : "stored credential, in state",
    given: true,
    async seed(copy) {
      for (let generation = 0; generation < GENERATIONS; generation++) {
        const Name = secretName(copy, generation);
        await copy.ws.aws.call("secretsmanager", "CreateSecret", { Name, SecretString: `{"password":"${Name}"}` });
      }
    },
    create(scope, copy) {
      const source = CredentialSource.secretsManager({ nameOrArn: secretName(copy, copy.generation) });
      return new StoredCredential(scope, "It", { source, fields: ["password"], writeOnly });
    },
    writes: {},
    check({ password }, copy) {
      expect(password).toBe(secretName(copy, copy.generation));
      return password;
    },
    // The construct only reads the secret.
    gone: async ({ ws }, last) => expect(await ws.aws.secret(last)).toEqual({ password: last }),
  };
}

/** By pod annotation, the password that it first stood for. */
const passwords = new Map<string, string>();

const restarted: Consumer = {
  ...secretAndRestart,
  async read(copy) {
    const fields = await secret.read(copy);
    const [annotation] = Object.values(await copy.ws.kubernetes.podAnnotations(copy.ws.id, "Deployment", copy.name));
    passwords.set(annotation, passwords.get(annotation) ?? fields.password);
    expect([annotation, passwords.get(annotation)]).toEqual([expect.any(String), fields.password]);
    return fields;
  },
};

faultMatrix("stored credentials", {
  coverage: ONCE_IN_GRID,
  subjects: [delivered(storedCredential(true), restarted), delivered(storedCredential(false), restarted)],
});
