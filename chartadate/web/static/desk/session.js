// Signing out, and noticing that another tab has signed in.

import { button, icon, show, troubleLine } from "./dom.js";
import { sendEverything } from "./draft.js";
import { portalUrl, request } from "./server.js";

export async function start(root, { signedIn }) {
  if (!signedIn) {
    if (await request("api/signed-in").catch(() => false)) location.reload();
    return;
  }
  const [trouble, attempt] = troubleLine();
  const signOut = async () => {
    await sendEverything();
    await request("api/sign-out");
    location.assign(portalUrl(""));
  };
  show(
    root,
    button([icon("leave"), "Sign out"], () => attempt(signOut), ".plain"),
    trouble,
  );
}
