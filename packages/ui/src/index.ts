export { serveUi } from "./ui.ts";
