/** Keeps the site for offline use, where the browser allows it. `root` is the site's address. */
export function keepOffline(root: URL): void {
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  // Without it the site still works online, so a refusal (private windows, blocked storage) is not worth a word.
  const register = (): void => void navigator.serviceWorker.register(new URL("sw.js", root)).catch(() => undefined);
  if (document.readyState === "complete") register();
  else addEventListener("load", register);
}
