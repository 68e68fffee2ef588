export { startLab as default } from "./lab";
