import { Engine } from "../engine/engine.js";
import { keepOffline } from "../offline/register.js";
import { App } from "./app.js";
import { Frame } from "./frame.js";

const engine = new Engine();
const framed = new URLSearchParams(location.search).has("embed");
document.body.append(framed ? new Frame(engine) : new App(engine));
if (!framed) keepOffline(new URL("./", location.href));
