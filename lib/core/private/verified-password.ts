import { Construct } from "constructs";
import { SecretValue } from "../../props";
import { Hcl } from "../../terraform";
import type { Generations } from "../generations";
import { DbLogin, ILoginCheck } from "../login-check";

/**
 * The login's password, which nothing gets before the login was tried.
 *
 * @param login Its `version` is that of the credential.
 */
export function verifiedPassword(
  scope: Construct,
  check: ILoginCheck,
  login: DbLogin,
  generations?: Generations,
): SecretValue {
  const attempt = (id: string, of: (value: string) => string): string => {
    const username = of(login.username);
    // A provider takes an unknown setting for one that is not set, and would try another server or another name.
    const version = Hcl.of`jsonencode(${[login.version, username, login.host, login.port, login.uriParameters]})`;
    const password = login.password.derive({ from: of });
    return check.bind(new Construct(scope, id), { ...login, username, password, version });
  };
  const attempts = [
    attempt("VerifyLogin", (value) => value),
    ...(generations?.hasNext ? [attempt("VerifyNextLogin", (value) => generations.next(value))] : []),
  ];
  // Unlike Hcl.after, this waits and yet stays known at plan, so an attempt that is put off rewrites no delivery.
  return login.password.derive({ from: (password) => Hcl.of`${[password, ...attempts]}[0]` });
}
