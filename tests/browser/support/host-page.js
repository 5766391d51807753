/** Somebody else's page. */
export function hostPage(head, body) {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<main><h1>Host</h1>${body}</main>`;
}
