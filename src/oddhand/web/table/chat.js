import { offer } from "../lib/api.js";
import { asIs, h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, iconButton } from "../ui/controls.js";
import { feed } from "../ui/frame.js";
import { announce, toast } from "../ui/notices.js";

const DEAL_BAR_PX = 70;

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 * @param {() => void} [onNews] someone else has written; without it, the chat shows a sign of its own
 */
export function chat(session, signal, onNews) {
  const lines = feed(t("page.chat.lines"), t("page.chat.none"));
  const input = h("input", {
    class: "input",
    maxlength: offer.limits.chat,
    autocomplete: "off",
    "data-keep": "chat",
    enterkeyhint: "send",
    placeholder: t("page.chat.write"),
    "aria-label": t("page.chat.write"),
  });
  const send = async () => {
    const text = input.value.trim();
    input.value = "";
    if (text && !(await session.send("chat", { text }))) input.value ||= text;
  };
  // The next line need not wait for the answer to this one.
  const form = h(
    "form",
    { class: "joined", onsubmit: () => void send() },
    input,
    iconButton("send", t("page.chat.send"), null),
  );
  const closed = h("p", { class: "soft" }, t("page.chat.members_only"));

  const goToChat = () => form.scrollIntoView({ block: "center" });
  const sign = button(t("page.chat.new"), goToChat, {
    icon: "chat",
    kind: "small gold chat-sign",
    hidden: true,
  });
  let inSight = false;
  /** @param {IntersectionObserverEntry[]} entries */
  const look = (entries) => {
    inSight = Boolean(entries.at(-1)?.isIntersecting);
    if (inSight) sign.hidden = true;
  };
  // The newest line lies just above the form.
  const sight = new IntersectionObserver(look, { rootMargin: `0px 0px ${onNews ? 0 : -DEAL_BAR_PX}px` });
  sight.observe(form);
  signal.addEventListener("abort", () => sight.disconnect());

  /** @type {typeof session.chat} */
  let shown = null;
  session.follow(({ you }) => {
    closed.hidden = you.member !== null;
    form.hidden = lines.element.hidden = you.member === null;
    if (!session.chat || session.chat === shown) return;
    const known = new Set((shown ?? session.chat).map((line) => line.id));
    for (const line of session.chat.filter(({ id, member }) => !known.has(id) && member !== you.member)) {
      (inSight ? announce : toast)(`${nameOf(line)}: ${line.text}`);
      if (onNews) onNews();
      else sign.hidden = inSight;
    }
    shown = session.chat;
    lines.show(
      shown.map((line) =>
        h(
          "li",
          { class: line.member === you.member && "mine" },
          h("bdi", { class: "speaker" }, nameOf(line)),
          " ",
          h("bdi", {}, line.text),
        ),
      ),
    );
  }, signal);
  return asIs(h("div", { class: "chat" }, closed, lines.element, form, sign));
}
