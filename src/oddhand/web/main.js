/** Starts the page, and shows the screen that the address's hash names. */

import { askForWords, myToken, Refusal } from "./lib/api.js";
import { asIs, h, redraw } from "./lib/dom.js";
import { resume } from "./lib/place.js";
import { preferredLanguage } from "./lib/settings.js";
import { useCatalogue } from "./lib/words.js";
import { showLink } from "./me/history.js";
import { showChallenge } from "./screens/challenge.js";
import { showChallenges } from "./screens/challenges.js";
import { showClaim } from "./screens/claim.js";
import { showHome } from "./screens/home.js";
import { showMe } from "./screens/me.js";
import { showPast } from "./screens/past.js";
import { showPractice } from "./screens/practice.js";
import { showReplay } from "./screens/replay.js";
import { showTable } from "./screens/table.js";
import { stayAtTable } from "./table/news.js";
import { closeDialogs } from "./ui/dialog.js";
import { report } from "./ui/notices.js";
import { showProblem } from "./ui/page.js";
import { openPreferences } from "./ui/preferences.js";

const RETRY_MS = 2000;

/**
 * A screen draws itself into `root`, and stops when `signal` fires. The rest are its pattern's groups.
 * @type {[RegExp, (root: HTMLElement, signal: AbortSignal, ...groups: string[]) => unknown][]}
 */
const ROUTES = [
  [/^$/, showHome],
  [/^past$/, showPast],
  [/^me(?:\/([\w-]+))?$/, showMe],
  [/^practice\/([\w-]+)$/, showPractice],
  [/^link\/([\w-]+)$/, showLink],
  [/^daily$/, showChallenges],
  [/^(c|daily)\/([\w-]+)$/, showChallenge],
  [/^t\/([\w-]+)(?:\/(watch|screen))?$/, showTable],
  [/^t\/([\w-]+)\/move\/([\w-]+)$/, showClaim],
  [/^r\/([\w-]+)(?:\/(review))?(?:\?(.*))?$/, showReplay],
];

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  // A root of its own, so that a screen which is still loading cannot draw over the next.
  const root = asIs(h("div", { tabindex: -1 }));
  closeDialogs();
  redraw(/** @type {HTMLElement} */ (document.getElementById("screen")), root);
  root.focus({ preventScroll: true });
  // Punctuation sticks to a link that is pasted from a sentence.
  const path = location.hash.replace(/^#\/?|[/.,;:!?)]+$/g, "");
  stayAtTable(path.match(/^t\/([\w-]+)/)?.[1]);
  try {
    const [pattern, show] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
    if (!pattern || !show) throw new Refusal({ code: "not_found" });
    await show(root, signal, ...(path.match(pattern) ?? []).slice(1));
  } catch (error) {
    if (signal.aborted) return;
    showProblem(root, error);
    addEventListener("online", route, { signal });
  }
}

async function loadWords() {
  const code = preferredLanguage();
  useCatalogue(code, await askForWords(code));
  document.documentElement.lang = code;
}

async function start() {
  try {
    // Every screen needs it, and asks again if this fails.
    myToken().catch(() => {});
    await loadWords();
  } catch {
    // There are no words yet to say so with.
    setTimeout(start, RETRY_MS);
    return;
  }
  addEventListener("hashchange", route);
  addEventListener("languagechosen", () => loadWords().then(route).then(openPreferences, report));
  resume();
  route();
}

start();
