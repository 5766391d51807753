import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/**
 * Serves folders on a free port: `mounts` maps a path such as "/docs/" to a folder.
 * `pages` maps a path to `{ body, headers }`, and may be added to while the server runs.
 */
export async function serve(mounts, { headers = {} } = {}) {
  const folders = Object.entries(mounts).map(([path, folder]) => ({ path, send: sirv(folder, { dev: true }) }));
  const pages = new Map();
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    response.setHeaders(new Map(Object.entries(headers)));
    const page = pages.get(pathname);
    const folder = folders.find(({ path }) => pathname.startsWith(path));
    if (page) {
      response.writeHead(page.status ?? 200, { "content-type": "text/html; charset=utf-8", ...page.headers });
      response.end(page.body);
    } else if (folder) {
      request.url = request.url.slice(folder.path.length - 1);
      folder.send(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    pages,
    requests,
    async close() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
