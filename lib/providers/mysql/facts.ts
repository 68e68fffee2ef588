/** The mysql provider, `petoju/mysql`. */
import { TypeTable } from "../../kit/facts";

export const MYSQL: TypeTable = {
  mysql_user: {
    role: "credential",
    namedBy: ["user", "host"],
    generationName: "user",
    given: ["plaintext_password", "password", "password_wo", "auth_string_hashed", "auth_string_hex"],
    replacedBy: ["user", "host", "auth_plugin"],
    cure: "RotatingDbUser",
  },
  mysql_user_password: {
    role: "credential",
    namedBy: ["user", "host"],
    given: ["plaintext_password"],
    replacedBy: ["user", "host"],
    isOperation: true,
    cure: "RotatingDbUser",
  },
};
