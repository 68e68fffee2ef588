/** Which of the library's packages this is. This file loads nothing else. */

/** The framework that the package imports. The build of the other package rewrites this text, as it does the imports. */
export const FRAMEWORK: string = "cdktf";

/** What installs the package. The build of the wheels rewrites this text. */
export const INSTALLER: string = "npm";
