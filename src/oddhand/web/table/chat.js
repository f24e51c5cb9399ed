import { offer } from "../lib/api.js";
import { asIs, h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { iconButton } from "../ui/controls.js";
import { feed } from "../ui/frame.js";
import { announce, toast } from "../ui/notices.js";

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 * @param {() => void} [onNews] someone else has written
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

  /** @type {typeof session.chat} */
  let shown = null;
  session.follow(({ you }) => {
    closed.hidden = you.member !== null;
    form.hidden = lines.element.hidden = you.member === null;
    if (!session.chat || session.chat === shown) return;
    const known = new Set((shown ?? session.chat).map((line) => line.id));
    for (const line of session.chat.filter(({ id, member }) => !known.has(id) && member !== you.member)) {
      const tell = lines.element.offsetParent ? announce : toast;
      tell(`${nameOf(line)}: ${line.text}`);
      onNews?.();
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
  return asIs(h("div", { class: "chat" }, closed, lines.element, form));
}
